#pragma once

#include <map>
#include <string>
#include <utility>

#include "io/results/results_writer.h"
#include "tables.h"

namespace ducktb::testing {

// Writes the results of a dense dtz table. `sources` are those of TableInfo, and name results files.
inline std::uint64_t write_results(const TableFile& dtz, const std::filesystem::path& path,
                                   std::map<std::string, std::uint64_t> sources = {}) {
  TableInfo info = dtz.info();
  info.sources = std::move(sources);
  ResultsWriter writer(path, info);
  for (Index chunk = 0; chunk < dtz.layout().chunks(); ++chunk) {
    const auto [checksum, bytes] = encode_results(info.variant, dtz.layout(), chunk, dtz.read_chunk(chunk));
    writer.append(checksum, bytes);
  }
  return writer.commit();
}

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
