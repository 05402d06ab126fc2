#include "analysis/verify/sources.h"

#include <fmt/format.h>

namespace ducktb {

std::vector<std::string> source_problems(const std::vector<std::filesystem::path>& places, const Variant& variant,
                                         const TableInfo& info) {
  std::vector<std::string> problems;
  for (const Material& source : info.material.successors(variant)) {
    Metric metric = info.metric;
    auto recorded = info.sources.find(source.name());
    if (recorded == info.sources.end() && counts_fifty_moves(metric)) {
      metric = metric == Metric::dtz ? Metric::wdl : Metric::dtz;
      recorded = info.sources.find(fmt::format("{}.{}", source.name(), name_of(metric)));
    }
    if (recorded == info.sources.end()) {
      problems.push_back(fmt::format("it records no checksum for {}, which it rests on", source.name()));
      continue;
    }
    // Beside the table, a source that differs would be refused, with less said about it.
    const Tablebase alone(places, variant, metric, 0);
    if (!alone.has(source)) continue;
    const TableFile& file = alone.table(source);
    if (file.info().checksum == recorded->second) continue;
    problems.push_back(fmt::format("it was built from a {} with the checksum {}, but {} has {}", source.name(),
                                   checksum_text(recorded->second), file.path().string(),
                                   checksum_text(file.info().checksum)));
  }
  return problems;
}

}  // namespace ducktb
