#include "analysis/find/find.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>

#include "analysis/find/examiner.h"
#include "analysis/find/scan.h"
#include "kernels/runs/chunk_merge.h"
#include "platform/parallel.h"
#include "probe/value.h"

namespace ducktb {
namespace {

// These two bound the memory that a thread needs.
constexpr std::size_t most_blocks_a_thread = 4;
constexpr std::size_t most_prospects_a_thread = 4096;
constexpr std::size_t prospects_a_task = 16;

using Prospects = std::span<const Prospect>;

const TableFile& table_for(const Tablebase& tables, const Query& query) {
  query.check(tables.variant(), tables.metric());
  return tables.table(query.material);
}

// One side of a packed table is merged from the other, whose chunks this order keeps cached. Empty for other kinds.
std::vector<Index> packed_reading_order(const TableFile& table) {
  if (table.kind() != TableKind::packed) return {};
  std::vector<Index> order = merge_order(table.layout(), white);
  const std::vector<Index> blacks = merge_order(table.layout(), black);
  order.insert(order.end(), blacks.begin(), blacks.end());
  return order;
}

// What `work` gives for each prospect, in their order.
template <class Work>
auto for_all_prospects(Prospects prospects, Work work) {
  std::vector<decltype(work(Prospect()))> results(prospects.size());
  parallel_for((prospects.size() + prospects_a_task - 1) / prospects_a_task, [&](std::size_t task) {
    const std::size_t first = task * prospects_a_task;
    for (std::size_t at = first; at < std::min(first + prospects_a_task, prospects.size()); ++at)
      results[at] = work(prospects[at]);
  });
  return results;
}

class PositionFinder {
 public:
  PositionFinder(const Tablebase& tables, const Query& query)
      : tables_(tables),
        query_(query),
        table_(table_for(tables, query)),
        images_(table_.layout(), query),
        scan_(tables, table_, query, images_),
        examiner_(tables, table_, query) {}

  const Scan& scan() const { return scan_; }

  // Hands the prospects over in batches, until `visit` returns false. The first are small, for a short list's sake.
  void for_each_batch(const Thinning& thinning, const std::function<bool(Prospects)>& visit) const {
    std::size_t batch = prospects_a_task * worker_count();
    std::vector<Prospect> waiting;
    for (Index block = 0; block < scan_.blocks();) {
      for (const std::vector<Prospect>& more : scan_some(block, thinning))
        waiting.insert(waiting.end(), more.begin(), more.end());
      Prospects rest(waiting);
      while (rest.size() >= batch || (block == scan_.blocks() && !rest.empty())) {
        const std::size_t size = std::min(batch, rest.size());
        if (!visit(rest.first(size))) return;
        rest = rest.subspan(size);
        batch = std::min(2 * batch, most_prospects_a_thread * worker_count());
      }
      waiting.erase(waiting.begin(), waiting.end() - std::ssize(rest));
    }
  }

  // For each prospect, how many placements on the whole board it stands for: none if it is not listed.
  std::vector<int> placements_of(Prospects prospects) const {
    return for_all_prospects(prospects, [&](const Prospect& prospect) {
      const Position men = scan_.men_at(prospect.place);
      const std::optional<Images::Fit> fit = images_.fit(men);
      return fit && (!query_.needs_search() || examiner_.showing_squares(men, prospect.entry) != 0) ? fit->placements
                                                                                                    : 0;
    });
  }

  std::vector<Match> matches_in(Prospects prospects) const {
    std::vector<Match> matches;
    for (const auto& match : for_all_prospects(prospects, [&](const Prospect& each) { return examine(each); }))
      if (match) matches.push_back(*match);
    return matches;
  }

 private:
  std::vector<std::vector<Prospect>> scan_some(Index& block, const Thinning& thinning) const {
    const std::size_t most = most_blocks_a_thread * worker_count();
    std::vector<Index> blocks;
    for (; block < scan_.blocks() && blocks.size() < most; ++block)
      if (scan_.may_yield(block, thinning)) blocks.push_back(block);
    std::vector<std::vector<Prospect>> prospects(blocks.size());
    parallel_for(blocks.size(), [&](std::size_t task) { prospects[task] = scan_.prospects(blocks[task], thinning); });
    return prospects;
  }

  std::optional<Match> examine(const Prospect& prospect) const {
    Position position = scan_.men_at(prospect.place);
    const std::optional<Images::Fit> fit = images_.fit(position);
    Bitboard ducks = fit ? examiner_.showing_squares(position, prospect.entry) : 0;
    if (!fit || ducks == 0) return std::nullopt;
    Score score = prospect.entry.score;
    if (tables_.variant().has_duck()) {
      // Always taking the first would teach a training set that the Duck belongs on a1.
      for (std::uint64_t skipped = well_mixed(prospect.place) % count(ducks); skipped > 0; --skipped)
        ducks &= ducks - 1;
      position.duck = lowest(ducks);
      if (query_.zugzwang || query_.quiet) score = value_of(tables_, position);
    }
    return Match{images_.show(position, fit->shown), score, fit->shown(prospect.entry)};
  }

  const Tablebase& tables_;
  const Query& query_;
  const TableFile& table_;
  Images images_;
  Scan scan_;
  Examiner examiner_;
};

// A thinned list is a uniform choice of its own length, and so is any uniform choice from it. If it is too short
// it is dropped, and tells how much less to thin.
class ListSampler {
 public:
  ListSampler(const PositionFinder& finder, const SampleRequest& request) : finder_(finder), request_(request) {}

  std::deque<Prospect> draw() {
    const auto places = static_cast<double>(finder_.scan().places());
    const double most_chance = std::min(static_cast<double>(request_.most_entries) / places, 1.0);
    double chance = first_entries / places;
    for (std::uint64_t round = 0; most_chance > 0; ++round) {
      collect(Thinning(std::min(chance, most_chance), well_mixed(request_.seed) + round));
      if (held_.size() >= request_.size || chance >= most_chance) break;
      chance *= growth();
    }
    trim();
    std::ranges::sort(held_, {}, &Prospect::place);
    return std::move(held_);
  }

 private:
  static constexpr double first_entries = 64;

  void collect(const Thinning& thinning) {
    held_.clear();
    finder_.for_each_batch(thinning, [&](Prospects prospects) {
      const std::vector<int> placements = finder_.placements_of(prospects);
      for (std::size_t at = 0; at < prospects.size(); ++at)
        if (placements[at] > 0) held_.push_back(prospects[at]);
      if (held_.size() - held_.size() / 4 > request_.size) trim();
      return true;
    });
  }

  // Aims a few standard deviations high.
  double growth() const {
    const auto found = static_cast<double>(held_.size());
    const auto wanted = static_cast<double>(request_.size);
    return found < 8 ? 8 : (wanted + 3 * std::sqrt(wanted)) / found * (1 + 2 / std::sqrt(found));
  }

  void trim() {
    if (held_.size() <= request_.size) return;
    const auto lot = [salt = well_mixed(~request_.seed)](const Prospect& each) {
      return well_mixed(each.place ^ salt);
    };
    std::ranges::nth_element(held_, held_.begin() + static_cast<std::ptrdiff_t>(request_.size), {}, lot);
    held_.resize(request_.size);
  }

  const PositionFinder& finder_;
  const SampleRequest& request_;
  std::deque<Prospect> held_;
};

}  // namespace

bool list_positions(const Tablebase& tables, const Query& query, std::uint64_t limit, const TakeMatches& take) {
  const PositionFinder finder(tables, query);
  bool whole = true;
  finder.for_each_batch(Thinning(), [&](Prospects prospects) {
    std::vector<Match> matches = finder.matches_in(prospects);
    whole = matches.size() <= limit;
    if (!whole) matches.resize(limit);
    limit -= matches.size();
    if (!matches.empty()) take(matches);
    return whole;
  });
  return whole;
}

void sample_list(const Tablebase& tables, const Query& query, const SampleRequest& request, const TakeMatches& take) {
  const PositionFinder finder(tables, query);
  for (std::deque<Prospect> rest = ListSampler(finder, request).draw(); !rest.empty();) {
    const auto end =
        rest.begin() + static_cast<std::ptrdiff_t>(std::min(rest.size(), most_prospects_a_thread * worker_count()));
    take(finder.matches_in(std::vector<Prospect>(rest.begin(), end)));
    rest.erase(rest.begin(), end);
  }
}

std::uint64_t count_positions(const Tablebase& tables, const Query& query) {
  const PositionFinder finder(tables, query);
  std::atomic<std::uint64_t> total = 0;
  if (query.needs_search()) {
    finder.for_each_batch(Thinning(), [&](Prospects prospects) {
      for (const int placements : finder.placements_of(prospects)) total += placements;
      return true;
    });
    return total;
  }
  const Scan& scan = finder.scan();
  const std::vector<Index> order = packed_reading_order(tables.table(query.material));
  parallel_for(scan.blocks(), [&](std::size_t task) {
    const Index block = task < order.size() ? order[task] : task;
    if (scan.may_yield(block, Thinning())) total += scan.weight(block);
  });
  return total / scan.overcount();
}

}  // namespace ducktb
