#include "analysis/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "analysis/read_once.h"
#include "analysis/score_words.h"
#include "analysis/shuffle.h"
#include "analysis/verify/chunk_proof.h"
#include "analysis/verify/sources.h"
#include "base/units.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "kernels/runs/chunk_merge.h"
#include "kernels/runs/move_targets.h"
#include "platform/parallel.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// A sample comes from a bounded number of chunks, since each has its own successors to inflate.
constexpr std::uint64_t most_sampled_chunks = 4096;

struct VerifyBudget {
  int threads;
  std::size_t cache_bytes;
};

VerifyBudget divide_memory(const VerifyOptions& options, const Layout& layout) {
  constexpr std::uint64_t program = 32 * mebibyte;
  constexpr std::uint64_t least = program + 16 * mebibyte;
  constexpr std::uint64_t most_bytes_an_entry = 5;
  // A merge's chunks may have left the cache, so they count in full.
  constexpr std::uint64_t for_a_thread = (most_chunks_in_a_merge + 8) * most_bytes_an_entry << 15;
  const auto wanted = static_cast<std::uint64_t>(options.threads > 0 ? options.threads : find_resources().threads);
  const std::uint64_t helpful =
      (768 + 32 * wanted) * mebibyte + pairs_that_merges_reread * most_bytes_an_entry * layout.entries_per_pair();
  const std::uint64_t memory =
      options.memory > 0 ? options.memory : std::min(helpful, find_resources().default_budget());
  if (memory < least)
    throw Error(fmt::format("verifying needs more memory: give --memory {}M or more", least / mebibyte));
  const std::uint64_t threads = std::clamp<std::uint64_t>((memory - program) / (2 * for_a_thread), 1, wanted);
  // The allocator keeps some slack.
  return {static_cast<int>(threads), (memory - program - threads * for_a_thread) / 8 * 7};
}

class Verifier {
 public:
  Verifier(const Material& material, const VerifyOptions& options, std::size_t cache_bytes)
      : options_(options),
        cache_bytes_(cache_bytes),
        tables_(options.places, options.variant, options.metric, cache_bytes),
        table_(tables_.table(material)),
        layout_(table_.layout()) {}

  Verification run() {
    using Level = VerifyOptions::Level;
    result_.path = table_.path();
    result_.checksum = table_.info().checksum;
    result_.problems = source_problems(options_.places, options_.variant, table_.info());
    if (options_.listed) check_against(*options_.listed);
    // Nothing can be derived from other tables than it was built from.
    const Level level = result_.problems.empty() ? options_.level : Level::quick;
    // A missing one is named before any work is done.
    if (level != Level::quick)
      for (const Material& source : layout_.material().successors(options_.variant)) successors_.layout_of(source);

    result_.complete = level == Level::full ||
                       (level == Level::sample && options_.sample >= layout_.entries() / candidates_.repeats() / 2);
    const bool sampling = !result_.complete && level == Level::sample;
    // A packed table's checksums are checked without decoding it.
    sample_work_ = !sampling ? 0 : layout_.chunks() * (table_.kind() == TableKind::packed ? 50 : 1);
    if (result_.complete) {
      check_every_entry();
    } else {
      check_every_checksum();
    }
    if (sampling) check_sample();
    return result_;
  }

 private:
  void check_against(const ManifestRow& row) {
    const TableInfo& info = table_.info();
    const std::array longest{info.statistics[white].longest_win, info.statistics[black].longest_win};
    if (info.checksum != row.checksum)
      result_.problems.push_back(
          fmt::format("its checksum is {}, but the manifest has {}; was that written for {} rules and {}?",
                      checksum_text(info.checksum), checksum_text(row.checksum), name_of(info.variant.rules),
                      name_of(info.metric)));
    else if (row.longest_wins && *row.longest_wins != longest)
      result_.problems.push_back(fmt::format("its longest wins have {} and {} plies, but the manifest has {} and {}",
                                             longest[white], longest[black], (*row.longest_wins)[white],
                                             (*row.longest_wins)[black]));
  }

  // Those of the chunks are held against the table's at opening, or with chunk 0 of a packed file.
  void check_every_checksum() {
    parallel_for(layout_.chunks(), [&](Index number) {
      table_.check_chunk(number);
      const std::lock_guard lock(mutex_);
      advance(1);
    });
  }

  void check_every_entry() {
    Census census;
    for (const Color side : {restored_side(table_), ~restored_side(table_)}) {
      const std::vector<Index> order = merge_order(layout_, side);
      parallel_for(order.size(), [&](Index task) {
        ChunkProof proof(tables_, table_, order[task]);
        const Census part = proof.check_all();
        const std::lock_guard lock(mutex_);
        census.join(part);
        record(proof);
        advance(1);
      });
    }
    // Wrong entries upset the counts too, and may stand where there is no position to name.
    if (result_.wrong_entries > 0) return;
    const Statistics counted = census.finish(layout_, options_.variant.rules);
    for (const Color side : {white, black}) check_statistics(side, counted[side]);
  }

  void check_statistics(Color side, const SideStatistics& counted) {
    const SideStatistics& stored = table_.info().statistics[side];
    // Results keep the statistics of their dtz table, whose depths they cannot show.
    const bool has_depths = options_.metric != Metric::wdl;
    const auto results = [](const SideStatistics& each) { return std::array{each.wins, each.draws, each.losses}; };
    if (has_depths ? stored != counted : results(stored) != results(counted))
      result_.problems.push_back(
          fmt::format("its statistics for {} to move are not those of its entries", name_of(side)));
    if (!has_depths) return;
    if (stored.longest_win_fen.empty() ? !counted.longest_win_fen.empty() : !shows_longest_win(side, stored))
      result_.problems.push_back(fmt::format("the position that it gives for {}'s longest win, '{}', is no win in {}",
                                             name_of(side), stored.longest_win_fen, counted.longest_win));
  }

  bool shows_longest_win(Color side, const SideStatistics& stored) const {
    try {
      const Position position = parse_fen(options_.variant, stored.longest_win_fen);
      const Evaluator evaluator(options_.variant, options_.metric, successors_);
      return position.to_move == side && Material::of(position) == layout_.material() &&
             evaluator.merge(position).at(position.duck) == Score::win(stored.longest_win);
    } catch (const InputError&) {
      return false;
    }
  }

  // Some chunks hold too few positions for their quota, so further rounds make up for them.
  void check_sample() {
    // Blocks of many sizes come and go at random, which leaves more holes in the threads' heaps.
    if (table_.kind() == TableKind::packed) tables_.cache().set_aside(cache_bytes_ / 3);
    const Shuffle chunks(layout_.chunks(), options_.seed);
    const std::uint64_t spread = std::min(most_sampled_chunks, chunks.size() * 3 / 4 / candidates_.repeats());
    const std::uint64_t quota = (options_.sample + spread - 1) / spread;
    for (Index next = 0; result_.positions < options_.sample && next < chunks.size();) {
      const std::uint64_t missing = options_.sample - result_.positions;
      std::vector<Index> round;
      for (; round.size() * quota < missing && next < chunks.size(); ++next)
        if (candidates_.has_any(chunks[next] << layout_.chunk_bits(), layout_.chunk_entries()))
          round.push_back(chunks[next]);
      parallel_for(round.size(), [&](Index task) {
        ChunkProof proof(tables_, table_, round[task]);
        proof.check_some(candidates_, std::min(quota, missing - task * quota), options_.seed);
        const std::lock_guard lock(mutex_);
        record(proof);
        advance(static_cast<double>(proof.positions * sample_work_) / static_cast<double>(options_.sample));
      });
    }
  }

  void record(const ChunkProof& proof) {
    result_.positions += proof.positions;
    result_.wrong_entries += proof.misfits.size();
    std::vector<WrongEntry>& named = result_.first_wrong;
    for (const auto& [index, stored, derived] : proof.misfits) {
      const auto place = std::ranges::lower_bound(named, index, {}, &WrongEntry::index);
      if (static_cast<std::size_t>(place - named.begin()) >= options_.faults_named) continue;
      const std::optional<Position> position = layout_.position_at(index);
      named.insert(place, {index, position ? to_fen(*position) : std::string(), stored, derived});
      if (named.size() > options_.faults_named) named.pop_back();
    }
  }

  void advance(double work) {
    done_ += work;
    if (options_.on_progress) options_.on_progress(done_ / static_cast<double>(layout_.chunks() + sample_work_));
  }

  const VerifyOptions& options_;
  std::size_t cache_bytes_;
  Tablebase tables_;
  Successors successors_{tables_};
  const TableFile& table_;
  const Layout& layout_;
  SampleCandidates candidates_{table_};

  std::mutex mutex_;  // guards all below
  Verification result_;
  std::uint64_t sample_work_ = 0;  // in chunks
  double done_ = 0;
};

std::string entry_in_words(Entry entry, Metric metric) {
  if (!entry.has_exception()) return result_and_plies(entry.score, metric);
  return fmt::format("{} with the Duck on {}, else at worst {}", result_and_plies(entry.score, metric),
                     square_name(entry.square), result_and_plies(entry.second, metric));
}

}  // namespace

Verification verify_table(const Material& material, const VerifyOptions& options) {
  const VerifyBudget budget = divide_memory(options, Layout(options.variant, material.canonical()));
  Verification result;
  run_on_threads(budget.threads, [&] { result = Verifier(material, options, budget.cache_bytes).run(); });
  return result;
}

std::vector<Material> with_all_successors(std::span<const Material> materials, const VerifyOptions& options) {
  const Tablebase tables(options.places, options.variant, options.metric, 0);
  std::set<std::pair<int, Material>> by_men;
  std::vector<Material> waiting(materials.begin(), materials.end());
  while (!waiting.empty()) {
    const Material material = waiting.back().canonical();
    waiting.pop_back();
    if (!by_men.emplace(material.men(), material).second) continue;
    std::ranges::copy(material.successors(options.variant), std::back_inserter(waiting));
  }
  std::vector<Material> all;
  for (const auto& [men, material] : by_men)
    if (&tables.after_conversion(material) == &tables) all.push_back(material);
  return all;
}

std::string to_words(const WrongEntry& wrong, Metric metric) {
  const std::string where = wrong.fen.empty() ? fmt::format("index {}", wrong.index) : wrong.fen;
  if (wrong.fen.empty())
    return fmt::format("{}: is no position and should hold a draw, but holds {}", where,
                       entry_in_words(wrong.stored, metric));
  return fmt::format("{}: holds {}; its moves give {}", where, entry_in_words(wrong.stored, metric),
                     entry_in_words(wrong.derived, metric));
}

}  // namespace ducktb
