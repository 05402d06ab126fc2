#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_set>

#include "probe/api/ducktb.h"
#include "probe/live_tables.h"
#include "probe/material_key.h"

// What ducktb_open gives.
struct ducktb_tables {  // NOLINT(readability-identifier-naming): the C header names it
  // A search often asks about material that has no table, and should not pay for a system call and an exception.
  struct Listing {
    const ducktb::Tablebase* base = nullptr;
    std::unordered_set<ducktb::MaterialKey> materials;
    int most_men = 0;
    bool operator==(const Listing&) const = default;
  };

  ducktb_tables(const std::vector<std::filesystem::path>& dirs, ducktb::Rules rules, ducktb::Metric metric,
                std::size_t cache_bytes);

  // These three give the tables as they are now, for a few system calls.
  const ducktb::TablesAtHand& at_hand() const { return live_.current(rules_); }
  const ducktb::Tablebase& now() const { return at_hand()[metric_]; }
  const Listing& list_again() const;

  // For a search: the last listing, whose tables are held against their files now and then.
  const Listing& recent() const;
  // True every few milliseconds.
  bool may_list_again() const;

 private:
  ducktb::LiveTables live_;
  ducktb::Rules rules_;
  ducktb::Metric metric_;
  mutable std::atomic<std::int64_t> next_look_ns_ = 0;
  mutable std::atomic<std::int64_t> next_listing_ns_ = 0;
  mutable std::atomic<const Listing*> listing_ = nullptr;
  mutable std::mutex mutex_;              // guards the rest
  mutable std::deque<Listing> listings_;  // searches read them with no lock, so none is freed
  mutable std::uint64_t listed_revision_ = 0;
};
