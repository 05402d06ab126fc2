#include "builder/sharing.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "builder/output/packing.h"

namespace ducktb {
namespace {

// Those that the longest chain of work waits for come first, so that the end is not left to one table.
std::vector<std::size_t> longest_chains_first(const Plan& plan) {
  std::vector<std::uint64_t> chain(plan.size());
  for (std::size_t place = plan.size(); place-- > 0;) {
    chain[place] += plan[place].finished() ? 0 : plan[place].needs.entries;
    for (const std::size_t successor : plan[place].successors)
      chain[successor] = std::max(chain[successor], chain[place]);
  }
  std::vector<std::size_t> order(plan.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t place) { return chain[place]; });
  return order;
}

// Each table comes just before the first that needs it, so that few dense copies wait for their last reader.
std::vector<std::size_t> depth_first(const Plan& plan) {
  std::vector<std::size_t> order;
  std::vector<bool> listed(plan.size());
  const std::function<void(std::size_t)> add = [&](std::size_t place) {
    if (listed[place]) return;
    listed[place] = true;
    for (const std::size_t successor : plan[place].successors) add(successor);
    order.push_back(place);
  };
  for (std::size_t place = plan.size(); place-- > 0;) add(place);
  return order;
}

}  // namespace

Sharing::Sharing(const Plan& plan, const BuildOptions& options)
    : by_urgency_(leaves_packed(options) ? depth_first(plan) : longest_chains_first(plan)),
      threads_(options.threads),
      one_at_a_time_(options.team->size() > 1) {
  std::uint64_t common = 0;
  for (const PlannedTable& table : plan)
    if (table.has_work_left()) common = std::max(common, table.needs.common_memory);
  memory_for_tables_ = options.memory - std::min(options.memory, common);
}

// Needs are estimates, so a table must fit with some to spare.
std::optional<Allotment> Sharing::allot(const Needs& needs, bool is_last) const {
  const int threads = one_at_a_time_ ? threads_ : threads_in_company(needs, threads_);
  const std::uint64_t wanted = (needs.memory - needs.common_memory) / 4 * 5;
  const std::uint64_t free = memory_for_tables_ - busy_.memory;
  if (busy_.threads != 0 && (busy_.threads + threads > threads_ || wanted > free)) return std::nullopt;
  const std::uint64_t fair = threads == threads_ || is_last ? free : memory_for_tables_ / threads_ * threads;
  return Allotment{threads, std::min(std::max(fair, wanted), free), needs.file + needs.scratch};
}

void Sharing::take(const Allotment& allotment) {
  busy_ = {busy_.threads + allotment.threads, busy_.memory + allotment.memory, busy_.disk + allotment.disk};
}

void Sharing::give_back(const Allotment& allotment) {
  busy_ = {busy_.threads - allotment.threads, busy_.memory - allotment.memory, busy_.disk - allotment.disk};
}

int threads_in_company(const Needs& needs, int most) {
  constexpr std::uint64_t entries_a_thread = 128 << 20;
  const std::uint64_t least = busy_threads(needs, std::min(most, 2));
  return static_cast<int>(std::clamp<std::uint64_t>(needs.entries / entries_a_thread, least, most));
}

}  // namespace ducktb
