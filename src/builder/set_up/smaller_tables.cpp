#include "builder/set_up/smaller_tables.h"

#include "io/posix/shared_folder.h"

namespace ducktb {

SmallerTables::SmallerTables(const BuildOptions& options, std::size_t cache_bytes)
    : options_(options),
      memory_(std::make_shared<TableMemory>(cache_bytes)),
      own_({options.dir}, options.variant, options.metric, memory_, Tablebase::IfOtherPieces::bad) {
  if (options.metric == Metric::dtz)
    results_.emplace(std::vector{options.dir}, options.variant, Metric::wdl, memory_, Tablebase::IfOtherPieces::bad);
}

const Tablebase& SmallerTables::holder(const Material& material) const {
  return results_ && !own_.has(material) && results_->has(material) ? *results_ : own_;
}

std::map<std::string, std::uint64_t> SmallerTables::checksums_for(const Material& material) const {
  const Rules rules = options_.variant.rules;
  await_name(options_.dir);
  await_name(options_.dir / name_of(rules));
  std::map<std::string, std::uint64_t> checksums;
  for (const Material& smaller : material.successors(options_.variant)) {
    for (const TableKind kind : {TableKind::dense, TableKind::packed})
      if (await_name(table_path(options_.dir, rules, options_.metric, smaller, kind))) break;
    const Tablebase& tables = holder(smaller);
    checksums[smaller.name() + (&tables == &own_ ? "" : ".wdl")] = tables.table(smaller).info().checksum;
  }
  return checksums;
}

Entry SmallerTables::stored_entry(const Position& position) const {
  return (results_ ? holder(Material::of(position)) : own_).stored_entry(position);
}

Chunk SmallerTables::read_chunk(const Layout& layout, Index number) const {
  const Tablebase& tables = holder(layout.material());
  return tables.read_chunk(tables.table(layout.material()), number);
}

}  // namespace ducktb
