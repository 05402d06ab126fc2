#include "probe/api/handle.h"

#include <algorithm>
#include <ctime>
#include <utility>

namespace {

constexpr std::int64_t least_period_ns = 10'000'000;

// True for one caller in each period. The coarse clock takes no system call.
bool is_due(std::atomic<std::int64_t>& next_ns, std::int64_t period_ns) {
  timespec time{};
  ::clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  const std::int64_t now = time.tv_sec * 1'000'000'000 + time.tv_nsec;
  std::int64_t due = next_ns.load(std::memory_order_relaxed);
  return now >= due && next_ns.compare_exchange_strong(due, now + period_ns);
}

}  // namespace

ducktb_tables::ducktb_tables(const std::vector<std::filesystem::path>& dirs, ducktb::Rules rules, ducktb::Metric metric,
                             std::size_t cache_bytes)
    : live_(dirs, {}, cache_bytes, metric), rules_(rules), metric_(metric) {
  list_again();
}

const ducktb_tables::Listing& ducktb_tables::list_again() const {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t revision_before = live_.revision(rules_);
  const ducktb::Tablebase& tables = now();
  if (!listings_.empty() && live_.revision(rules_) == listed_revision_) return listings_.back();

  Listing listing{&tables, {}, 0};
  for (const ducktb::Material& material : listing.base->materials()) {
    listing.materials.insert({key_of(material), key_of(material.swapped())});
    listing.most_men = std::max(listing.most_men, material.men());
  }
  if (listings_.empty() || listings_.back() != listing) listing_ = &listings_.emplace_back(std::move(listing));
  listed_revision_ = revision_before;
  return listings_.back();
}

const ducktb_tables::Listing& ducktb_tables::recent() const {
  const Listing& listing = *listing_.load(std::memory_order_acquire);
  // Each table that is used then costs a system call, so many tables are looked at less often.
  constexpr std::int64_t ns_for_a_material = 500'000;
  if (is_due(next_look_ns_, std::max(least_period_ns, ns_for_a_material * std::ssize(listing.materials))))
    listing.base->look_again();
  return listing;
}

bool ducktb_tables::may_list_again() const { return is_due(next_listing_ns_, least_period_ns); }
