#pragma once

#include <filesystem>

#include "probe/tablebase.h"

namespace ducktb::web {

// The tables of one rule set in one folder, under every metric.
struct TableSet {
  TableSet(const std::filesystem::path& folder, const Variant& variant, std::size_t cache_bytes)
      : dtm({folder}, variant, Metric::dtm, cache_bytes / 3 * 2),
        dtc({folder}, variant, Metric::dtc, cache_bytes / 6),
        dtz({folder}, variant, Metric::dtz, cache_bytes / 6) {}

  const Variant& variant() const { return dtm.variant(); }

  Tablebase dtm;
  Tablebase dtc;
  Tablebase dtz;
};

}  // namespace ducktb::web
