#pragma once

#include <filesystem>
#include <vector>

#include "probe/ranker.h"

namespace ducktb {

// One variant's tables in some folders, under every metric, and their ranker.
struct TablesAtHand {
  // Most of the cache goes to the `main` metric.
  TablesAtHand(const std::vector<std::filesystem::path>& dirs, const Variant& variant, std::size_t cache_bytes,
               Metric main = Metric::dtm)
      : dtm(dirs, variant, Metric::dtm, share(cache_bytes, main == Metric::dtm)),
        dtc(dirs, variant, Metric::dtc, share(cache_bytes, main == Metric::dtc)),
        dtz(dirs, variant, Metric::dtz, share(cache_bytes, main == Metric::dtz)),
        wdl(dirs, variant, Metric::wdl, share(cache_bytes, main == Metric::wdl)) {}

  const Variant& variant() const { return dtm.variant(); }
  const Tablebase& operator[](Metric metric) const {
    return metric == Metric::dtm ? dtm : metric == Metric::dtc ? dtc : metric == Metric::dtz ? dtz : wdl;
  }

  Tablebase dtm;
  Tablebase dtc;
  Tablebase dtz;
  Tablebase wdl;
  Ranker ranker{&dtm, &dtc, &dtz, &wdl};

 private:
  static constexpr std::size_t share(std::size_t cache_bytes, bool main) { return cache_bytes / 8 * (main ? 5 : 1); }
};

}  // namespace ducktb
