// The marking pass: un-moves from the rows that changed. Highway compiles this once for each instruction set.
#if defined(DUCKTB_KERNELS_MARKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_KERNELS_MARKING_INL
#undef DUCKTB_KERNELS_MARKING_INL
#else
#define DUCKTB_KERNELS_MARKING_INL
#endif

#include "kernels/pass/row_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// A mark too many costs only time, so these ignore whether a step may capture.

HWY_NOINLINE HWY_FLATTEN inline void mark_outer_man(const BoundLink& link, Row* HWY_RESTRICT marks) {
  const std::span<const std::uint16_t> rows = link.target->changed_rows();
  const Row* const lanes = link.target->changed_lanes();
  const Symmetry back = link.move->symmetry.inverse();
  if (back.is_identity()) {
    for (std::size_t i = 0; i < rows.size(); ++i) marks[rows[i]] |= lanes[i];
    return;
  }
  const unsigned row_mask = link.target->rows() - 1;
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

// Moves a run of one block's changed rows at a time. The line man is not taken for an obstacle.
HWY_NOINLINE HWY_FLATTEN inline void mark_block_man(const TilePass& pass, const PieceType& piece,
                                                    Row* HWY_RESTRICT marks) {
  const std::span<const std::uint16_t> rows = pass.across.changed_rows();
  const Row* const lanes = pass.across.changed_lanes();
  for (std::size_t i = 0; i < rows.size();) {
    const Square to = rows[i] / block_rows;
    BySquare changed{};
    for (; i < rows.size() && rows[i] / block_rows == to; ++i) changed[rows[i] % block_rows] |= lanes[i];
    for (const Step& step : piece.steps_to(pass.shape.to_move, to)) {
      if ((step.path & pass.shape.fixed) != 0 || !contains(pass.blocks, step.from)) continue;
      Row* const block = marks + std::size_t{step.from} * block_rows;
      const Rows open = each_row(~step.path);
      for (int first = 0; first < block_rows; first += vector_rows())
        store(hn::OrAnd(load(block + first), load(&changed[first]), open), block + first);
    }
  }
}

HWY_NOINLINE HWY_FLATTEN inline void mark_line_man(const TilePass& pass, const MovePlan& plan,
                                                   Row* HWY_RESTRICT marks) {
  const std::span<const std::uint16_t> rows = pass.across.changed_rows();
  const Row* const lanes = pass.across.changed_lanes();
  const BySquare* const paths_to = plan.paths_to.data();
  for (std::size_t i = 0; i < rows.size();) {
    const std::size_t begin = i++;
    const int number = rows[begin] / block_rows;
    while (i < rows.size() && rows[i] / block_rows == number) ++i;
    if (!contains(pass.blocks, number)) continue;
    const Rows occupied = each_row(pass.shape.occupied(number));
    const auto reached = [&](std::size_t change, int first) HWY_ATTR {
      const Rows path = load(&paths_to[rows[change] % block_rows][first]);
      return hn::IfThenElseZero(hn::Eq(hn::And(path, occupied), no_lanes()), without(each_row(lanes[change]), path));
    };
    // Four vectors at once share the loads of each change.
    const int width = vector_rows();
    for (int first = 0; first < block_rows; first += 4 * width) {
      Row* const out = marks + std::size_t{block_rows} * number + first;
      Rows one = load(out);
      Rows two = load(out + width);
      Rows three = load(out + 2 * width);
      Rows four = load(out + 3 * width);
      for (std::size_t change = begin; change < i; ++change) {
        one = hn::Or(one, reached(change, first));
        two = hn::Or(two, reached(change, first + width));
        three = hn::Or(three, reached(change, first + 2 * width));
        four = hn::Or(four, reached(change, first + 3 * width));
      }
      store(one, out);
      store(two, out + width);
      store(three, out + 2 * width);
      store(four, out + 3 * width);
    }
  }
}

HWY_NOINLINE HWY_FLATTEN inline void mark_lane_man(const TilePass& pass, Row* HWY_RESTRICT marks) {
  const std::span<const std::uint16_t> rows = pass.across.changed_rows();
  const Row block_man = pass.shape.inner == 3 ? 1 : 0;
  VectorRows reached;
  for (std::size_t first = 0; first < rows.size(); first += vector_rows()) {
    const hn::Rebind<std::uint32_t, Tag> halves;
    const Rows row =
        hn::PromoteTo(Tag(), hn::PromoteTo(halves, hn::LoadU(hn::Rebind<std::uint16_t, Tag>(), &rows[first])));
    const Rows occupied = hn::Or3(each_row(pass.shape.fixed), hn::Shl(each_row(block_man), hn::ShiftRight<6>(row)),
                                  hn::Shl(each_row(1), hn::And(row, each_row(63))));
    store(lane_man_hits(pass.inner_men.back(), load(pass.across.changed_lanes() + first), occupied),
          reached.rows.data());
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
  for (const BoundLink& link : pass.links)
    if (link.changed) mark_outer_man(link, marks);
  if (!pass.across_changed) return;
  const auto moves = [&](int man) { return shape.men[man].color == shape.to_move; };
  if (shape.inner == 3 && moves(shape.outer())) mark_block_man(pass, *pass.inner_men[0].piece, marks);
  if (moves(shape.line_man())) mark_line_man(pass, pass.inner_men[shape.inner - 2], marks);
  if (moves(shape.lane_man())) mark_lane_man(pass, marks);
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
