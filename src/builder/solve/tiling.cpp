#include "builder/solve/tiling.h"

#include <algorithm>
#include <numeric>

#include "chess/moves.h"
#include "table/folded_slice.h"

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

// Kings fill the inner places that the pieces leave, because small tiles cost more for each entry. A pawn's promotion
// would read a larger table all over if like pieces were outer men.
SolvingOrder::SolvingOrder(const Layout& layout) {
  const std::span<const Axis> all = layout.axes();
  const std::span<const Axis> pieces = all.last(layout.pieces());
  const auto is_like = [&](int axis) { return std::ranges::count(pieces, all[axis]) > 1; };
  axes.resize(all.size());
  std::iota(axes.begin(), axes.end(), 0);
  const auto first_king = axes.begin() + layout.pawns();
  const auto first_piece = first_king + 2;
  // With five men, two like ones are quicker inside a tile. Two pairs alone would make a million tiles, mostly links.
  const std::uint64_t orders = orders_of_like_pieces(layout);
  const bool two_pairs_alone = orders == 4 && pieces.size() == 4;
  folds_like_pieces = layout.pawns() == 0 && orders >= (all.size() > 5 ? 2 : 6) && !two_pairs_alone;
  const auto first_unlike = folds_like_pieces ? std::stable_partition(first_piece, axes.end(), is_like) : first_piece;
  const auto unlike = static_cast<int>(axes.end() - first_unlike);
  const bool two_will_do = unlike == 2 && layout.pawns() == 0 && !folds_like_pieces;
  const int inner_kings = two_will_do ? 0 : std::clamp(3 - unlike, 0, 2);
  std::rotate(first_piece - inner_kings, first_piece, first_unlike);
  outer_kings = 2 - inner_kings;
  inner = std::min(3, unlike + inner_kings);
  for (const int axis : axes) men.push_back(all[axis]);
}

Tiling::Tiling(const Variant& variant, Metric metric, const Material& material)
    : variant_(variant),
      metric_(metric),
      layout_(variant, material),
      order_(layout_),
      outer_(layout_, std::span(order_.men).first(order_.men.size() - order_.inner).subspan(layout_.pawns()),
             order_.outer_kings, order_.folds_like_pieces) {
  for (const Axis& man : std::span(order_.men).last(order_.inner))
    inner_men_.emplace_back(variant_.pieces[man.kind], man.color);
}

std::uint64_t Tiling::placements_per_batch() const {
  return std::max<std::uint64_t>(1, rows_per_batch / rows() / outer_.estimated_size());
}

bool Tiling::has_small_batches() const { return outer_.estimated_size() * rows() <= rows_per_batch; }

std::span<const Color> Tiling::attackers() const {
  static constexpr std::array<Color, 2> both{white, black};
  // A slab cannot take like pieces that are inner men.
  const Material& material = layout_.material();
  return std::span(both).first(material.side(white) == material.side(black) && orders_of_like_pieces(layout_) == 1 ? 1
                                                                                                                   : 2);
}

bool Tiling::follows_layout() const {
  return !order_.folds_like_pieces && attackers().size() == 2 && (order_.outer_kings == 2 || layout_.has_every_pair());
}

bool Tiling::stands_for_image(TileId id, const TileShape& shape, Symmetry symmetry) const {
  PawnSquares pawns{};
  for (int pawn = 0; pawn < layout_.pawns(); ++pawn) pawns[pawn] = symmetry(shape.men[pawn].square);
  const Symmetry first = symmetry.then(layout_.placements().find(pawns).symmetry);
  OuterPlacements::Squares squares{};
  for (int man = layout_.pawns(); man < shape.outer(); ++man)
    squares[man - layout_.pawns()] = first(shape.men[man].square);
  const std::optional<OuterPlacements::Image> image = outer_.find(squares);
  return image && image->number == id.tile && first.then(image->symmetry).is_identity();
}

TileShape Tiling::shape(TileId id) const {
  TileShape shape;
  shape.size = static_cast<std::uint8_t>(order_.men.size());
  shape.inner = static_cast<std::uint8_t>(order_.inner);
  shape.to_move = id.to_move;
  const OuterPlacements::Squares squares = outer_[id.tile];
  for (int man = 0; man < shape.size; ++man)
    shape.men[man] = {order_.men[man].kind, order_.men[man].color,
                      man < layout_.pawns() ? layout_.placements()[id.placement][man] : squares[man - layout_.pawns()]};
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
  OuterPlacements::Squares squares{};
  for (int man = layout_.pawns(); man < shape.outer(); ++man)
    squares[man - layout_.pawns()] = pawn_symmetry(man == link.move.man ? link.move.to : shape.men[man].square);
  const std::optional<OuterPlacements::Image> image = outer_.find(squares);
  link.move.symmetry = image ? pawn_symmetry.then(image->symmetry) : pawn_symmetry;
  link.target.tile = image ? image->number : 0;
  return image.has_value();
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
