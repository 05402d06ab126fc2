#include "io/hdf5/dense_file.h"

#include <fmt/format.h>

#include <atomic>
#include <utility>

#include "io/hdf5/stored_chunks.h"
#include "io/hdf5/table_grid.h"
#include "io/hdf5/table_header.h"

namespace ducktb {
namespace {

// A longer list of checksums is not held against the table's at opening, which would take too long. A chunk is still
// held against its own.
constexpr Index most_checksums_at_opening = Index{1} << 17;

// A failed HDF5 call is blamed on the file, unless the process lacked something.
[[noreturn]] void report_hdf5_failure(const std::filesystem::path& path, int error_number, std::string_view fault) {
  if (error_number == ENOMEM) throw std::bad_alloc();
  if (error_number == EMFILE || error_number == ENFILE)
    throw Error(fmt::format("cannot read {}: too many open files; raise the limit (ulimit -n)", path.string()));
  reject_table(path, fault);
}

hdf5::Handle open_table_file(const std::filesystem::path& path) {
  const hid_t id = H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::reading_access().id());
  if (id < 0) {
    const int error_number = errno;
    const bool is_hdf5 = H5Fis_hdf5(path.c_str()) > 0;
    report_hdf5_failure(path, error_number, is_hdf5 ? "is damaged or cut short" : "is not an HDF5 file");
  }
  hdf5::Handle file(id, "file");
  const std::optional<std::uint64_t> version = read_format_version(file);
  if (!version) reject_table(path, "is an HDF5 file, but not a ducktb table");
  if (*version > format_version) reject_newer(path, *version, format_version);
  return file;
}

// All that is given up when the file closes.
struct DenseDatasets {
  DenseDatasets(hdf5::Handle open_file, const Layout& layout, const ChunkShape& shape)
      : file(std::move(open_file)), checksums(H5Dopen2(file.id(), "chunk_checksums", H5P_DEFAULT), "chunk_checksums") {
    if (hdf5::extents_of(checksums) != hdf5::Extents{layout.chunks()}) throw hdf5::Failure("chunk_checksums");
    for (int dataset = 0; dataset < shape.datasets(); ++dataset) {
      const char* name = dataset_names[dataset];
      values.emplace_back(H5Dopen2(file.id(), name, H5P_DEFAULT), name);
      if (hdf5::extents_of(values.back()) != grid_extents(layout)) throw hdf5::Failure(name);
    }
  }

  std::vector<std::uint64_t> read_checksums(Index first, Index count) const {
    std::vector<std::uint64_t> numbers(count);
    const hsize_t origin = first;
    hdf5::read_box(checksums, &origin, {count}, H5T_NATIVE_UINT64, numbers.data(), "chunk_checksums");
    return numbers;
  }

  hdf5::Handle file;
  hdf5::Handle checksums;
  std::vector<hdf5::Handle> values;
  Index first_recent = 0;
  std::vector<std::uint64_t> recent;  // a run of the checksums
};

class DenseFile final : public TableReader {
 public:
  DenseFile(std::filesystem::path path, hdf5::Handle file, std::shared_ptr<OpenFiles> open_files)
      : path_(std::move(path)),
        info_(read_header(file)),
        layout_(info_.variant, info_.material),
        open_files_(std::move(open_files)) {
    const auto open = std::make_shared<DenseDatasets>(std::move(file), layout_, chunk_shape(info_, layout_));
    if (layout_.chunks() <= most_checksums_at_opening &&
        table_checksum(open->read_checksums(0, layout_.chunks())) != info_.checksum)
      throw hdf5::Failure("chunk_checksums");
    open_ = open;
    open_files_->keep(open);
  }
  DenseFile(const DenseFile&) = delete;
  DenseFile& operator=(const DenseFile&) = delete;
  ~DenseFile() override { close(); }

  const TableInfo& info() const override { return info_; }
  const Layout& layout() const override { return layout_; }
  std::size_t open_bytes() const override { return sizeof *this; }

  void close() const override {
    const hdf5::Lock lock;
    open_files_->drop(open_.lock());
    open_.reset();
  }

  Chunk read_chunk(Index chunk) const override {
    try {
      const auto [open, checksum] = open_for(chunk);
      Chunk entries(chunk_shape(info_, layout_));
      if (!repacked_ && read_stored_chunk(open->values, layout_, chunk, checksum, entries)) return entries;
      if (!repacked_) require_filters(*open);
      if (!read_repacked_chunk(open->values, layout_, chunk, checksum, entries))
        reject_damaged(path_, fmt::format("chunk {}", chunk));
      repacked_ = true;
      return entries;
    } catch (const hdf5::Failure& failure) {
      report_hdf5_failure(path_, failure.error_number, fmt::format("is damaged (bad chunk {})", chunk));
    }
  }

 private:
  // The datasets, and this chunk's checksum.
  std::pair<std::shared_ptr<const DenseDatasets>, std::uint64_t> open_for(Index chunk) const {
    constexpr Index run = 1024;
    const hdf5::Lock lock;
    std::shared_ptr<DenseDatasets> open = open_.lock();
    if (!open) open_ = open = reopen();
    open_files_->keep(open);
    if (const Index first = chunk / run * run; open->recent.empty() || open->first_recent != first) {
      open->recent = open->read_checksums(first, std::min(run, layout_.chunks() - first));
      open->first_recent = first;
    }
    return {open, open->recent[chunk % run]};
  }

  std::shared_ptr<DenseDatasets> reopen() const {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path_, ignored)) {
      hdf5::Handle file = open_table_file(path_);
      if (hdf5::read_text(file, "checksum") == checksum_text(info_.checksum))
        return std::make_shared<DenseDatasets>(std::move(file), layout_, chunk_shape(info_, layout_));
    }
    throw Error(fmt::format("{} was replaced or removed while it was in use; try again", path_.string()));
  }

  void require_filters(const DenseDatasets& open) const {
    for (const hdf5::Handle& dataset : open.values)
      if (const std::optional<int> filter = hdf5::lacking_filter(dataset))
        throw BadTable(
            fmt::format("{} needs HDF5's filter {}; name its plugin's folder in HDF5_PLUGIN_PATH, or remove "
                        "it and build the table again",
                        path_.string(), *filter));
  }

  std::filesystem::path path_;
  TableInfo info_;
  Layout layout_;
  std::shared_ptr<OpenFiles> open_files_;
  mutable std::weak_ptr<DenseDatasets> open_;  // under HDF5's lock
  mutable std::atomic<bool> repacked_ = false;
};

}  // namespace

std::unique_ptr<const TableReader> open_dense_file(const std::filesystem::path& path,
                                                   std::shared_ptr<OpenFiles> open_files) {
  if (!open_files) open_files = std::make_shared<OpenFiles>(0);
  try {
    const hdf5::Lock lock;
    return std::make_unique<DenseFile>(path, open_table_file(path), std::move(open_files));
  } catch (const hdf5::Failure& failure) {
    report_hdf5_failure(path, failure.error_number, fmt::format("is damaged (bad {})", failure.what()));
  }
}

}  // namespace ducktb
