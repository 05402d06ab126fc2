#include "builder/output/table_output.h"

#include <algorithm>

#include "io/results/results_writer.h"
#include "probe/chunk_cache.h"
#include "probe/longest_win.h"

namespace ducktb {
namespace {

struct ChunkReceipt {
  std::uint64_t checksum = 0;
  std::array<std::uint64_t, 3> sizes{};
  std::array<std::uint64_t, 3> hashes{};
};

// Serves the table that has no name yet from its writer.
class UnfinishedSource final : public EntrySource {
 public:
  UnfinishedSource(const TableInfo& info, const TableWriter& writer, const EntrySource& smaller_tables)
      : layout_(info.variant, info.material),
        chunks_(cache_, layout_.chunks(), [&writer](Index number) { return writer.read_chunk(number); }),
        smaller_tables_(smaller_tables) {}

  Entry stored_entry(const Position& position) const override {
    if (Material::of(position).canonical() != layout_.material()) return smaller_tables_.stored_entry(position);
    const std::optional<Location> location = layout_.locate(position);
    if (!location) return touching_kings(Rules::duck);
    const Index index = location->index;
    return location->symmetry.inverse()(chunks_.entry(index >> layout_.chunk_bits(), index % layout_.chunk_entries()));
  }

 private:
  Layout layout_;
  ChunkCache cache_{1 << 20};
  CachedChunks chunks_;
  const EntrySource& smaller_tables_;
};

class DenseOutput final : public TableOutput {
 public:
  DenseOutput(const std::filesystem::path& path, const TableInfo& info, Remains remains)
      : info_(info), writer_(path, info, remains) {}

  Places place(ByteSpan receipt) override {
    Places places;
    for (ByteReader reader(receipt); !reader.done();) {
      const auto chunk = reader.get<ChunkReceipt>();
      writer_.reserve(chunk.checksum, chunk.sizes, places);
    }
    return places;
  }

  bool holds(ByteSpan receipt, const Places& places) const override {
    auto place = places.begin();
    for (ByteReader reader(receipt); !reader.done();) {
      const auto chunk = reader.get<ChunkReceipt>();
      for (std::size_t dataset = 0; dataset < chunk.sizes.size() && chunk.sizes[dataset] != 0; ++dataset) {
        Bytes stream(chunk.sizes[dataset]);
        if (!writer_.file().read(*place++, stream) || checksum_of(stream) != chunk.hashes[dataset]) return false;
      }
    }
    return true;
  }

  void keep() override { writer_.keep(); }

  Statistics commit(Statistics statistics, const EntrySource& smaller_tables) override {
    if (info_.variant.has_duck())
      add_ducks_to_longest_wins(statistics, info_.variant, info_.metric,
                                UnfinishedSource(info_, writer_, smaller_tables));
    writer_.set_statistics(statistics);
    writer_.commit();
    return statistics;
  }

 private:
  const TableInfo& info_;
  TableWriter writer_;
};

// Results are so small that their receipt is a copy.
class ResultsOutput final : public TableOutput {
 public:
  ResultsOutput(const std::filesystem::path& path, const TableInfo& info) : writer_(path, info) {}

  Places place(ByteSpan receipt) override {
    for (ByteReader reader(receipt); !reader.done();) writer_.append(reader.get_bytes());
    return {};
  }

  Statistics commit(Statistics statistics, const EntrySource& /*smaller_tables*/) override {
    writer_.set_statistics(statistics);
    writer_.commit();
    return statistics;
  }

 private:
  ResultsWriter writer_;
};

}  // namespace

std::unique_ptr<TableOutput> TableOutput::open(const std::filesystem::path& path, const TableInfo& info,
                                               Remains remains) {
  if (info.metric == Metric::wdl) return std::make_unique<ResultsOutput>(path, info);
  return std::make_unique<DenseOutput>(path, info, remains);
}

DeflatedChunk TableOutput::encode(const TableInfo& info, const Layout& layout, Index number, const Chunk& chunk,
                                  Compression compression) {
  if (info.metric == Metric::wdl) return {0, {encode_results(info.variant, layout, number, chunk), {}, {}}};
  return deflate_chunk(chunk, compression);
}

Bytes TableOutput::receipt_for(const TableInfo& info, std::span<const DeflatedChunk> chunks) {
  Bytes receipt;
  for (const DeflatedChunk& chunk : chunks) {
    if (info.metric == Metric::wdl) {
      put_array(receipt, chunk.streams[0]);
      continue;
    }
    ChunkReceipt facts{chunk.checksum};
    std::ranges::transform(chunk.streams, facts.sizes.begin(), &Bytes::size);
    std::ranges::transform(chunk.streams, facts.hashes.begin(), checksum_of);
    put(receipt, facts);
  }
  return receipt;
}

}  // namespace ducktb
