#include "io/hdf5/stored_chunks.h"

#include "io/hdf5/table_grid.h"

namespace ducktb {
namespace {

bool read_streams(std::span<const hdf5::Handle> datasets, const GridPoint& origin, std::size_t most_bytes,
                  DeflatedChunk& packed) {
  const hdf5::Lock lock;
  for (std::size_t dataset = 0; dataset < datasets.size(); ++dataset) {
    const hid_t id = datasets[dataset].id();
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(id, origin.data(), &size) < 0 || size == 0 || size > most_bytes) return false;
    packed.streams[dataset].resize(size);
    std::uint32_t skipped_filters = 0;
    if (H5Dread_chunk(id, H5P_DEFAULT, origin.data(), &skipped_filters, packed.streams[dataset].data()) < 0)
      return false;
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

}  // namespace ducktb
