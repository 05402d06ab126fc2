// The marking pass: un-moves from the rows that changed. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_MARKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_MARKING_INL
#undef DUCKTB_KERNELS_MARKING_INL
#else
#define DUCKTB_KERNELS_MARKING_INL
#endif

#include "kernels/sweeps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// A mark too many costs only time, so these ignore whether a step may capture.

// Sinks hold their vectors by reference, since on some machines a vector has no fixed size.
struct AnyHit {
  Rows& lanes;
  HWY_INLINE void operator()(int /*move*/, Rows hits) const { lanes = hn::Or(lanes, hits); }
  HWY_INLINE void end_group() const {}
};

inline void mark_outer_man(const Edge& edge, Row* HWY_RESTRICT marks) {
  const std::span<const std::uint16_t> rows = edge.target->changed_rows();
  const Row* const lanes = edge.target->changed_lanes();
  const Symmetry back = edge.move->symmetry.inverse();
  if (back.is_identity()) {
    for (std::size_t i = 0; i < rows.size(); ++i) marks[rows[i]] |= lanes[i];
    return;
  }
  const unsigned row_mask = edge.target->rows() - 1;
  VectorRows turned;
  for (std::size_t first = 0; first < rows.size(); first += vector_rows()) {
    store(turn(load(lanes + first), back), turned.rows.data());
    const std::size_t size = std::min<std::size_t>(vector_rows(), rows.size() - first);
    for (std::size_t i = 0; i < size; ++i) {
      const int row = rows[first + i];
      marks[(back(row / block_rows) * block_rows + back(row % block_rows)) & row_mask] |= turned.rows[i];
    }
  }
}

// The block man's squares are `stride` = 64 rows apart, and the line man's 1.
template <int stride>
void mark_by_steps(const TilePass& pass, const PieceType& piece, Row* HWY_RESTRICT marks) {
  const std::span<const std::uint16_t> rows = pass.across.changed_rows();
  const Row* const lanes = pass.across.changed_lanes();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const unsigned row = rows[i];
    const Square to = row / stride % 64;
    const Bitboard occupied = pass.shape.occupied(row / block_rows) | bit(row % block_rows);
    Row* const line = marks + row - to * stride;
    const Row changed = lanes[i];
    for (const Step& step : piece.steps_to(pass.shape.to_move, to))
      line[step.from * stride] |= changed & ~step.path & -static_cast<Row>((step.path & occupied) == 0);
  }
}

inline void mark_lane_man(const TilePass& pass, Row* HWY_RESTRICT marks) {
  const std::span<const std::uint16_t> rows = pass.across.changed_rows();
  const Row block_man = pass.shape.inner == 3 ? 1 : 0;
  VectorRows reached;
  for (std::size_t first = 0; first < rows.size(); first += vector_rows()) {
    const hn::Rebind<std::uint32_t, Tag> halves;
    const Rows row =
        hn::PromoteTo(Tag(), hn::PromoteTo(halves, hn::LoadU(hn::Rebind<std::uint16_t, Tag>(), &rows[first])));
    const Rows occupied = hn::Or3(each_row(pass.shape.fixed), hn::Shl(each_row(block_man), hn::ShiftRight<6>(row)),
                                  hn::Shl(each_row(1), hn::And(row, each_row(63))));
    Rows lanes = no_lanes();
    AnyHit sink{lanes};
    sweep_lane_man(pass.inner_men.back(), load(pass.across.changed_lanes() + first), occupied, sink);
    store(lanes, reached.rows.data());
    const std::size_t size = std::min<std::size_t>(vector_rows(), rows.size() - first);
    for (std::size_t i = 0; i < size; ++i) marks[rows[first + i]] |= reached.rows[i];
  }
}

inline void mark(const TilePass& pass, Row* marks) {
  const TileShape& shape = pass.shape;
  if (pass.mark_all) {
    std::fill_n(marks, shape.rows(), all_squares);
    return;
  }
  if (pass.ply == 0)
    for (const Stalemate& stalemate : pass.stalemates) marks[stalemate.row] |= bit(stalemate.lane);
  for (const Edge& edge : pass.edges)
    if (edge.changed) mark_outer_man(edge, marks);
  if (!pass.across_changed) return;
  const auto moves = [&](int man) { return shape.men[man].color == shape.to_move; };
  if (shape.inner == 3 && moves(shape.outer())) mark_by_steps<block_rows>(pass, *pass.inner_men[0].piece, marks);
  if (moves(shape.line_man())) mark_by_steps<1>(pass, *pass.inner_men[shape.inner - 2].piece, marks);
  if (moves(shape.lane_man())) mark_lane_man(pass, marks);
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
