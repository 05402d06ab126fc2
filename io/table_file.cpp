#include "io/table_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "io/compact_file.h"
#include "io/hdf5/dense_file.h"
#include "io/packed/packed_file.h"
#include "io/results/results_file.h"
#include "io/table_reader.h"

namespace ducktb {
namespace {

// By the first bytes, since a file may have any name. One that we may not read is not a damaged one.
TableKind kind_of_file(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) {
    const int error = errno;
    if (error == ENOENT || error == ENOTDIR) throw MissingTable(fmt::format("there is no table {}", path.string()));
    throw Error(fmt::format("cannot read {}: {}{}", path.string(), std::generic_category().message(error),
                            error == EMFILE ? "; raise the limit on open files (ulimit -n)" : ""));
  }
  struct stat status {};
  ::fstat(descriptor, &status);
  std::string first(magic_of(TableKind::results).size(), '\0');
  if (::pread(descriptor, first.data(), first.size(), 0) < 0) first.clear();
  ::close(descriptor);
  if (!S_ISREG(status.st_mode)) reject_table(path, "is not a file");
  if (status.st_size == 0) reject_table(path, "is empty");
  for (const TableKind kind : {TableKind::packed, TableKind::results})
    if (first == magic_of(kind)) return kind;
  if (path.extension() == ".wdl" || path.extension() == ".dtp")
    if (!first.starts_with("\x89HDF")) reject_table(path, "is not a ducktb table");
  return TableKind::dense;
}

std::unique_ptr<const TableReader> open_reader(const std::filesystem::path& path, TableKind kind,
                                               std::shared_ptr<OpenFiles> open_files) {
  if (kind == TableKind::packed) return std::make_unique<PackedFile>(path);
  if (kind == TableKind::results) return std::make_unique<ResultsFile>(path);
  if constexpr (reads_dense_tables) return open_dense_file(path, std::move(open_files));
  throw BadTable(
      fmt::format("{} is no packed or results file, and this libducktb was built without HDF5", path.string()));
}

std::string describe_table(Rules rules, Metric metric, const Material& material) {
  return fmt::format("{} ({} rules, {})", material.name(), name_of(rules), name_of(metric));
}

}  // namespace

void reject_table(const std::filesystem::path& path, std::string_view fault) {
  throw BadTable(fmt::format("{} {}; remove it and build the table again", path.string(), fault));
}

void reject_damaged(const std::filesystem::path& path, std::string_view part) {
  reject_table(path, fmt::format("is damaged (bad {})", part));
}

void reject_newer(const std::filesystem::path& path, std::uint64_t version, int known_version) {
  throw BadTable(fmt::format("{} has format version {}, and this ducktb reads version {}; use a newer ducktb",
                             path.string(), version, known_version));
}

std::string checksum_text(std::uint64_t checksum) { return fmt::format("{:016x}", checksum); }

ChunkShape chunk_shape(const TableInfo& info, const Layout& layout) {
  return {layout.chunk_entries(), info.score_bytes, info.variant.has_duck()};
}

TableFile::TableFile(const std::filesystem::path& path, std::shared_ptr<OpenFiles> open_files)
    : path_(path), kind_(kind_of_file(path)), reader_(open_reader(path, kind_, std::move(open_files))) {}

TableFile::~TableFile() = default;

const TableInfo& TableFile::info() const { return reader_->info(); }
const Layout& TableFile::layout() const { return reader_->layout(); }

Chunk TableFile::read_chunk(Index chunk) const {
  if (chunk >= layout().chunks()) throw std::out_of_range("a chunk beyond the table's end was asked for");
  return reader_->read_chunk(chunk);
}

void TableFile::check_chunk(Index chunk) const {
  if (chunk >= layout().chunks()) throw std::out_of_range("a chunk beyond the table's end was asked for");
  reader_->check_chunk(chunk);
}

void TableFile::require(const Variant& variant, Metric metric, const Material& material) const {
  const TableInfo& held = info();
  const Material wanted = material.canonical();
  if (held.material != wanted || held.variant.rules != variant.rules || held.metric != metric)
    throw BadTable(fmt::format("{} holds {}, not {}; give it its own name back, or remove it and build the table again",
                               path().string(), describe_table(held.variant.rules, held.metric, held.material),
                               describe_table(variant.rules, metric, wanted)));
  for (const char kind : wanted.side(white) + wanted.side(black)) {
    if (is_builtin(kind) || (variant.pieces.has(kind) && same_moves(variant.pieces[kind], held.variant.pieces[kind])))
      continue;
    throw OtherPieces(fmt::format("{0} was built with another {1}; use --piece {1}={2}, or another letter or folder",
                                  path().string(), kind, held.variant.pieces[kind].betza()));
  }
}

}  // namespace ducktb
