#include "analysis/find/scan.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "kernels/runs/chunk_merge.h"

namespace ducktb {
namespace {

using RowBytes = std::array<std::uint8_t, 64>;

// The bytes are 0 or 1.
Bitboard bits_of_row(const RowBytes& flags) {
  Bitboard bits = 0;
  for (std::size_t first = 0; first < flags.size(); first += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &flags[first], sizeof eight);
    bits |= (eight * 0x0102040810204080 >> 56) << first;
  }
  return bits;
}

// A query's scores as codes, in a form that the compiler turns into vectors.
class CodeFilter {
 public:
  CodeFilter(bool wins, bool draws, bool losses, PliesRange plies)
      : wins_(wins), draws_(draws), losses_(losses), least_(code::win(plies.least)), most_(code::loss(plies.most)) {}

  Bitboard passing(const Chunk& chunk, std::size_t first, std::size_t entries) const {
    static constexpr RowBytes zeros{};
    const std::uint8_t* low = &chunk.bytes(score_dataset)[first];
    const std::uint8_t* high = chunk.shape().score_bytes == 2 ? low + chunk.shape().entries : zeros.data();
    RowBytes flags{};
#pragma omp simd
    for (std::size_t lane = 0; lane < entries; ++lane) {
      const auto number = static_cast<std::uint16_t>(low[lane] | high[lane] << 8);
      const std::uint8_t result = (number & 1) != 0 ? losses_ : wins_;
      const std::uint8_t decided = number >= least_ && number <= most_ ? result : 0;
      flags[lane] = number == code::draw ? draws_ : decided;
    }
    return bits_of_row(flags);
  }

 private:
  std::uint8_t wins_;
  std::uint8_t draws_;
  std::uint8_t losses_;
  std::uint16_t least_;
  std::uint16_t most_;
};

// A gap is odd where `second` has another result.
Bitboard odd_gaps(const Chunk& chunk, std::size_t first, std::size_t entries) {
  const std::uint8_t* low = &chunk.bytes(gap_dataset)[first];
  RowBytes flags{};
#pragma omp simd
  for (std::size_t lane = 0; lane < entries; ++lane) flags[lane] = low[lane] & 1;
  return bits_of_row(flags);
}

}  // namespace

Scan::Scan(const Tablebase& tables, const TableFile& table, const Query& query, const Images& images)
    : tables_(tables),
      table_(table),
      layout_(table.layout()),
      query_(query),
      images_(images),
      side_(query.side && images.swapped() ? ~*query.side : query.side),
      row_entries_(has_lane_man(layout_) ? 64 : 1) {
  if (query.accepts(touching_kings(tables.variant().rules).score) && !query.duck_decides && !query.zugzwang)
    list_touching_pairs();
  touching_per_side_ = layout_.placements().size() * touching_pairs_.size() * layout_.entries_per_pair();
}

// Folded as the layout folds the others.
void Scan::list_touching_pairs() {
  const auto folds = layout_.symmetries().first(layout_.pawns() > 0 ? 1 : layout_.symmetries().size());
  std::vector<std::uint8_t> weights(std::size_t{64} * 64);
  for (Square white_king = 0; white_king < 64; ++white_king) {
    for (const Square black_king : SquaresOf(neighbours(white_king))) {
      const auto image = [&](Symmetry symmetry) { return symmetry(white_king) * 64 + symmetry(black_king); };
      if (layout_.pair_of(white_king, black_king).pair < 0) ++weights[image(std::ranges::min(folds, {}, image))];
    }
  }
  for (std::size_t both = 0; both < weights.size(); ++both)
    if (weights[both] > 0)
      touching_pairs_.push_back(
          {static_cast<std::uint8_t>(both / 64), static_cast<std::uint8_t>(both % 64), weights[both]});
}

Scan::TouchingCell Scan::touching_cell(Index place) const {
  const Index cell = (place - layout_.size()) % touching_per_side_ >> 6 * layout_.pieces();
  return {place - layout_.size() < touching_per_side_ ? white : black, cell / touching_pairs_.size(),
          touching_pairs_[cell % touching_pairs_.size()]};
}

Position Scan::men_at(Index place) const {
  if (place < layout_.size()) return layout_.men_at(place);
  const TouchingCell cell = touching_cell(place);
  Position men = layout_.men_at(layout_.first_of(cell.to_move, cell.placement, 0) + place % layout_.entries_per_pair());
  men.slots[layout_.king_axis(white)].square = cell.kings.white_king;
  men.slots[layout_.king_axis(black)].square = cell.kings.black_king;
  return men;
}

bool Scan::may_yield(Index block, const Thinning& thinning) const {
  if (side_ && block < layout_.chunks() && layout_.cell_of(block << layout_.chunk_bits()).to_move != *side_)
    return false;
  return !thinning.for_run(block).keeps_none_of(layout_.chunk_entries());
}

template <class Visit>
void Scan::for_each_row(Index block, Visit visit) const {
  const auto finish = [&](Index first, Bitboard lanes, std::uint64_t weight, const Chunk* chunk) {
    Row row{first, men_at(first), 0, weight, chunk};
    Bitboard others = 0;
    for (const Man& man : row.men.men().first(row.men.size - 1)) others |= bit(man.square);
    row.squares = lanes << row.men.men().back().square & ~others;
    if (count(others) == row.men.size - 1 && side_.value_or(row.men.to_move) == row.men.to_move) visit(row);
  };
  const Index start = block << layout_.chunk_bits();
  if (block >= layout_.chunks()) {
    for (Index first = start; first < std::min(start + layout_.chunk_entries(), places()); first += row_entries_) {
      const TouchingCell cell = touching_cell(first);
      const std::uint64_t weight = std::uint64_t{cell.kings.weight} * layout_.placements().weight(cell.placement);
      finish(first, all_squares >> (64 - row_entries_), weight, nullptr);
    }
    return;
  }

  const bool zugzwang = query_.zugzwang;
  const CodeFilter wanted(query_.wins && !zugzwang, query_.accepts(Score::draw()) && !zugzwang, query_.losses,
                          query_.plies.value_or(PliesRange()));
  const CodeFilter not_won(false, true, true, PliesRange());
  // Past the cache, which is left to the searches.
  const Chunk chunk = tables_.read_chunk(table_, block);
  std::optional<Chunk> other_side;
  if (zugzwang) other_side = tables_.read_chunk(table_, (block + layout_.chunks() / 2) % layout_.chunks());
  for (Index offset = 0; offset < layout_.chunk_entries(); offset += row_entries_) {
    Bitboard lanes = wanted.passing(chunk, offset, row_entries_);
    if (query_.duck_decides) lanes &= odd_gaps(chunk, offset, row_entries_);
    if (other_side) lanes &= not_won.passing(*other_side, offset, row_entries_);
    if (lanes == 0) continue;
    const std::uint64_t weight = layout_.weight(layout_.cell_of(start + offset));
    if (weight > 0) finish(start + offset, lanes, weight, &chunk);
  }
}

std::vector<Prospect> Scan::prospects(Index block, const Thinning& thinning) const {
  Thinning own = thinning.for_run(block);
  std::vector<Prospect> prospects;
  for_each_row(block, [&](const Row& row) {
    Bitboard fitting = 0;
    for (std::size_t symmetry = 0; symmetry < layout_.symmetries().size() && fitting != all_squares; ++symmetry)
      fitting |= images_.fitting_squares(row.men, symmetry);
    for (const Square square : SquaresOf(row.squares & fitting)) {
      if (!own.keeps_next()) continue;
      const Index place = row.first + square - row.men.men().back().square;
      prospects.push_back({place, row.chunk != nullptr ? (*row.chunk)[place & (layout_.chunk_entries() - 1)]
                                                       : touching_kings(Rules::duck)});
    }
  });
  return prospects;
}

std::uint64_t Scan::weight(Index block) const {
  std::uint64_t total = 0;
  for_each_row(block, [&](const Row& row) {
    for (std::size_t symmetry = 0; symmetry < layout_.symmetries().size(); ++symmetry)
      total += row.weight * count(row.squares & images_.fitting_squares(row.men, symmetry));
  });
  return total;
}

}  // namespace ducktb
