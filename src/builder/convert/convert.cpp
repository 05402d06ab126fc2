#include "builder/convert/convert.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.h"
#include "builder/convert/rewrite.h"
#include "builder/plan/plan.h"
#include "io/posix/descriptor.h"
#include "io/posix/file_lock.h"
#include "kernels/runs/chunk_merge.h"
#include "platform/parallel.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

constexpr std::uint64_t conversion_common_bytes = 32 * mebibyte;
constexpr std::uint64_t conversion_thread_bytes = 12 * mebibyte;
// With less, a merge would decode the same chunks over and over.
constexpr std::uint64_t least_conversion_cache = 20 * mebibyte;
// The 512 chunks of each of four promotions that neighbours in merge_order() read, up to six men.
constexpr std::uint64_t promotions_cache = 384 * mebibyte;

TableKind kind_written(const ConvertOptions& options) {
  return options.compression == Compression::packed ? TableKind::packed : TableKind::dense;
}

// Where the table would lie as a file of this kind.
std::filesystem::path converted_path(const TableFile& table, TableKind kind, const ConvertOptions& options) {
  std::filesystem::path named =
      table_path(options.to, options.variant.rules, options.metric, table.info().material, kind);
  if (!options.to.empty()) return named;
  std::filesystem::path beside = table.path();
  return kind == table.kind() ? beside : beside.replace_extension(named.extension());
}

// Only a copy of the table itself may be replaced or removed.
void require_no_other_table(const std::filesystem::path& path, const TableFile& table) {
  if (path == table.path() || !std::filesystem::exists(path)) return;
  const TableFile other(path);
  if (is_copy_of(other, table)) return;
  throw BadTable(fmt::format("{} has checksum {}, but {} has {}; run `ducktb verify` on both, and remove the wrong one",
                             path.string(), checksum_text(other.info().checksum), table.path().string(),
                             checksum_text(table.info().checksum)));
}

// A chunk of a packed table is dear, so all that a merge comes back to should stay. A dense one is cheap to read again.
std::uint64_t worth_caching(const TableFile& table) {
  if (table.kind() != TableKind::packed) return 0;
  const Layout& layout = table.layout();
  const std::uint64_t placement_chunks = layout.entries_per_placement() / layout.chunk_entries();
  return (layout.pawns() > 0 ? 8 : 2) * placement_chunks * chunk_shape(table.info(), layout).bytes();
}

// Without them, the proof would inflate a chunk once for each move of the king.
std::uint64_t reread_bytes(const TableFile& table) {
  const Layout& layout = table.layout();
  return pairs_that_merges_reread * layout.entries_per_pair() / layout.chunk_entries() *
         chunk_shape(table.info(), layout).bytes();
}

std::size_t conversion_cache_bytes(const Tablebase& tables, const Material& material, const ConvertOptions& options) {
  const std::uint64_t memory = options.memory != 0 ? options.memory : find_resources().default_budget();
  const std::uint64_t outside = conversion_common_bytes + conversion_thread_bytes * worker_count();
  const std::uint64_t room = std::max(least_conversion_cache, (memory - std::min(memory, outside)) / 4 * 3);
  return std::min(room, cache_to_rewrite(tables, material, kind_written(options)));
}

// A dense copy that has been made already is quicker to read than its packed source.
std::vector<std::filesystem::path> places_to_read(const TableFile& table, const ConvertOptions& options) {
  std::vector places = {table.path()};
  if (!options.to.empty() && kind_written(options) == TableKind::dense) places.push_back(options.to);
  places.insert(places.end(), options.places.begin(), options.places.end());
  return places;
}

void rewrite_table(const Tablebase& found, const Material& material, const std::filesystem::path& path,
                   const ConvertOptions& options) {
  const Tablebase tables(places_to_read(found.table(material), options), options.variant, options.metric,
                         conversion_cache_bytes(found, material, options));
  const ReportProgress reached = [&](double fraction) {
    if (options.stop != nullptr && *options.stop)
      throw Stopped(fmt::format("stopped while converting {}, which is as it was; run the same command to go on",
                                material.name()));
    if (options.on_progress) options.on_progress(material, fraction);
  };
  if (kind_written(options) == TableKind::packed) {
    write_packed(tables, tables.table(material), path, reached);
  } else {
    write_dense(tables, tables.table(material), path, options.compression, reached);
  }
}

// Packing merges the side that it leaves out, to prove that it comes back, and so reads the smaller tables. That is
// much quicker while they are dense.
Conversion convert_table(const Material& material, const ConvertOptions& options) {
  const Tablebase found(options.places, options.variant, options.metric, 0);
  const TableFile& table = found.table(material);
  const TableKind kind = kind_written(options);
  const std::filesystem::path path = converted_path(table, kind, options);
  const std::filesystem::path other =
      converted_path(table, kind == TableKind::packed ? TableKind::dense : TableKind::packed, options);
  for (const std::filesystem::path& taken : {path, other}) require_no_other_table(taken, table);

  Conversion result{table.info().material, table.path(), path};
  result.bytes_before = std::filesystem::file_size(table.path());
  result.rewritten = kind == TableKind::dense || table.kind() == TableKind::dense || path != table.path();
  if (result.rewritten) {
    rewrite_table(found, result.material, path, options);
  } else {
    for (Index chunk = 0; chunk < table.layout().chunks(); ++chunk) table.check_chunk(chunk);
  }
  result.bytes_after = std::filesystem::file_size(path);
  if (other != path) remove_file(other);
  for (const std::filesystem::path& table_file : {path, other}) remove_file(table_file.string() + ".partial");
  return result;
}

}  // namespace

bool is_copy_of(const TableFile& copy, const TableFile& table) {
  copy.require(table.info().variant, table.info().metric, table.info().material);
  return copy.info().checksum == table.info().checksum;
}

std::uint64_t cache_to_rewrite(const Tablebase& tables, const Material& material, TableKind written) {
  std::uint64_t wanted = worth_caching(tables.table(material));
  if (wanted > 0 || written == TableKind::packed)
    for (const Material& smaller : material.successors(tables.variant()))
      wanted += worth_caching(tables.table(smaller));
  if (written == TableKind::packed)
    wanted += reread_bytes(tables.table(material)) + (material.pawns() > 0 ? promotions_cache : 0);
  return wanted + (64 + 8 * worker_count()) * mebibyte;
}

int conversion_threads(int threads, std::uint64_t memory) {
  const Resources resources = find_resources();
  constexpr std::uint64_t least = conversion_common_bytes + least_conversion_cache + conversion_thread_bytes;
  if (memory != 0 && memory < least)
    throw InputError(fmt::format("converting needs more memory; use --memory {} or more", format_budget(least)));
  const std::uint64_t spare = std::max(memory != 0 ? memory : resources.default_budget(), least) - least;
  // Half of it stays for the cache.
  return static_cast<int>(
      std::min<std::uint64_t>(threads != 0 ? threads : resources.threads, 1 + spare / 2 / conversion_thread_bytes));
}

void convert_tables(std::vector<Material> materials, ConvertOptions options,
                    const std::function<void(const Conversion&)>& on_finish) {
  if (options.metric == Metric::wdl)
    throw InputError("results files have one form alone; convert takes tables of the metrics dtm, dtc and dtz");
  const bool packs = kind_written(options) == TableKind::packed;
  if (packs && !options.to.empty()) {
    BuildOptions game;
    game.variant = options.variant;
    for (const Material& needed : in_build_order(materials, game))
      if (std::ranges::count(materials, needed) == 0 &&
          !find_table(options.to, game.variant.rules, options.metric, needed))
        materials.push_back(needed);
  }
  // Smaller tables are read while they are dense. In another folder they come first, so that each file there answers.
  std::ranges::sort(materials, BuildOrder());
  if (packs && options.to.empty()) std::ranges::reverse(materials);

  // The lock has the dense file's name, as a build's has. A missing table is reported before any is changed.
  std::vector<std::filesystem::path> locked;
  for (const Material& material : materials) {
    const Tablebase found(options.places, options.variant, options.metric, 0);
    locked.push_back(converted_path(found.table(material), TableKind::dense, options));
  }
  for (std::size_t at = 0; at < materials.size(); ++at) {
    if (!options.to.empty()) make_folder(locked[at].parent_path());
    const std::unique_ptr<FileLock> lock = FileLock::try_take(locked[at]);
    if (!lock)
      throw Error(
          fmt::format("another process is writing {}; run this command again when it has ended", materials[at].name()));
    const Conversion done = convert_table(materials[at], options);
    if (options.to.empty()) std::ranges::replace(options.places, done.source, done.file);
    on_finish(done);
  }
}

}  // namespace ducktb
