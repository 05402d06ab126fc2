#include <fmt/format.h>

#include <array>
#include <atomic>
#include <mutex>

#include "builder/convert/in_order.h"
#include "builder/convert/rewrite.h"
#include "io/packed/writing/packed_writer.h"
#include "kernels/runs/chunk_merge.h"

namespace ducktb {
namespace {

class Packing {
 public:
  Packing(const Tablebase& tables, const TableFile& table, const ReportProgress& reached)
      : tables_(tables),
        table_(table),
        layout_(table.layout()),
        scenery_(table.info().variant, layout_),
        reached_(reached),
        checksums_(layout_.chunks()) {}

  void write(const std::filesystem::path& path) {
    std::array trainings = {packed::Training(scenery_, white, read_), packed::Training(scenery_, black, read_)};
    std::array<double, 2> bits{};
    parallel_for(2, [&](std::size_t side) { bits[side] = trainings[side].try_out(); });
    const Color stored = bits[black] < bits[white] ? black : white;

    // Training takes one thread, and the others meanwhile begin the proof.
    packed::Model model;
    const std::vector<Index> left_out = merge_order(layout_, ~stored);
    parallel_for(1 + left_out.size(), [&](std::size_t task) {
      if (task == 0) {
        model = trainings[stored].finish();
      } else {
        prove_merge(left_out[task - 1]);
      }
    });

    PackedWriter writer(path, table_.info(), scenery_, stored, std::move(model));
    const Index first = layout_.first_of(stored, 0, 0) >> layout_.chunk_bits();
    make_in_order(
        layout_.chunks() / 2,
        [&](Index place) {
          PackedChunk chunk = writer.encode(first + place, read_);
          require_dense_bytes(first + place, chunk.checksum);
          return chunk;
        },
        [&](const std::vector<PackedChunk>& chunks, Index /*done*/) {
          for (const PackedChunk& chunk : chunks) writer.append(chunk);
        });
    writer.commit(checksums_);
  }

 private:
  void prove_merge(Index number) {
    const Values values = merge_chunk(tables_.variant(), tables_.metric(), tables_, layout_, number);
    checksums_[number] = Chunk(chunk_shape(table_.info(), layout_), values).checksum();
    if (checksums_[number] != tables_.read_chunk(table_, number).checksum()) refuse(number);
    report(1);
  }

  void require_dense_bytes(Index number, std::uint64_t checksum) {
    checksums_[number] = checksum;
    if (checksum != read_(number)->checksum()) refuse(number);
    report(1);
  }

  [[noreturn]] void refuse(Index number) const {
    if (const auto chunk = read_(number); Chunk(chunk->shape(), chunk->values()).checksum() != chunk->checksum())
      reject_table(table_.path(),
                   "cannot be packed with its checksum, since it fills its unused squares in another way");
    throw BadTable(
        fmt::format("{} cannot be packed, since the values of chunk {} do not follow from the rules; run "
                    "`ducktb verify` on it and its smaller tables",
                    table_.path().string(), number));
  }

  void report(Index chunks) const {
    const std::scoped_lock lock(reporting_);
    done_ += chunks;
    reached_(static_cast<double>(done_) / static_cast<double>(layout_.chunks()));
  }

  const Tablebase& tables_;
  const TableFile& table_;
  const Layout& layout_;
  packed::Scenery scenery_;
  const ReportProgress& reached_;
  // It reports, so that training can be stopped too.
  packed::ChunkReader read_ = [this](Index number) {
    report(0);
    return tables_.chunk(table_, number);
  };
  std::vector<std::uint64_t> checksums_;
  mutable std::mutex reporting_;
  mutable Index done_ = 0;
};

}  // namespace

void write_packed(const Tablebase& tables, const TableFile& table, const std::filesystem::path& path,
                  const ReportProgress& reached) {
  Packing(tables, table, reached).write(path);
}

}  // namespace ducktb
