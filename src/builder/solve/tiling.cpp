#include "builder/solve/tiling.h"

#include <algorithm>
#include <functional>
#include <map>

#include "chess/moves.h"

namespace ducktb {
namespace {

// Enough rows to keep many threads busy, and few enough for a shared cache.
constexpr std::uint64_t rows_per_batch = std::uint64_t{1} << 18;

int en_passant_number(int pawn, Square passed, Square passer) {
  return 1 + 2 * pawn + static_cast<int>(file_of(passed) > file_of(passer));
}

int outer_man_on(const TileShape& shape, Square square) {
  for (int man = 0; man < shape.outer(); ++man)
    if (shape.men[man].square == square) return man;
  return -1;
}

// As the bits of OuterMove::stopped_by.
std::uint8_t inner_men_of(const TileShape& shape, Color color) {
  unsigned men = 0;
  for (int man = shape.outer(); man < shape.size; ++man) men = men << 1 | (shape.men[man].color == color ? 1U : 0U);
  return static_cast<std::uint8_t>(men);
}

}  // namespace

Tiling::Tiling(const Variant& variant, Metric metric, const Material& material)
    : variant_(variant),
      metric_(metric),
      layout_(variant, material, Layout::Kings::whole_board),
      inner_(std::min(layout_.pieces() + (layout_.has_every_pair() ? 2 : 0), 3)),
      tiles_per_placement_(layout_.pairs().size() * layout_.entries_per_pair() >> 6 * inner_) {
  for (const Axis& axis : layout_.axes().last(inner_)) inner_men_.emplace_back(variant_.pieces[axis.kind], axis.color);
}

std::uint64_t Tiling::placements_per_batch() const {
  return std::max<std::uint64_t>(1, rows_per_batch / rows() / tiles_per_placement_);
}

bool Tiling::has_small_batches() const { return std::uint64_t{tiles_per_placement_} * rows() <= rows_per_batch; }

std::vector<std::vector<std::uint32_t>> Tiling::batches() const {
  std::map<int, std::vector<std::uint32_t>, std::greater<>> by_advance;
  for (std::uint32_t placement = 0; placement < layout_.placements().size(); ++placement) {
    int advance = 0;
    for (int pawn = 0; pawn < layout_.pawns(); ++pawn)
      advance += relative_rank(layout_.axes()[pawn].color, layout_.placements()[placement][pawn]);
    by_advance[advance].push_back(placement);
  }
  std::vector<std::vector<std::uint32_t>> batches;
  for (const auto& [advance, placements] : by_advance) {
    for (std::size_t i = 0; i < placements.size(); ++i) {
      if (i % placements_per_batch() == 0) batches.emplace_back();
      batches.back().push_back(placements[i]);
    }
  }
  return batches;
}

TileShape Tiling::shape(TileId id) const {
  const Position men = layout_.men_at(layout_.first_of(id.to_move, id.placement, 0) + (Index{id.tile} << 6 * inner_));
  TileShape shape;
  std::ranges::copy(men.men(), shape.men.begin());
  shape.size = static_cast<std::uint8_t>(men.size);
  shape.inner = static_cast<std::uint8_t>(inner_);
  shape.to_move = id.to_move;
  for (int man = 0; man < shape.outer(); ++man) shape.fixed |= bit(shape.men[man].square);
  if (id.en_passant != 0) {
    const DoubleStep step = double_step_of(layout_.placements()[id.placement], id.en_passant);
    shape.passed = static_cast<std::uint8_t>(step.passed);
    shape.passer = static_cast<std::uint8_t>(step.passer);
  }
  return shape;
}

// `passed` is no_square if that pawn cannot have made that double step.
Tiling::DoubleStep Tiling::double_step_of(const PawnSquares& pawns, int en_passant) const {
  const int pawn = (en_passant - 1) / 2;
  const Axis axis = layout_.axes()[pawn];
  for (const Step& step : variant_.pieces[axis.kind].steps_to(axis.color, pawns[pawn]))
    if (step.path != 0 && en_passant_number(pawn, lowest(step.path), step.to) == en_passant)
      return {lowest(step.path), step.to};
  return {no_square, no_square};
}

bool Tiling::can_be_taken(const PawnSquares& pawns, int en_passant) const {
  const Square passed = double_step_of(pawns, en_passant).passed;
  Position position;
  for (int pawn = 0; pawn < layout_.pawns(); ++pawn)
    position.add(layout_.axes()[pawn].kind, layout_.axes()[pawn].color, pawns[pawn]);
  position.to_move = ~layout_.axes()[(en_passant - 1) / 2].color;
  return passed != no_square && !contains(position.occupied(), passed) &&
         can_take_en_passant(variant_, position, passed, pawns[(en_passant - 1) / 2]);
}

std::vector<std::uint8_t> Tiling::en_passant_rights(std::uint32_t placement, Color to_move) const {
  std::vector<std::uint8_t> rights{0};
  for (int en_passant = 1; en_passant <= 2 * layout_.pawns(); ++en_passant)
    if (layout_.axes()[(en_passant - 1) / 2].color != to_move &&
        can_be_taken(layout_.placements()[placement], en_passant))
      rights.push_back(static_cast<std::uint8_t>(en_passant));
  return rights;
}

// False if the index has no such pair of kings.
bool Tiling::find_target(const TileShape& shape, Symmetry pawn_symmetry, Link& link) const {
  link.move.symmetry = pawn_symmetry;
  if (shape.outer() == layout_.pawns()) return true;
  const auto after = [&](int man) { return man == link.move.man ? link.move.to : shape.men[man].square; };
  if (shape.outer() == layout_.pawns() + 1) {
    link.target.tile = pawn_symmetry(after(layout_.king_axis(white)));
    return true;
  }
  const Layout::PairImage image =
      layout_.pair_of(pawn_symmetry(after(layout_.king_axis(white))), pawn_symmetry(after(layout_.king_axis(black))));
  if (image.pair < 0) return false;
  link.move.symmetry = pawn_symmetry.then(image.symmetry);
  link.target.tile = image.pair;
  for (int man = layout_.pawns() + 2; man < shape.outer(); ++man)
    link.target.tile = link.target.tile << 6 | link.move.symmetry(after(man));
  return true;
}

void Tiling::add_piece_link(const TileShape& shape, Link link, std::vector<Link>& links) const {
  if (find_target(shape, Symmetry(), link)) {
    links.push_back(link);
  } else if (variant_.has_duck()) {
    // It matters only to a defender who loses at ply 1. A capture that resets the count has lost by then.
    link.kind = Link::Kind::touches_king;
    if (metric_ != Metric::dtm) link.move.stopped_by = OuterMove::any_inner_man;
    if (metric_ != Metric::dtm && link.outer_victim >= 0) link.move.path = all_squares;
    links.push_back(link);
  } else if (layout_.material().kings(~shape.to_move) == 2) {
    link.kind = Link::Kind::exit;
    links.push_back(link);
  }
}

void Tiling::add_pawn_link(const TileShape& shape, const Step& step, Link link, std::vector<Link>& links) const {
  link.promotes = relative_rank(shape.to_move, step.to) == 7;
  link.kind = link.promotes || step.mode == Mode::capture_only ? Link::Kind::exit : Link::Kind::pawn_step;
  if (step.mode == Mode::capture_only && step.to == shape.passed) {
    const int passer = outer_man_on(shape, shape.passer);
    if (shape.men[passer].kind != shape.men[link.move.man].kind || link.outer_victim >= 0) return;
    link.outer_victim = static_cast<std::int8_t>(passer);
    link.move.stopped_by = OuterMove::any_inner_man;
    link.move.needs_inner_victim = false;
  }
  if (link.kind == Link::Kind::pawn_step) {
    PawnSquares pawns{};
    for (int pawn = 0; pawn < layout_.pawns(); ++pawn)
      pawns[pawn] = pawn == link.move.man ? step.to : shape.men[pawn].square;
    const auto [placement, symmetry] = layout_.placements().find(pawns);
    link.target.placement = static_cast<std::uint32_t>(placement);
    find_target(shape, symmetry, link);
    if (step.path != 0) {
      const PawnSquares& stored = layout_.placements()[placement];
      const auto pawn = static_cast<int>(std::ranges::find(stored, symmetry(step.to)) - stored.begin());
      const int en_passant = en_passant_number(pawn, symmetry(lowest(step.path)), symmetry(step.to));
      if (can_be_taken(stored, en_passant)) link.target.en_passant = static_cast<std::uint8_t>(en_passant);
    }
  }
  links.push_back(link);
}

void Tiling::list_links(TileId id, const TileShape& shape, std::vector<Link>& links) const {
  links.clear();
  const std::uint8_t own_inner_men = inner_men_of(shape, shape.to_move);
  const bool has_inner_victim = inner_men_of(shape, ~shape.to_move) != 0;
  for (int man = 0; man < shape.outer(); ++man) {
    const Man mover = shape.men[man];
    if (mover.color != shape.to_move) continue;
    for (const Step& step : variant_.pieces[mover.kind].steps_from(mover.color, mover.square)) {
      const int victim = outer_man_on(shape, step.to);
      if ((step.path & shape.fixed) != 0) continue;
      if (victim >= 0 && (step.mode == Mode::move_only || shape.men[victim].color == mover.color)) continue;
      Link link;
      link.move = {step.path,
                   step.to,
                   static_cast<std::uint8_t>(man),
                   step.group,
                   Symmetry(),
                   step.mode == Mode::move_only ? OuterMove::any_inner_man : own_inner_men,
                   step.mode == Mode::capture_only && victim < 0};
      link.target = {id.placement, 0, ~id.to_move};
      link.outer_victim = static_cast<std::int8_t>(victim);
      if (link.move.needs_inner_victim && !has_inner_victim && step.to != shape.passed) continue;
      if (is_pawn(mover.kind))
        add_pawn_link(shape, step, link, links);
      else
        add_piece_link(shape, link, links);
    }
  }
  for (Link& link : links) {
    if (link.kind != Link::Kind::exit) continue;
    ++id.exit;
    link.target = id;
  }
}

}  // namespace ducktb
