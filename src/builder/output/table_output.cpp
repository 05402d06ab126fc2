#include "builder/output/table_output.h"

#include <algorithm>

#include "builder/output/unfinished_table.h"
#include "io/results/results_writer.h"
#include "probe/longest_win.h"

namespace ducktb {
namespace {

struct ChunkReceipt {
  std::uint64_t checksum = 0;
  std::array<std::uint64_t, 3> sizes{};
  std::array<std::uint64_t, 3> hashes{};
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
    const UnfinishedTable table(
        info_, [this](Index number) { return writer_.read_chunk(number); }, smaller_tables);
    for (SideStatistics& side : statistics) add_duck_to_longest_win(side, info_.variant, info_.metric, table);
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
    for (ByteReader reader(receipt); !reader.done();) {
      reader.get<std::uint64_t>();  // they have no use for a checksum
      writer_.append(reader.get_bytes());
    }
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

Bytes TableOutput::receipt_for(const TableInfo& info, Compression compression, std::span<const DeflatedChunk> chunks) {
  Bytes receipt;
  for (const DeflatedChunk& chunk : chunks) {
    if (info.metric == Metric::wdl || compression == Compression::packed) {
      put(receipt, chunk.checksum);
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
