#include "table/layout.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

namespace ducktb {
namespace {

constexpr int most_chunk_bits = 15;

// Layouts share their equal parts, so that probes of many tables find those in the processor's cache.
template <class Part, class Key, class... Arguments>
std::shared_ptr<const Part> shared_part(const Key& key, const Arguments&... arguments) {
  static std::mutex mutex;
  static std::map<Key, std::weak_ptr<const Part>> parts;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const Part> part = parts[key].lock();
  if (!part) parts[key] = part = std::make_shared<const Part>(arguments...);
  return part;
}

// The lengths of the runs of like men.
std::vector<int> runs_of(std::span<const Axis> axes) {
  std::vector<int> runs;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (axis == 0 || axes[axis] != axes[axis - 1]) runs.push_back(0);
    ++runs.back();
  }
  return runs;
}

// Tells a table's two sides apart, unless they are alike: the number of White's men, and two bits for each kind.
// Sides of one size have three men at most, so no count that matters overflows.
template <class Men>
std::uint64_t white_signature(const Men& men) {
  static_assert(max_table_men < 8);
  std::uint64_t signature = 0;
  for (const auto& man : men) signature += (bit(56) + bit(2 * (man.kind - 'A'))) * (man.color ^ black);
  return signature;
}

constexpr std::uint64_t byte_of_man(char kind, Color color) { return static_cast<std::uint64_t>(kind | color << 7); }

constexpr int first_byte_equal_to(std::uint64_t bytes, std::uint64_t byte) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const std::uint64_t differences = bytes ^ byte * ones;
  return lowest((differences - ones) & ~differences & ones << 7) / 8;
}

}  // namespace

Layout::Layout(const Variant& variant, const Material& material) : material_(material) {
  list_axes();
  for (int id = 0; id < Symmetry::total; ++id) {
    const Symmetry symmetry(id);
    if (std::ranges::all_of(axes_, [&](Axis axis) { return preserves(symmetry, variant.pieces[axis.kind]); }))
      symmetries_.push_back(symmetry);
  }
  const std::pair pawns(runs_of(axes().first(pawns_)), symmetries_.size() > 1);
  placements_ = shared_part<PawnPlacements>(pawns, pawns.first, pawns.second);
  list_pairs();

  for (const int run : runs_of(axes().subspan(pawns_ + 2)))
    for (int like = 2; like <= run; ++like) repeats_ *= like;
  repeats_ *= static_cast<std::uint64_t>(material.kings(white)) * material.kings(black);

  const int pair_bits = static_cast<int>(std::bit_width(pairs_.size())) - 1;
  chunk_bits_ = std::min(most_chunk_bits, pair_bits + 6 * pieces_);
  const Index pairs_per_chunk = std::max<Index>(1, chunk_entries() / entries_per_pair());
  padded_pairs_ = (pairs_.size() + pairs_per_chunk - 1) / pairs_per_chunk * pairs_per_chunk;
}

void Layout::list_axes() {
  for (const Color color : {white, black})
    for (const char kind : material_.side(color))
      if (is_pawn(kind)) axes_.push_back({kind, color});
  pawns_ = static_cast<int>(axes_.size());
  axes_.push_back({'K', white});
  axes_.push_back({'K', black});
  for (const Color color : {white, black})
    for (const char kind : std::string_view(material_.side(color)).substr(1))
      if (!is_pawn(kind)) axes_.push_back({kind, color});
  pieces_ = static_cast<int>(axes_.size()) - pawns_ - 2;
}

void Layout::list_pairs() {
  const bool whole_board = pawns_ > 0 && pieces_ < 3;
  const bool may_touch = material_.kings(white) + material_.kings(black) > 2;
  const auto folds = std::span(symmetries_).first(pawns_ > 0 ? 1 : symmetries_.size());
  unsigned fold_set = 0;
  for (const Symmetry fold : folds) fold_set |= 1U << fold.id();
  pair_tables_ = shared_part<PairTables>(std::tuple(whole_board, may_touch, fold_set), whole_board, may_touch, folds);
  pairs_ = pair_tables_->pairs;
}

Layout::PairTables::PairTables(bool whole_board, bool may_touch, std::span<const Symmetry> folds) {
  for (int both = 0; both < 64 * 64; ++both) {
    const Square white_king = both / 64;
    const Square black_king = both % 64;
    const bool apart = white_king != black_king && (may_touch || !contains(neighbours(white_king), black_king));
    if (!apart && !whole_board) continue;
    const auto image = [&](Symmetry symmetry) { return symmetry(white_king) * 64 + symmetry(black_king); };
    const Symmetry least = *std::ranges::min_element(folds, {}, image);
    std::int16_t pair = images[image(least)].pair;
    if (least.is_identity()) {
      pair = static_cast<std::int16_t>(pairs.size());
      pairs.push_back({static_cast<std::uint8_t>(white_king), static_cast<std::uint8_t>(black_king), 0});
    }
    ++pairs[pair].weight;
    images[both] = {pair, least};
  }
}

Layout::Cell Layout::cell_of(Index index) const {
  const Color to_move = index < entries_per_side() ? white : black;
  const Index cell = (index - to_move * entries_per_side()) >> 6 * pieces_;
  return {to_move, cell / padded_pairs_, cell % padded_pairs_};
}

std::uint64_t Layout::weight(const Cell& cell) const {
  return cell.pair < pairs_.size() ? pairs_[cell.pair].weight * placements_->weight(cell.placement) : 0;
}

std::uint64_t Layout::whole_board_placements() const {
  std::uint64_t placements = placements_->total_weight();
  for (int man = pawns_; man < material_.men(); ++man) placements *= 64 - man;
  return placements / repeats_;
}

Layout::Binding Layout::bind(const Position& position) const {
  // Every probe comes this way, with its men in no predictable order, so this is written without branches.
  const bool swapped = white_signature(position.men()) != white_signature(axes());
  const auto stored_color = [swapped](Color color) { return static_cast<Color>(color ^ static_cast<int>(swapped)); };
  Binding binding;
  binding.symmetry = swapped ? Symmetry::half_turn() : Symmetry();

  std::uint64_t unbound = 0;  // a byte for each man
  for (int man = 0; man < position.size; ++man)
    unbound |= byte_of_man(position.slots[man].kind, stored_color(position.slots[man].color)) << 8 * man;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const int man = first_byte_equal_to(unbound, byte_of_man(axes_[axis].kind, axes_[axis].color));
    unbound &= ~(std::uint64_t{0xff} << 8 * man);
    binding.man_of_axis[axis] = static_cast<std::uint8_t>(man);
  }

  PawnSquares squares{};
  for (int pawn = 0; pawn < pawns_; ++pawn)
    squares[pawn] = static_cast<std::uint8_t>(binding.symmetry(position.slots[binding.man_of_axis[pawn]].square));
  const PawnPlacements::Image image = placements_->find(squares);
  binding.symmetry = binding.symmetry.then(image.symmetry);
  binding.first = first_of(stored_color(position.to_move), image.placement, 0);
  return binding;
}

Position Layout::men_at(Index index) const {
  const Cell cell = cell_of(index);
  Position position;
  position.to_move = cell.to_move;
  for (int pawn = 0; pawn < pawns_; ++pawn)
    position.add(axes_[pawn].kind, axes_[pawn].color, (*placements_)[cell.placement][pawn]);
  position.add('K', white, pairs_[cell.pair].white_king);
  position.add('K', black, pairs_[cell.pair].black_king);
  for (int piece = 0; piece < pieces_; ++piece) {
    const Axis axis = axes_[pawns_ + 2 + piece];
    position.add(axis.kind, axis.color, static_cast<Square>(index >> 6 * (pieces_ - 1 - piece) & 63));
  }
  return position;
}

std::optional<Position> Layout::position_at(Index index) const {
  if (cell_of(index).pair >= pairs_.size()) return std::nullopt;
  Position position = men_at(index);
  if (count(position.occupied()) != position.size) return std::nullopt;
  return position;
}

}  // namespace ducktb
