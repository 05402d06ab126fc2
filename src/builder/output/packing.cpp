#include "builder/output/packing.h"

#include <fmt/format.h>

#include <algorithm>

#include "builder/convert/convert.h"
#include "builder/convert/rewrite.h"
#include "builder/pace.h"
#include "io/packed/writing/training.h"
#include "io/posix/descriptor.h"
#include "io/posix/shared_folder.h"
#include "platform/parallel.h"

namespace ducktb {
namespace {

std::filesystem::path file_of_kind(TableKind kind, const Material& material, const BuildOptions& options) {
  return table_path(options.dir, options.variant.rules, options.metric, material, kind);
}

// An earlier run may have left it. The dense file is about to go, so all of this one is checked.
bool is_sound_copy(const std::filesystem::path& packed, const TableFile& dense) try {
  const TableFile copy(packed);
  if (!is_copy_of(copy, dense)) return false;
  parallel_for(copy.layout().chunks(), [&](std::size_t chunk) { copy.check_chunk(chunk); });
  return true;
} catch (const MissingTable&) {
  return false;
} catch (const BadTable&) {
  return false;
}

}  // namespace

bool packs_straight(const Material& material, const BuildOptions& options) {
  return leaves_packed(options) && options.kernel == Kernel::rows && material.pawns() == 0 &&
         packed::trains_on_few_cells(Layout(options.variant, material));
}

bool has_dense_file(const Material& material, const BuildOptions& options) {
  return std::filesystem::exists(file_of_kind(TableKind::dense, material, options));
}

bool reads_packed(const Material& material, const BuildOptions& options) {
  return options.metric != Metric::wdl &&
         std::ranges::any_of(material.successors(options.variant), [&](const Material& smaller) {
           return !has_dense_file(smaller, options) && is_listed(file_of_kind(TableKind::packed, smaller, options));
         });
}

std::uint64_t pack_beside_dense(const Material& material, const BuildOptions& options, std::uint64_t memory,
                                bool heeds_deadline) {
  const std::filesystem::path packed = file_of_kind(TableKind::packed, material, options);
  const std::uint64_t most_cache =
      cache_to_rewrite(Tablebase({options.dir}, options.variant, options.metric, 0), material, TableKind::packed);
  const Tablebase tables({options.dir}, options.variant, options.metric, std::min(memory / 3, most_cache));
  const TableFile& table = tables.table(material);
  const PhaseShares shares(material, options);
  if (table.kind() == TableKind::dense && !is_sound_copy(packed, table))
    write_packed(tables, table, packed, [&](double part) {
      if (options.is_signalled() || (heeds_deadline && options.is_past_deadline()))
        throw Stopped(fmt::format(
            "stopped while packing {}; its dense file is kept, and the same command goes on from it", material.name()));
      const double fraction = shares.fraction_at(Phase::writing, part);
      options.observer->on_progress(material,
                                    {Phase::writing, 0, static_cast<std::uint64_t>(part * 100), 100, 0, fraction});
    });
  return std::filesystem::file_size(packed);
}

void remove_dense_copy(const Material& material, const BuildOptions& options) {
  if (std::filesystem::exists(file_of_kind(TableKind::packed, material, options)))
    remove_file(file_of_kind(TableKind::dense, material, options));
}

}  // namespace ducktb
