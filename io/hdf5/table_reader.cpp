#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/hdf5/stored_chunks.h"
#include "io/hdf5/table_grid.h"
#include "io/hdf5/table_header.h"
#include "io/table_file.h"

namespace ducktb {
namespace {

[[noreturn]] void reject_table(const std::filesystem::path& path, std::string_view fault) {
  throw BadTable(fmt::format("{} {}; remove it and build the table again", path.string(), fault));
}

[[noreturn]] void reject_damaged(const std::filesystem::path& path, std::string_view part) {
  reject_table(path, fmt::format("is damaged (bad {})", part));
}

// For a failed HDF5 call, given its errno: want of memory must not be blamed on the file.
void pass_on_lack_of_memory(int error_number) {
  if (error_number == ENOMEM) throw std::bad_alloc();
}

// HDF5 would give the same failure for all of these, and a file that we may not read is not a damaged one.
void require_readable_file(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) {
    const int error = errno;
    if (error == ENOENT || error == ENOTDIR) throw MissingTable(fmt::format("there is no table {}", path.string()));
    throw Error(fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(error)));
  }
  struct stat status {};
  ::fstat(descriptor, &status);
  ::close(descriptor);
  if (!S_ISREG(status.st_mode)) reject_table(path, "is not a file");
  if (status.st_size == 0) reject_table(path, "is empty");
}

hdf5::Handle open_table_file(const std::filesystem::path& path) {
  const hid_t id = H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::file_access().id());
  if (id < 0) {
    pass_on_lack_of_memory(errno);
    reject_table(path, H5Fis_hdf5(path.c_str()) > 0 ? "is damaged or cut short" : "is not an HDF5 file");
  }
  hdf5::Handle file(id, "file");
  const std::optional<std::uint64_t> version = read_format_version(file);
  if (!version) reject_table(path, "is an HDF5 file, but not a ducktb table");
  if (*version > format_version)
    throw BadTable(fmt::format("{} has format version {}, and this ducktb reads version {}; use a newer ducktb",
                               path.string(), *version, format_version));
  return file;
}

std::string describe_table(Rules rules, Metric metric, const Material& material) {
  return fmt::format("{} ({} rules, {})", material.name(), name_of(rules), name_of(metric));
}

}  // namespace

struct TableFile::State {
  State(std::filesystem::path table_path, hdf5::Handle open_file)
      : path(std::move(table_path)),
        file(std::move(open_file)),
        info(read_header(file)),
        layout(info.variant, info.material),
        shape(chunk_shape(info, layout)),
        chunk_checksums(hdf5::read_array(file, "chunk_checksums", layout.chunks())) {
    if (chunk_checksums.size() != layout.chunks() || table_checksum(chunk_checksums) != info.checksum)
      throw hdf5::Failure("chunk_checksums");
    for (int dataset = 0; dataset < shape.datasets(); ++dataset) {
      const char* name = dataset_names[dataset];
      datasets.emplace_back(H5Dopen2(file.id(), name, H5P_DEFAULT), name);
      if (hdf5::extents_of(datasets.back()) != grid_extents(layout)) throw hdf5::Failure(name);
    }
  }

  std::filesystem::path path;
  hdf5::Handle file;
  TableInfo info;
  Layout layout;
  ChunkShape shape;
  std::vector<std::uint64_t> chunk_checksums;
  std::vector<hdf5::Handle> datasets;
};

TableFile::TableFile(const std::filesystem::path& path) {
  require_readable_file(path);
  try {
    const hdf5::Lock lock;
    state_ = std::make_unique<State>(path, open_table_file(path));
  } catch (const hdf5::Failure& failure) {
    pass_on_lack_of_memory(failure.error_number);
    reject_damaged(path, failure.what());
  }
}

TableFile::~TableFile() = default;

const std::filesystem::path& TableFile::path() const { return state_->path; }
const TableInfo& TableFile::info() const { return state_->info; }
const Layout& TableFile::layout() const { return state_->layout; }

Chunk TableFile::read_chunk(Index chunk) const {
  if (chunk >= layout().chunks()) throw std::out_of_range("a chunk beyond the table's end was asked for");
  Chunk inflated(state_->shape);
  if (!read_stored_chunk(state_->datasets, layout(), chunk, state_->chunk_checksums[chunk], inflated))
    reject_damaged(path(), fmt::format("chunk {}", chunk));
  return inflated;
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
    throw BadTable(fmt::format("{0} was built with another {1}; use --piece {1}={2}, or another letter or folder",
                               path().string(), kind, held.variant.pieces[kind].betza()));
  }
}

}  // namespace ducktb
