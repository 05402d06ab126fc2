#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "probe/ranker.h"
#include "probe/table_memory.h"

namespace ducktb {

// One variant's tables in some places, under every metric, and their ranker. A table with other custom pieces is an
// error under the `main` metric. Under the others, which only add to an answer, it counts as missing.
struct TablesAtHand {
  TablesAtHand(const std::vector<std::filesystem::path>& places, const Variant& variant,
               const std::shared_ptr<TableMemory>& memory, Metric main)
      : dtm(places, variant, Metric::dtm, memory, if_other_pieces(main == Metric::dtm)),
        dtc(places, variant, Metric::dtc, memory, if_other_pieces(main == Metric::dtc)),
        dtz(places, variant, Metric::dtz, memory, if_other_pieces(main == Metric::dtz)),
        wdl(places, variant, Metric::wdl, memory, if_other_pieces(main == Metric::wdl)) {}
  TablesAtHand(const std::vector<std::filesystem::path>& places, const Variant& variant, std::size_t cache_bytes,
               Metric main = Metric::dtm)
      : TablesAtHand(places, variant, std::make_shared<TableMemory>(cache_bytes), main) {}

  const Variant& variant() const { return dtm.variant(); }
  const Tablebase& operator[](Metric metric) const {
    return metric == Metric::dtm ? dtm : metric == Metric::dtc ? dtc : metric == Metric::dtz ? dtz : wdl;
  }
  void look_again() const {
    for (const Tablebase* tables : {&dtm, &dtc, &dtz, &wdl}) tables->look_again();
  }
  void close_files() const {
    for (const Tablebase* tables : {&dtm, &dtc, &dtz, &wdl}) tables->close_files();
  }

  Tablebase dtm;
  Tablebase dtc;
  Tablebase dtz;
  Tablebase wdl;
  Ranker ranker{&dtm, &dtc, &dtz, &wdl};

 private:
  static constexpr Tablebase::IfOtherPieces if_other_pieces(bool main) {
    return main ? Tablebase::IfOtherPieces::bad : Tablebase::IfOtherPieces::missing;
  }
};

}  // namespace ducktb
