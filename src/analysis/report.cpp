#include "analysis/report.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "analysis/colour_groups.h"
#include "analysis/examples.h"
#include "analysis/quiet_sample.h"
#include "analysis/shuffle.h"
#include "chess/fen.h"
#include "platform/parallel.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// Enough for all of a table of five men with every symmetry.
constexpr Index most_entries_read = Index{1} << 28;

Position with_colours_swapped(Position position) {
  for (Man& man : position.men()) {
    man.color = ~man.color;
    man.square = static_cast<std::uint8_t>(Symmetry::half_turn()(man.square));
  }
  position.to_move = ~position.to_move;
  position.duck = Symmetry::half_turn()(position.duck);
  return position;
}

// White's chunks to read, in a seeded order. Black's are their counterparts.
std::vector<Index> chunks_to_read(const Layout& layout, std::uint64_t seed) {
  const Shuffle order(layout.chunks() / 2, seed);
  std::vector<Index> chunks(std::min(order.size(), most_entries_read / 2 >> layout.chunk_bits()));
  for (std::size_t place = 0; place < chunks.size(); ++place) chunks[place] = order[place];
  return chunks;
}

// What the stored statistics lack, for one side to move, weighted as the layout says.
struct ChunkTally {
  std::vector<Shares> by_colour;
  std::uint64_t duck_decides = 0;

  void count_colours(const Layout& layout, const ColourGroups& groups, const Chunk& chunk, Index first) {
    for (Index row = 0; row < layout.chunk_entries(); row += 64) {
      const std::uint64_t weight = layout.weight(layout.cell_of(first + row));
      if (weight == 0) break;
      Position position = layout.men_at(first + row);
      Man& last = position.slots[--position.size];
      if (count(position.occupied()) < position.size) continue;
      for (const Square square : SquaresOf(~position.occupied())) {
        last.square = static_cast<std::uint8_t>(square);
        const Score score = chunk[row + square].score;
        if (!score.is_illegal()) by_colour[groups.group_of(position)].add(score, weight);
      }
    }
  }

  void count_duck(const Layout& layout, const Chunk& chunk, Index first) {
    for (Index offset = 0; offset < layout.chunk_entries(); ++offset)
      if (chunk[offset].reset().has_exception()) duck_decides += layout.weight(layout.cell_of(first + offset));
  }

  void join(const ChunkTally& other) {
    for (std::size_t group = 0; group < by_colour.size(); ++group) by_colour[group] += other.by_colour[group];
    duck_decides += other.duck_decides;
  }
};

// Works with the colours as the file has them, and turns the report round at the end.
class Reporter {
 public:
  Reporter(const Tablebase& tables, const Material& material, const ReportOptions& options)
      : tables_(tables),
        options_(options),
        table_(tables.table(material)),
        layout_(table_.layout()),
        swapped_(material != layout_.material()),
        groups_(tables.variant(), layout_, swapped_),
        chunks_(chunks_to_read(layout_, options.seed)) {
    report_.material = material;
    report_.rules = tables.variant().rules;
    report_.metric = tables.metric();
    report_.checksum = table_.info().checksum;
    report_.statistics = stored_statistics(tables, material);
    report_.sample = options.sample;
    report_.seed = options.seed;
    report_.part_read = static_cast<double>(2 * chunks_.size()) / static_cast<double>(layout_.chunks());
    report_.whole.name = "all";
    for (const std::string& name : groups_.names()) report_.by_colour.emplace_back().name = name;
  }

  TableReport run() {
    for (const Color side : {white, black}) count_side(side);
    count_sample();
    report_.whole.verdict = verdict_on(report_.whole.telling());
    for (Group& group : report_.by_colour) group.verdict = verdict_on(group.telling());
    find_examples();
    return report_;
  }

 private:
  // From the file's colours to the report's, and back.
  Color turned(Color color) const { return swapped_ ? ~color : color; }

  ChunkTally tally(Color side) const {
    const ChunkTally blank{std::vector<Shares>(groups_.names().size())};
    ChunkTally total = blank;
    const bool duck = tables_.variant().has_duck();
    if (!duck && blank.by_colour.empty()) return total;
    std::mutex mutex;
    parallel_for(chunks_.size(), [&](std::size_t task) {
      const Index number = chunks_[task] + side * (layout_.chunks() / 2);
      const Chunk chunk = table_.read_chunk(number);
      ChunkTally part = blank;
      if (!part.by_colour.empty()) part.count_colours(layout_, groups_, chunk, number << layout_.chunk_bits());
      if (duck) part.count_duck(layout_, chunk, number << layout_.chunk_bits());
      const std::lock_guard lock(mutex);
      total.join(part);
    });
    return total;
  }

  void count_side(Color side) {
    const SideStatistics& stored = table_.info().statistics[side];
    report_.whole.all[turned(side)] = {stored.wins, stored.draws, stored.losses};
    const auto placements = [&](std::uint64_t weighted) -> std::uint64_t {
      return std::llround(static_cast<double>(weighted) / report_.part_read / static_cast<double>(layout_.repeats()));
    };
    const ChunkTally counted = tally(side);
    report_.duck_decides[turned(side)] = placements(counted.duck_decides);
    if (counted.by_colour.empty()) return;
    const std::vector<std::uint64_t> touching = groups_.touching_placements();
    for (std::size_t group = 0; group < touching.size(); ++group) {
      const Shares& shares = counted.by_colour[group];
      const std::uint64_t unstored_wins = tables_.variant().has_duck() ? touching[group] / layout_.repeats() : 0;
      report_.by_colour[group].all[turned(side)] = {placements(shares.wins) + unstored_wins, placements(shares.draws),
                                                    placements(shares.losses)};
    }
  }

  void count_sample() {
    for (const SampledPosition& drawn : sample_positions(tables_, table_, options_.sample, options_.seed)) {
      const auto count_in = [&](Group& group) {
        group.sampled[turned(drawn.position.to_move)].add(drawn.score);
        if (drawn.quiet) group.quiet[turned(drawn.position.to_move)].add(drawn.score);
      };
      count_in(report_.whole);
      if (!report_.by_colour.empty()) count_in(report_.by_colour[groups_.group_of(drawn.position)]);
    }
  }

  std::optional<Color> winner_in(const Group& group) const {
    if (group.verdict.kind < Verdict::mostly_won || !group.verdict.winner) return std::nullopt;
    return turned(*group.verdict.winner);
  }

  void find_examples() {
    const ExampleFinder finder(tables_, table_, chunks_, options_.examples);
    report_.zugzwangs = as_examples(finder.zugzwangs());
    const std::span<const Group> groups =
        report_.by_colour.empty() ? std::span(&report_.whole, 1) : std::span(report_.by_colour);
    if (std::ranges::none_of(groups, [&](const Group& group) { return winner_in(group).has_value(); })) return;
    report_.fortresses = as_examples(finder.fortresses([&](const Position& position) {
      return winner_in(groups[groups.size() > 1 ? groups_.group_of(position) : 0]);
    }));
  }

  std::vector<Example> as_examples(const std::vector<FoundPosition>& findings) const {
    std::vector<Example> examples;
    examples.reserve(findings.size());
    for (const auto& [position, score, passed] : findings)
      examples.push_back({to_fen(swapped_ ? with_colours_swapped(position) : position), score, passed});
    return examples;
  }

  const Tablebase& tables_;
  const ReportOptions& options_;
  const TableFile& table_;
  const Layout& layout_;
  bool swapped_;
  ColourGroups groups_;
  std::vector<Index> chunks_;
  TableReport report_;
};

}  // namespace

Statistics stored_statistics(const Tablebase& tables, const Material& material) {
  const TableInfo& info = tables.table(material).info();
  if (material == info.material) return info.statistics;
  Statistics statistics{info.statistics[black], info.statistics[white]};
  for (SideStatistics& side : statistics)
    if (!side.longest_win_fen.empty())
      side.longest_win_fen = to_fen(with_colours_swapped(parse_fen(tables.variant(), side.longest_win_fen)));
  return statistics;
}

TableReport make_report(const Tablebase& tables, const Material& material, const ReportOptions& options) {
  TableReport report;
  run_on_threads(options.threads, [&] { report = Reporter(tables, material, options).run(); });
  return report;
}

}  // namespace ducktb
