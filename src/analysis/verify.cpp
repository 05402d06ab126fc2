#include "analysis/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <mutex>

#include "analysis/quick_check.h"
#include "analysis/score_words.h"
#include "analysis/shuffle.h"
#include "base/units.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "platform/parallel.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

// A chunk's successors take about as long to inflate as its 32,768 entries take to derive. A sample therefore
// comes from a bounded number of chunks.
constexpr std::uint64_t most_sampled_chunks = 4096;

struct VerifyBudget {
  int threads;
  std::size_t chunk_slots;  // for each thread
  std::size_t cache_bytes;
};

VerifyBudget share_memory(const VerifyOptions& options) {
  constexpr std::uint64_t program = 32 * mebibyte;
  constexpr std::uint64_t largest_chunk = std::uint64_t{5} << 15;
  constexpr std::uint64_t least_for_a_thread = 16 * mebibyte;
  const auto wanted = static_cast<std::uint64_t>(options.threads > 0 ? options.threads : find_resources().threads);
  const std::uint64_t helpful = (768 + 128 * wanted) * mebibyte;
  const std::uint64_t memory =
      options.memory > 0 ? options.memory : std::min(helpful, find_resources().default_budget());
  if (memory < program + least_for_a_thread)
    throw Error(fmt::format("verifying needs more memory: give --memory {}M or more",
                            (program + least_for_a_thread) / mebibyte));
  const std::uint64_t rest = memory - program;
  const std::uint64_t threads = std::min(wanted, rest / least_for_a_thread);
  // A held chunk may have left the cache, so the slots count in full. The allocator keeps some slack too.
  const std::uint64_t slots = std::min<std::uint64_t>(512, rest / 4 / threads / largest_chunk);
  return {static_cast<int>(threads), slots, (rest - threads * (slots + 8) * largest_chunk) / 8 * 7};
}

// The same position with its like pieces in rising order of square. The index holds every order.
bool sort_like_pieces(Position& position, const Layout& layout) {
  bool changed = false;
  for (int man = layout.pawns() + 3; man < position.size; ++man) {
    for (Man* later = &position.slots[man]; later > &position.slots[layout.pawns() + 2]; --later) {
      Man* const earlier = later - 1;
      if (earlier->kind != later->kind || earlier->color != later->color || earlier->square < later->square) break;
      std::swap(earlier->square, later->square);
      changed = true;
    }
  }
  return changed;
}

// Checks entries of one chunk, on one thread.
class ChunkProof {
 public:
  ChunkProof(const Tablebase& tables, const TableFile& table, Index number, std::size_t chunk_slots)
      : layout_(table.layout()),
        first_(number << layout_.chunk_bits()),
        chunk_(tables.chunk(table, number)),
        source_(tables, chunk_slots),
        quick_(tables, table, source_) {}

  void check_all() {
    for (Index offset = 0; offset < layout_.chunk_entries(); ++offset) check(offset, true);
  }
  void check_some(std::uint64_t quota, std::uint64_t seed) {
    const Shuffle offsets(layout_.chunk_entries(), seed + first_);
    for (Index place = 0; place < offsets.size() && positions < quota; ++place) check(offsets[place], false);
  }
  const Chunk& chunk() const { return *chunk_; }

  std::uint64_t positions = 0;
  std::vector<std::pair<Index, Entry>> wrong;  // with what each should hold

 private:
  // These lean on other entries of the table, so they are sound only when all are checked: one order of like pieces
  // stands for the others, and a move is illegal if its target is marked so.
  bool holds_by_short_cut(Index offset, const Position& position) const {
    if (layout_.repeats() > 1) {
      Position twin = position;
      if (sort_like_pieces(twin, layout_)) return holds(offset, source_.stored_entry(twin));
    }
    return quick_.confirms(first_ + offset, position, (*chunk_)[offset]);
  }

  void check(Index offset, bool take_short_cuts) {
    const std::optional<Position> position = layout_.position_at(first_ + offset);
    if (!position) {
      if (!holds(offset, Entry{})) wrong.emplace_back(first_ + offset, Entry{});
      return;
    }
    ++positions;
    if (take_short_cuts && holds_by_short_cut(offset, *position)) return;
    const Entry derived = source_.evaluator().derive(*position);
    if (!holds(offset, derived)) wrong.emplace_back(first_ + offset, derived);
  }

  bool holds(Index offset, Entry entry) const { return (*chunk_)[offset] == entry; }

  const Layout& layout_;
  Index first_;
  std::shared_ptr<const Chunk> chunk_;
  LocalSource source_;
  QuickCheck quick_;
};

class Verifier {
 public:
  Verifier(const Material& material, const VerifyOptions& options, const VerifyBudget& budget)
      : options_(options),
        chunk_slots_(budget.chunk_slots),
        tables_({options.dir}, options.variant, options.metric, budget.cache_bytes),
        table_(tables_.table(material)),
        layout_(table_.layout()),
        checksums_(layout_.chunks()) {}

  Verification run() {
    using Level = VerifyOptions::Level;
    check_sources(options_.level != Level::quick);
    // Nothing can be derived from other tables than it was built from.
    const Level level = result_.problems.empty() ? options_.level : Level::quick;
    const bool full = level == Level::full || (level == Level::sample && options_.sample >= layout_.entries() / 2);
    const bool sampling = !full && level == Level::sample;
    work_ = layout_.chunks() * (sampling ? 2 : 1);
    result_.complete = full;
    if (full) {
      check_every_entry();
    } else {
      read_every_chunk();
    }
    if (sampling) check_sample();
    result_.checksum = table_checksum(checksums_);
    if (result_.checksum != table_.info().checksum)
      result_.problems.push_back(fmt::format("its contents have the checksum {:016x}, but it records {:016x}",
                                             result_.checksum, table_.info().checksum));
    return result_;
  }

 private:
  void check_sources(bool needed) {
    const TableInfo& info = table_.info();
    for (const Material& source : info.material.successors(tables_.variant())) {
      const auto recorded = info.sources.find(source.name());
      if (recorded == info.sources.end()) {
        result_.problems.push_back(fmt::format("it records no checksum for {}, which it rests on", source.name()));
      } else if (!tables_.has(source)) {
        if (needed) tables_.table(source);  // throws MissingTable, with the command that builds it
      } else {
        // The Tablebase would refuse a source that differs, and say less about it.
        const TableFile file(table_path(options_.dir, tables_.variant().rules, tables_.metric(), source));
        if (file.info().checksum == recorded->second) continue;
        result_.problems.push_back(fmt::format("it was built from a {} with the checksum {:016x}, but {} has {:016x}",
                                               source.name(), recorded->second, file.path().string(),
                                               file.info().checksum));
      }
    }
  }

  void read_every_chunk() {
    parallel_for(layout_.chunks(), [&](Index number) {
      checksums_[number] = table_.read_chunk(number).checksum();
      const std::lock_guard lock(mutex_);
      advance(1);
    });
  }

  void check_every_entry() {
    Census census;
    parallel_for(layout_.chunks(), [&](Index task) {
      // The sides alternate, since each reads the chunks that the other is about to check.
      const Index number = task / 2 + task % 2 * (layout_.chunks() / 2);
      ChunkProof proof(tables_, table_, number, chunk_slots_);
      proof.check_all();
      checksums_[number] = proof.chunk().checksum();
      Census part;
      part.add(layout_, number << layout_.chunk_bits(), proof.chunk().values(), 0, layout_.chunk_entries());
      const std::lock_guard lock(mutex_);
      census.join(part);
      record(proof);
      advance(1);
    });
    // Wrong entries upset the counts too, and may stand where there is no position to name.
    if (result_.wrong_entries > 0) return;
    const Statistics counted = census.finish(layout_, tables_.variant().rules);
    for (const Color side : {white, black}) check_statistics(side, counted[side]);
  }

  void check_statistics(Color side, const SideStatistics& counted) {
    const SideStatistics& stored = table_.info().statistics[side];
    const char* const mover = side == white ? "White" : "Black";
    if (stored != counted)
      result_.problems.push_back(fmt::format("its statistics for {} to move are not those of its entries", mover));
    if (stored.longest_win_fen.empty() ? !counted.longest_win_fen.empty() : !shows_longest_win(side, stored))
      result_.problems.push_back(fmt::format("the position that it gives for {}'s longest win, '{}', is no win in {}",
                                             mover, stored.longest_win_fen, counted.longest_win));
  }

  bool shows_longest_win(Color side, const SideStatistics& stored) const {
    try {
      const Position position = parse_fen(tables_.variant(), stored.longest_win_fen);
      return position.to_move == side && Material::of(position) == layout_.material() &&
             tables_.evaluator().merge(position).at(position.duck) == Score::win(stored.longest_win);
    } catch (const InputError&) {
      return false;
    }
  }

  // Some chunks hold too few positions for their quota, so further rounds make up for them.
  void check_sample() {
    const Shuffle chunks(layout_.chunks(), options_.seed);
    const std::uint64_t spread = std::min(most_sampled_chunks, chunks.size() * 3 / 4);
    const std::uint64_t quota = (options_.sample + spread - 1) / spread;
    for (Index next = 0; result_.positions < options_.sample && next < chunks.size();) {
      const std::uint64_t missing = options_.sample - result_.positions;
      const Index round = std::min((missing + quota - 1) / quota, chunks.size() - next);
      parallel_for(round, [&](Index task) {
        ChunkProof proof(tables_, table_, chunks[next + task], chunk_slots_);
        proof.check_some(std::min(quota, missing - task * quota), options_.seed);
        const std::lock_guard lock(mutex_);
        record(proof);
        advance(static_cast<double>(proof.positions * layout_.chunks()) / static_cast<double>(options_.sample));
      });
      next += round;
    }
  }

  void record(const ChunkProof& proof) {
    result_.positions += proof.positions;
    result_.wrong_entries += proof.wrong.size();
    std::vector<WrongEntry>& named = result_.first_wrong;
    for (const auto& [index, derived] : proof.wrong) {
      const auto place = std::ranges::lower_bound(named, index, {}, &WrongEntry::index);
      if (static_cast<std::size_t>(place - named.begin()) >= options_.faults_named) continue;
      const std::optional<Position> position = layout_.position_at(index);
      named.insert(place, {index, position ? to_fen(*position) : std::string(),
                           proof.chunk()[index % layout_.chunk_entries()], derived});
      if (named.size() > options_.faults_named) named.pop_back();
    }
  }

  void advance(double work) {
    done_ += work;
    if (options_.on_progress) options_.on_progress(done_ / static_cast<double>(work_));
  }

  const VerifyOptions& options_;
  std::size_t chunk_slots_;
  Tablebase tables_;
  const TableFile& table_;
  const Layout& layout_;
  std::vector<std::uint64_t> checksums_;

  std::mutex mutex_;  // guards all below
  Verification result_;
  std::uint64_t work_ = 1;
  double done_ = 0;
};

std::string entry_in_words(Entry entry) {
  if (!entry.has_exception()) return result_and_plies(entry.score);
  return fmt::format("{} with the Duck on {}, else at worst {}", result_and_plies(entry.score),
                     square_name(entry.square), result_and_plies(entry.second));
}

}  // namespace

Verification verify_table(const Material& material, const VerifyOptions& options) {
  const VerifyBudget budget = share_memory(options);
  Verification result;
  run_on_threads(budget.threads, [&] { result = Verifier(material, options, budget).run(); });
  return result;
}

std::string to_words(const WrongEntry& wrong) {
  const std::string where = wrong.fen.empty() ? fmt::format("index {}", wrong.index) : wrong.fen;
  if (wrong.fen.empty())
    return fmt::format("{}: is no position and should hold a draw, but holds {}", where, entry_in_words(wrong.stored));
  return fmt::format("{}: holds {}; its moves give {}", where, entry_in_words(wrong.stored),
                     entry_in_words(wrong.derived));
}

}  // namespace ducktb
