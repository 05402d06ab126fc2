#include "builder/output/table_output.h"

#include "builder/output/unfinished_table.h"
#include "io/results/results_writer.h"
#include "probe/longest_win.h"

namespace ducktb {
namespace {

class DenseOutput final : public TableOutput {
 public:
  DenseOutput(const std::filesystem::path& path, const TableInfo& info, Remains remains)
      : info_(info), writer_(path, info, remains) {}

  Receipt::Places place(const Receipt& receipt) override {
    Receipt::Places places;
    for (const Receipt::Item& chunk : receipt.items) writer_.reserve(chunk.checksum, chunk.sizes, places);
    return places;
  }

  const Descriptor& file() const override { return writer_.file(); }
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

class ResultsOutput final : public TableOutput {
 public:
  ResultsOutput(const std::filesystem::path& path, const TableInfo& info, Remains remains)
      : writer_(path, info, remains) {}

  Receipt::Places place(const Receipt& receipt) override {
    Receipt::Places places;
    for (const Receipt::Item& chunk : receipt.items) {
      if (chunk.sizes[0] == 0)
        writer_.append(chunk.checksum, chunk.copy);
      else
        places.push_back(writer_.reserve(chunk.checksum, chunk.sizes[0]));
    }
    return places;
  }

  const Descriptor& file() const override { return writer_.file(); }
  void keep() override { writer_.keep(); }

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
  if (info.metric == Metric::wdl) return std::make_unique<ResultsOutput>(path, info, remains);
  return std::make_unique<DenseOutput>(path, info, remains);
}

DeflatedChunk TableOutput::encode(const TableInfo& info, const Layout& layout, Index number, const Chunk& chunk,
                                  Compression compression) {
  if (info.metric != Metric::wdl) return deflate_chunk(chunk, compression);
  EncodedResults results = encode_results(info.variant, layout, number, chunk);
  return {results.checksum, {std::move(results.bytes), {}, {}}};
}

}  // namespace ducktb
