// The table's own deflate encoder beside libdeflate's levels, on chunks from all over three Duck tables.
#include <benchmark/benchmark.h>
#include <libdeflate.h>

#include "../tests/support/tables.h"
#include "io/deflate/plane_deflate.h"
#include "io/table_file.h"

namespace ducktb {
namespace {

const std::vector<Chunk>& sample_chunks() {
  static const std::vector<Chunk> chunks = [] {
    std::vector<Chunk> read;
    for (const char* name : {"KQvKR", "KRvKN", "KBNvK"}) {
      const TableFile table(std::filesystem::path(testing::shared_tables({name})) / "duck" /
                            (name + std::string(".h5")));
      for (Index number = 0; number < table.layout().chunks(); number += 5) read.push_back(table.read_chunk(number));
    }
    return read;
  }();
  return chunks;
}

// size_of(bytes, plane_size) compresses one dataset's chunk.
template <class SizeOf>
void compress_sample(benchmark::State& state, SizeOf size_of) {
  const std::vector<Chunk>& chunks = sample_chunks();
  std::int64_t entries = 0;
  std::size_t bytes = 0;
  while (state.KeepRunning()) {
    for (const Chunk& chunk : chunks) {
      entries += static_cast<std::int64_t>(chunk.shape().entries);
      for (const Dataset dataset : {score_dataset, gap_dataset, square_dataset})
        bytes += size_of(chunk.bytes(dataset), chunk.shape().entries);
    }
  }
  state.SetItemsProcessed(entries);
  state.counters["bits_an_entry"] = 8 * static_cast<double>(bytes) / static_cast<double>(entries);
}

void own_encoder(benchmark::State& state) {
  compress_sample(state,
                  [](ByteSpan bytes, std::size_t plane_size) { return deflate_planes(bytes, plane_size).size(); });
}
BENCHMARK(own_encoder);

void libdeflate_level(benchmark::State& state) {
  libdeflate_compressor* const compressor = libdeflate_alloc_compressor(static_cast<int>(state.range(0)));
  Bytes stream(1 << 17);
  compress_sample(state, [&](ByteSpan bytes, std::size_t /*plane_size*/) {
    return libdeflate_zlib_compress(compressor, bytes.data(), bytes.size(), stream.data(), stream.size());
  });
  libdeflate_free_compressor(compressor);
}
BENCHMARK(libdeflate_level)->Arg(1)->Arg(6)->Arg(10);

}  // namespace
}  // namespace ducktb
