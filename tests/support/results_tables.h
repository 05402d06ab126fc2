#pragma once

#include "io/results/results_writer.h"
#include "tables.h"

namespace ducktb::testing {

// Writes the results files of all standard material to three men, and no others.
inline void write_three_men_results(const std::filesystem::path& dir, Rules rules) {
  const std::filesystem::path shared = shared_tables({"KPvK"}, variant_of(rules), Metric::dtz);
  std::filesystem::create_directories(dir / name_of(rules));
  for (const Material& material : standard_materials(3)) {
    write_results(TableFile(table_path(shared, rules, Metric::dtz, material)),
                  table_path(dir, rules, Metric::wdl, material, TableKind::results));
  }
}

}  // namespace ducktb::testing
