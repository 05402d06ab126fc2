#include "io/hdf5/stored_chunks.h"

#include <algorithm>

#include "io/hdf5/table_grid.h"
#include "table/value_runs.h"

namespace ducktb {
namespace {

herr_t read_raw_chunk(hid_t dataset, const GridPoint& origin, Bytes& stream) {
  std::uint32_t skipped_filters = 0;
#if H5_VERS_MAJOR >= 2
  std::size_t room = stream.size();
  return H5Dread_chunk2(dataset, H5P_DEFAULT, origin.data(), &skipped_filters, stream.data(), &room);
#else
  return H5Dread_chunk(dataset, H5P_DEFAULT, origin.data(), &skipped_filters, stream.data());
#endif
}

bool read_streams(std::span<const hdf5::Handle> datasets, const GridPoint& origin, std::size_t most_bytes,
                  DeflatedChunk& packed) {
  const hdf5::Lock lock;
  for (std::size_t dataset = 0; dataset < datasets.size(); ++dataset) {
    const hid_t id = datasets[dataset].id();
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(id, origin.data(), &size) < 0 || size == 0 || size > most_bytes) return false;
    packed.streams[dataset].resize(size);
    if (read_raw_chunk(id, origin, packed.streams[dataset]) < 0) return false;
  }
  return true;
}

}  // namespace

bool read_stored_chunk(std::span<const hdf5::Handle> datasets, const Layout& layout, Index chunk,
                       std::uint64_t checksum, Chunk& inflated) {
  DeflatedChunk packed{checksum, {}};
  if (read_streams(datasets, chunk_origin(layout, chunk), 2 * inflated.shape().bytes() + 1024, packed))
    return inflate_chunk(packed, inflated);
  // Want of memory must not be blamed on the file.
  if (errno == ENOMEM) throw std::bad_alloc();
  return false;
}

bool read_repacked_chunk(std::span<const hdf5::Handle> datasets, const Layout& layout, Index chunk,
                         std::uint64_t checksum, Chunk& inflated) {
  const GridPoint origin = chunk_origin(layout, chunk);
  const hdf5::Extents whole = grid_extents(layout);
  hdf5::Extents box = grid_chunk_extents(layout);
  std::size_t stored = 1;  // the rest is padding
  for (std::size_t axis = 0; axis < box.size(); ++axis)
    stored *= box[axis] = std::min(box[axis], whole[axis] - origin[axis]);

  const std::size_t entries = inflated.shape().entries;
  for (std::size_t dataset = 0; dataset < datasets.size(); ++dataset) {
    std::vector<std::uint16_t> numbers(entries);
    hdf5::read_box(datasets[dataset], origin.data(), box, H5T_NATIVE_UINT16, numbers.data(), dataset_names[dataset]);
    if (dataset == square_dataset) std::ranges::fill(std::span(numbers).subspan(stored), numbers[stored - 1]);
    store_scores(numbers.data(), entries, inflated.bytes(static_cast<Dataset>(dataset)));
  }
  return inflated.checksum() == checksum;
}

}  // namespace ducktb
