#include "table/statistics.h"

#include <algorithm>
#include <tuple>

#include "base/bytes.h"
#include "chess/fen.h"
#include "table/value_runs.h"

namespace ducktb {
namespace {

void add_histogram(std::span<const std::uint16_t> codes, unsigned highest, std::uint64_t weight,
                   std::vector<std::uint64_t>& totals) {
  // Neighbours are often equal, and counting them in one place would make each wait for the last.
  constexpr std::size_t ways = 4;
  std::vector<std::uint32_t> counts((highest + 1) * ways);
  std::size_t i = 0;
  for (; i + 64 <= codes.size(); i += 64) {
    std::uint16_t any_code = 0;
    for (std::size_t lane = 0; lane < 64; ++lane) any_code |= codes[i + lane];
    if (any_code == code::draw)
      counts[code::draw] += 64;
    else
      for (std::size_t lane = 0; lane < 64; lane += ways)
        for (std::size_t way = 0; way < ways; ++way) ++counts[codes[i + lane + way] * ways + way];
  }
  for (; i < codes.size(); ++i) ++counts[codes[i] * ways];
  if (totals.size() <= highest) totals.resize(highest + 1);
  for (std::size_t slot = 0; slot < counts.size(); ++slot) totals[slot / ways] += counts[slot] * weight;
}

// Placements that the index leaves out because the kings touch.
std::uint64_t unstored_placements(const Layout& layout) {
  std::uint64_t pairs = 0;
  for (Index placement = 0; placement < layout.placements().size(); ++placement) {
    Bitboard free = all_squares;
    for (int pawn = 0; pawn < layout.pawns(); ++pawn) free ^= bit(layout.placements()[placement][pawn]);
    std::uint64_t touching = 0;
    for (const Square king : SquaresOf(free)) touching += count(neighbours(king) & free);
    pairs += touching * layout.placements().weight(placement);
  }
  for (int man = layout.pawns() + 2; man < layout.material().men(); ++man) pairs *= 64 - man;
  return layout.pair_of(0, 1).pair < 0 ? pairs / layout.repeats() : 0;
}

Position with_touching_kings(const Layout& layout, Color to_move) {
  Position position = layout.men_at(layout.first_of(to_move, 0, 0));
  // No pawn stands on the first rank, and it has room for all the others.
  for (int man = layout.pawns(); man < position.size; ++man) position.slots[man].square = man - layout.pawns();
  return position;
}

void add_scores(SideStatistics& side, Score score, std::uint64_t placements) {
  if (placements == 0 || score.is_draw()) return;
  side.draws -= placements;
  if (score.is_illegal()) return;
  auto& by_plies = score.is_win() ? side.wins_by_plies : side.losses_by_plies;
  by_plies.resize(std::max<std::size_t>(by_plies.size(), score.plies() + 1));
  by_plies[score.plies()] += placements;
  (score.is_win() ? side.wins : side.losses) += placements;
  side.sum_score += placements * score.plies();
}

}  // namespace

bool SideStatistics::operator==(const SideStatistics& other) const {
  const auto counts = [](const SideStatistics& side) {
    return std::tie(side.wins, side.draws, side.losses, side.longest_win, side.longest_loss, side.exceptions,
                    side.sum_score, side.sum_second, side.wins_by_plies, side.losses_by_plies);
  };
  return counts(*this) == counts(other);
}

void Census::Totals::join(const Totals& other) {
  exceptions += other.exceptions;
  sum_second += other.sum_second;
  longest_loss_code = std::max(longest_loss_code, other.longest_loss_code);
  if (std::tie(other.longest_win_code, longest_win_index) > std::tie(longest_win_code, other.longest_win_index)) {
    longest_win_code = other.longest_win_code;
    longest_win_index = other.longest_win_index;
  }
}

void Census::Side::add(Index first, std::span<const std::uint16_t> score, std::span<const std::uint16_t> second,
                       std::uint64_t weight) {
  const RunSummary run = summarise(score.data(), second.data(), score.size());
  Totals part{run.exceptions * weight, run.sum_second * weight, 2U * run.highest_loss + 1, 2U * run.highest_win, first};
  if (part.longest_win_code != code::draw && part.longest_win_code >= totals.longest_win_code) {
    std::size_t at = 0;
    while (score[at] != part.longest_win_code && second[at] != part.longest_win_code) ++at;
    part.longest_win_index += at;
  }
  totals.join(part);
  add_histogram(score, std::max(part.longest_win_code, part.longest_loss_code), weight, scores);
}

void Census::add(const Layout& layout, Index first, const Values& values, std::size_t offset, std::size_t entries,
                 std::uint64_t times) {
  // Only tables without pawns weigh their king pairs differently.
  const Index run = layout.pawns() > 0 ? layout.chunk_entries() : layout.entries_per_pair();
  for (std::size_t done = 0; done < entries;) {
    const Index index = first + done;
    const std::size_t length = std::min<Index>(entries - done, run - index % run);
    const Layout::Cell cell = layout.cell_of(index);
    sides_[cell.to_move].add(index, {&values.score[offset + done], length}, {&values.second[offset + done], length},
                             layout.weight(cell) * times);
    done += length;
  }
}

void Census::join(const Census& other) {
  for (const Color color : {white, black}) {
    const auto& theirs = other.sides_[color].scores;
    auto& ours = sides_[color].scores;
    ours.resize(std::max(ours.size(), theirs.size()));
    for (std::size_t code = 0; code < theirs.size(); ++code) ours[code] += theirs[code];
    sides_[color].totals.join(other.sides_[color].totals);
  }
}

Statistics Census::finish(const Layout& layout, Rules rules) const {
  Statistics statistics;
  const std::uint64_t touching = unstored_placements(layout);
  for (const Color color : {white, black}) {
    const auto& [scores, totals] = sides_[color];
    SideStatistics& side = statistics[color];
    side.draws = layout.whole_board_placements();
    for (unsigned code = 0; code < scores.size(); ++code)
      add_scores(side, code::to_score(code), scores[code] / layout.repeats());
    side.exceptions = totals.exceptions / layout.repeats();
    side.sum_second = totals.sum_second / layout.repeats();
    if (totals.longest_loss_code > code::illegal) side.longest_loss = code::to_score(totals.longest_loss_code).plies();
    if (totals.longest_win_code != code::draw) {
      side.longest_win = code::to_score(totals.longest_win_code).plies();
      side.longest_win_fen = to_fen(layout.men_at(totals.longest_win_index));
    }
    add_scores(side, rules == Rules::duck ? Score::win(1) : Score::illegal(), touching);
    if (rules == Rules::duck && touching > 0) {
      side.sum_second += touching;
      if (side.longest_win == 0) side.longest_win_fen = to_fen(with_touching_kings(layout, color));
      side.longest_win = std::max(side.longest_win, 1);
    }
  }
  return statistics;
}

std::vector<std::uint8_t> Census::serialize() const {
  Bytes bytes;
  for (const Side& side : sides_) {
    put_array(bytes, side.scores);
    put(bytes, side.totals);
  }
  return bytes;
}

Census Census::deserialize(std::span<const std::uint8_t> bytes) {
  ByteReader reader(bytes);
  Census census;
  for (Side& side : census.sides_) {
    side.scores = reader.get_array<std::uint64_t>();
    side.totals = reader.get<Totals>();
  }
  return census;
}

}  // namespace ducktb
