#include "builder/set_up/smaller_tables.h"

#include "io/posix/shared_folder.h"

namespace ducktb {

std::map<std::string, std::uint64_t> SmallerTables::checksums_for(const Material& material) const {
  const Rules rules = tables_.variant().rules;
  await_name(dir_);
  await_name(dir_ / name_of(rules));
  std::map<std::string, std::uint64_t> checksums;
  for (const Material& smaller : material.successors(tables_.variant())) {
    await_table(dir_, rules, tables_.metric(), smaller);
    const TableInfo& info = tables_.after_conversion(smaller).table(smaller).info();
    const std::string suffix = info.metric == tables_.metric() ? "" : '.' + std::string(name_of(info.metric));
    checksums[smaller.name() + suffix] = info.checksum;
  }
  return checksums;
}

Chunk SmallerTables::read_chunk(const Layout& layout, Index number) const {
  const Tablebase& holder = tables_.after_conversion(layout.material());
  return holder.read_chunk(holder.table(layout.material()), number);
}

}  // namespace ducktb
