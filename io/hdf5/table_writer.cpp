#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "io/hdf5/output_driver.h"
#include "io/hdf5/stored_chunks.h"
#include "io/hdf5/table_grid.h"
#include "io/hdf5/table_header.h"
#include "io/posix/atomic_file.h"
#include "io/table_writer.h"

namespace ducktb {
namespace {

hdf5::Handle create_table_file(const std::filesystem::path& path, hdf5::Output& output) {
  const hdf5::Handle creation = hdf5::creation_list(H5P_FILE_CREATE);
  // Keeps every attribute in the root's own header, where HDF5 checks it before parsing it.
  hdf5::check(H5Pset_attr_phase_change(creation.id(), 64, 64), "attributes");
  return {H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation.id(), output.file_access().id()), "creating"};
}

hdf5::Handle create_dataset(const hdf5::Handle& file, const char* name, const Layout& layout, int number_bytes) {
  const hdf5::Extents extents = grid_extents(layout);
  const int rank = static_cast<int>(extents.size());
  const hdf5::Handle space(H5Screate_simple(rank, extents.data(), grid_limits(layout).data()), name);
  const hdf5::Handle creation = hdf5::creation_list(H5P_DATASET_CREATE);
  hdf5::check(H5Pset_chunk(creation.id(), rank, grid_chunk_extents(layout).data()), name);
  // The filters only tell readers what to undo: chunks arrive compressed.
  if (number_bytes == 2) hdf5::check(H5Pset_shuffle(creation.id()), name);
  hdf5::check(H5Pset_deflate(creation.id(), 1), name);
  const hid_t type = number_bytes == 2 ? H5T_STD_U16LE : H5T_STD_U8LE;
  return {H5Dcreate2(file.id(), name, type, space.id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT), name};
}

}  // namespace

struct TableWriter::State {
  State(const std::filesystem::path& path, const TableInfo& table, Remains remains)
      : info(table), layout(table.variant, table.material), output(path, remains), driver(output.temporary()) {}

  template <class Action>
  void with_hdf5(Action action) const {
    try {
      const hdf5::Lock lock;
      action();
    } catch (const hdf5::Failure& failure) {
      driver.pass_on_failure();
      if (failure.error_number != 0) throw_file_error("write", output.path(), failure.error_number);
      throw Error(fmt::format("cannot write {}: HDF5 failed at {}", output.path().string(), failure.what()));
    }
    driver.pass_on_failure();
  }

  TableInfo info;
  Layout layout;
  AtomicFile output;
  hdf5::Output driver;
  hdf5::Handle file;
  std::vector<hdf5::Handle> datasets;
  std::vector<std::uint64_t> chunk_checksums;
  std::atomic<Index> unwritten = 0;  // of those that place() took
  Bytes stand_in;                    // what HDF5 is given for a stream
};

TableWriter::TableWriter(const std::filesystem::path& path, const TableInfo& info, Remains remains)
    : state_(std::make_unique<State>(path, info, remains)) {
  State& state = *state_;
  state.chunk_checksums.reserve(state.layout.chunks());
  state.with_hdf5([&] {
    state.file = create_table_file(state.output.temporary().path(), state.driver);
    for (int dataset = 0; dataset < chunk_shape(info, state.layout).datasets(); ++dataset) {
      const int number_bytes = dataset == square_dataset ? 1 : info.score_bytes;
      state.datasets.push_back(create_dataset(state.file, dataset_names[dataset], state.layout, number_bytes));
    }
  });
}

// Closing an unfinished file would cut it at the last chunk placed, though an earlier writer may have come further.
TableWriter::~TableWriter() { state_->driver.abandon(); }

void TableWriter::reserve(std::uint64_t checksum, const std::array<std::uint64_t, 3>& sizes,
                          std::vector<std::uint64_t>& offsets) {
  State& state = *state_;
  if (state.chunk_checksums.size() == state.layout.chunks()) throw std::logic_error("a table got too many chunks");
  state.stand_in.resize(std::max(state.stand_in.size(), std::ranges::max(sizes)));
  const GridPoint origin = chunk_origin(state.layout, state.chunk_checksums.size());
  state.with_hdf5([&] {
    for (std::size_t dataset = 0; dataset < state.datasets.size(); ++dataset) {
      const ByteSpan bytes = ByteSpan(state.stand_in).first(sizes[dataset]);
      state.driver.hold_back(bytes);
      const herr_t status =
          H5Dwrite_chunk(state.datasets[dataset].id(), H5P_DEFAULT, 0, origin.data(), bytes.size(), bytes.data());
      const std::optional<std::uint64_t> offset = state.driver.end_holding();
      if (status < 0 || !offset) return static_cast<void>(hdf5::check(-1, "a chunk"));
      offsets.push_back(*offset);
    }
  });
  state.chunk_checksums.push_back(checksum);
}

const Descriptor& TableWriter::file() const { return state_->output.temporary(); }

PlacedChunks TableWriter::place(std::vector<DeflatedChunk> chunks) {
  std::vector<std::uint64_t> offsets;
  for (const auto& [checksum, streams] : chunks)
    reserve(checksum, {streams[0].size(), streams[1].size(), streams[2].size()}, offsets);
  PlacedChunks placed{std::move(chunks), {}};
  placed.take_places(offsets);
  state_->unwritten += placed.chunks.size();
  return placed;
}

void TableWriter::write(const PlacedChunks& placed) {
  file().write(placed.pieces);
  state_->unwritten -= placed.chunks.size();
}

void TableWriter::keep() { state_->output.keep(); }

Chunk TableWriter::read_chunk(Index chunk) const {
  const State& state = *state_;
  Chunk inflated(chunk_shape(state.info, state.layout));
  if (read_stored_chunk(state.datasets, state.layout, chunk, state.chunk_checksums.at(chunk), inflated))
    return inflated;
  state.driver.pass_on_failure();
  throw Error(fmt::format("{} does not read back as it was written: check the disk", state.output.path().string()));
}

void TableWriter::set_statistics(const Statistics& statistics) { state_->info.statistics = statistics; }

std::uint64_t TableWriter::commit() {
  State& state = *state_;
  if (state.chunk_checksums.size() != state.layout.chunks() || state.unwritten != 0)
    throw std::logic_error("a table got too few chunks");
  state.info.checksum = table_checksum(state.chunk_checksums);
  state.with_hdf5([&] {
    hdf5::write_array(state.file, "chunk_checksums", H5T_STD_U64LE, {state.layout.chunks()}, state.chunk_checksums);
    write_header(state.file, state.info, state.layout);
    for (hdf5::Handle& dataset : state.datasets) dataset.close();
    state.file.close();
  });
  state.output.commit();
  return state.info.checksum;
}

}  // namespace ducktb
