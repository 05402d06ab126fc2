// Builds small tables with the reference kernel alone. It is compiled only while src/build has no row solver.
#include "build/reference_solver.h"
#include "build/table_builder.h"

namespace ducktb {

Needs estimate_needs(const Material& material, const BuildOptions& options) {
  const Layout layout(options.variant, material);
  const std::uint64_t memory = (32 << 20) + 24 * layout.size();
  return {layout.entries(), memory, memory, layout.entries(), 0};
}

BuildResult build_table(const Material& material, const BuildOptions& options) {
  const Layout layout(options.variant, material);
  const Tablebase successors({options.dir}, options.variant, options.metric);
  const Values values = solve_by_reference(layout, successors, [](int, std::uint64_t) {});
  Census census;
  for (Index first = 0; first < layout.size(); first += layout.chunk_entries())
    census.add(layout, first, values, first, layout.chunk_entries());
  TableInfo info{options.variant, options.metric, material, 1, census.finish(layout, options.variant.rules), {}, 0};
  for (const SideStatistics& side : info.statistics)
    if (std::max(side.longest_win, side.longest_loss) > code::max_plies_in_a_byte) info.score_bytes = 2;
  for (const Material& successor : material.successors(options.variant))
    info.sources[successor.name()] = successors.table(successor).info().checksum;
  const std::filesystem::path path = table_path(options.dir, options.variant.rules, options.metric, material);
  TableWriter writer(path, info);
  for (Index first = 0; first < layout.size(); first += layout.chunk_entries())
    writer.append(pack(Chunk(chunk_shape(info, layout), values, first), options.compression));
  writer.commit();
  return {material, true, info.statistics, layout.entries(), std::filesystem::file_size(path), 0, {}};
}

}  // namespace ducktb
