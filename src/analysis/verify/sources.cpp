#include "analysis/verify/sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "probe/table_memory.h"

namespace ducktb {
namespace {

Metric stand_in_for(Metric metric) { return metric == Metric::dtz ? Metric::wdl : Metric::dtz; }

}  // namespace

Successors::Successors(const std::vector<std::filesystem::path>& places, const Variant& variant, Metric metric,
                       std::size_t cache_bytes)
    : memory_(std::make_shared<TableMemory>(cache_bytes)),
      tables_(places, variant, metric, memory_, Tablebase::IfOtherPieces::bad) {
  if (!counts_fifty_moves(metric)) return;
  stand_ins_.emplace(places, variant, stand_in_for(metric), memory_, Tablebase::IfOtherPieces::bad);
  for (const Material& material : stand_ins_->materials())
    if (!tables_.has(material)) only_as_stand_ins_.insert(only_as_stand_ins_.end(), {material, material.swapped()});
  std::ranges::sort(only_as_stand_ins_);
}

const Tablebase& Successors::holder_of(const Material& material) const {
  return stand_ins_ && std::ranges::binary_search(only_as_stand_ins_, material) ? *stand_ins_ : tables_;
}

Entry Successors::stored_entry(const Position& position) const {
  return (only_as_stand_ins_.empty() ? tables_ : holder_of(Material::of(position))).stored_entry(position);
}

std::vector<std::string> source_problems(const std::vector<std::filesystem::path>& places, const Variant& variant,
                                         const TableInfo& info) {
  std::vector<std::string> problems;
  for (const Material& source : info.material.successors(variant)) {
    Metric metric = info.metric;
    auto recorded = info.sources.find(source.name());
    if (recorded == info.sources.end() && counts_fifty_moves(metric)) {
      metric = stand_in_for(metric);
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
