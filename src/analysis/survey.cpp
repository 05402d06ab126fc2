#include "analysis/survey.h"

#include <algorithm>
#include <mutex>
#include <span>

#include "analysis/read_once.h"
#include "analysis/shuffle.h"
#include "kernels/runs/chunk_merge.h"
#include "kernels/runs/entry_run.h"
#include "platform/parallel.h"

namespace ducktb {
namespace {

// Enough for all of a table of five men with every symmetry. A larger one gets estimates, for which less will do.
constexpr Index most_entries_read_whole = Index{1} << 28;
constexpr Index entries_for_an_estimate = Index{1} << 26;
constexpr Index least_chunks_for_an_estimate = 32;  // of each side
constexpr std::size_t most_candidates = 1 << 17;

// A run of 64 entries, and its lanes by result.
struct SortedRun {
  SortedRun(const Chunk& chunk, Index offset, Bitboard positions) {
    load_run(chunk, offset, 1, Symmetry(), entries);
    wins = wins_in(entries.score) & positions;
    losses = losses_in(entries.score) & positions;
    draws = scores_between(entries.score, Score::draw(), Score::draw()) & positions;
    if (chunk.shape().duck)
      duck_decides = ((wins ^ wins_in(entries.second)) | (losses ^ losses_in(entries.second))) & positions;
  }
  static Bitboard wins_in(const std::array<Score, 64>& scores) {
    return scores_between(scores, Score::win(Score::max_plies), Score::win(0));
  }
  static Bitboard losses_in(const std::array<Score, 64>& scores) {
    return scores_between(scores, Score::loss(0), Score::loss(Score::max_plies));
  }

  EntryRun entries;
  Bitboard wins;
  Bitboard losses;
  Bitboard draws;
  Bitboard duck_decides = 0;
};

// Whether one Duck square can make `own` a loss, and `other` no win.
bool may_be_zugzwang(Entry own, Entry other) {
  return own.score.is_loss() && other.score <= Score::draw() &&
         (own.second.is_loss() || !other.second.is_win() || own.square == other.square);
}

class ChunkSurvey {
 public:
  ChunkSurvey(const Layout& layout, const ColourGroups& groups, Index number)
      : layout_(layout),
        groups_(groups),
        number_(number),
        zugzwangs_(layout.chunk_entries() / 64),
        draws_(std::max<std::size_t>(1, groups.names().size()), zugzwangs_) {
    for (Survey::Counts& counts : sides) counts.by_colour.resize(groups.names().size());
  }

  void read(const Chunk& whites, const Chunk& blacks) {
    for (Index offset = 0; offset < layout_.chunk_entries(); offset += 64) {
      const Index first = number_ << layout_.chunk_bits() | offset;
      const Bitboard positions = positions_in_run(layout_, first);
      if (positions != 0) add_runs(first, {{{whites, offset, positions}, {blacks, offset, positions}}});
    }
  }

  Survey::Leads leads(std::size_t most) const {
    Survey::Leads found{candidates_in(zugzwangs_, most), {}};
    for (const std::vector<Bitboard>& runs : draws_) found.draws.push_back(candidates_in(runs, most));
    return found;
  }

  std::array<Survey::Counts, 2> sides;

 private:
  std::uint64_t weight_of(Index first, Bitboard lanes) const {
    if (lanes != 0 && has_lane_man(layout_)) return count(lanes) * layout_.weight(layout_.cell_of(first));
    std::uint64_t weight = 0;
    for (const Square lane : SquaresOf(lanes)) weight += layout_.weight(layout_.cell_of(first + lane));
    return weight;
  }

  void add_runs(Index first, const std::array<SortedRun, 2>& runs) {
    const auto& [own, other] = runs;
    const std::size_t run = first % layout_.chunk_entries() / 64;
    for (const Color side : {white, black}) sides[side].duck_decides += weight_of(first, runs[side].duck_decides);
    for (const Square lane : SquaresOf((own.losses & (other.losses | other.draws)) | (other.losses & own.draws)))
      if (may_be_zugzwang(own.entries[lane], other.entries[lane]) ||
          may_be_zugzwang(other.entries[lane], own.entries[lane]))
        zugzwangs_[run] |= bit(lane);

    if (groups_.names().empty()) {
      draws_[0][run] = own.draws & other.draws;
      return;
    }
    const std::uint64_t weight = weight_of(first, 1);
    Position position = layout_.men_at(first);
    for (const Bitboard lanes : {light_squares, ~light_squares}) {
      position.slots[position.size - 1].square = static_cast<std::uint8_t>(lowest(lanes));
      const std::size_t group = groups_.group_of(position);
      draws_[group][run] |= own.draws & other.draws & lanes;
      for (const Color side : {white, black})
        sides[side].by_colour[group] +=
            {weight * count(runs[side].wins & lanes), weight * count(runs[side].draws & lanes),
             weight * count(runs[side].losses & lanes)};
    }
  }

  // An odd stride meets every offset, and keeps the examples from crowding into the corner a1.
  Candidates candidates_in(const std::vector<Bitboard>& runs, std::size_t most) const {
    constexpr std::uint32_t stride = 20251;
    constexpr std::uint32_t inverse_stride = 526611219U;
    static_assert(stride * inverse_stride == 1);
    const Index mask = layout_.chunk_entries() - 1;
    const auto offset_at = [&](Index place) { return (place + number_ + 1) * stride & mask; };
    std::size_t all = 0;
    for (const Bitboard lanes : runs) all += count(lanes);
    std::vector<Index> places;
    if (all <= 16 * most) {  // then the walk would be long
      for (std::size_t run = 0; run < runs.size(); ++run)
        for (const Square lane : SquaresOf(runs[run]))
          places.push_back(((64 * run + lane) * inverse_stride - number_ - 1) & mask);
      std::ranges::sort(places);
    }
    for (Index place = 0; places.size() < std::min(all, most); ++place)
      if (contains(runs[offset_at(place) / 64], static_cast<Square>(offset_at(place) % 64))) places.push_back(place);
    Candidates found{{}, all <= most};
    for (const Index place : std::span(places).first(std::min(all, most)))
      found.indices.push_back(number_ << layout_.chunk_bits() | offset_at(place));
    return found;
  }

  const Layout& layout_;
  const ColourGroups& groups_;
  Index number_;
  std::vector<Bitboard> zugzwangs_;  // the candidates of each run
  std::vector<std::vector<Bitboard>> draws_;
};

}  // namespace

Survey survey_table(const Tablebase& tables, const TableFile& table, const ColourGroups& groups,
                    const ReportOptions& options, QuietSample& sample) {
  const Layout& layout = table.layout();
  const Index per_side = layout.chunks() / 2;
  const Shuffle seeded(per_side, options.seed);
  const Index usual = layout.size() <= most_entries_read_whole ? layout.size() : entries_for_an_estimate;
  const Index entries = options.read_percent ? layout.size() * *options.read_percent / 100 : usual;
  const Index chunks = std::max(std::min(per_side, least_chunks_for_an_estimate), entries / 2 >> layout.chunk_bits());

  // White's chunks, with their places in the seeded order.
  std::vector<std::pair<Index, Index>> tasks;
  std::vector<Index> place_of(per_side, chunks);
  for (Index place = 0; place < chunks; ++place) place_of[seeded[place]] = place;
  for (const Index number : merge_order(layout, restored_side(table)))
    if (place_of[number % per_side] < chunks) tasks.emplace_back(number % per_side, place_of[number % per_side]);

  Survey survey;
  for (Survey::Counts& counts : survey.sides) counts.by_colour.resize(groups.names().size());
  survey.leads.resize(chunks);
  survey.part_read = static_cast<double>(chunks) / static_cast<double>(per_side);
  std::mutex mutex;
  parallel_for(tasks.size(), [&](std::size_t task) {
    const auto [number, place] = tasks[task];
    ChunkSurvey part(layout, groups, number);
    const std::shared_ptr<const Chunk> whites = read_once(tables, table, number);
    const std::shared_ptr<const Chunk> blacks = read_once(tables, table, number + per_side);
    part.read(*whites, *blacks);
    sample.offer(number, *whites);
    sample.offer(number + per_side, *blacks);
    survey.leads[place] = part.leads(std::max<std::size_t>(1, most_candidates / chunks));
    const std::lock_guard lock(mutex);
    for (const Color side : {white, black}) {
      survey.sides[side].duck_decides += part.sides[side].duck_decides;
      for (std::size_t group = 0; group < groups.names().size(); ++group)
        survey.sides[side].by_colour[group] += part.sides[side].by_colour[group];
    }
  });
  return survey;
}

}  // namespace ducktb
