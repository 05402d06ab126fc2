#include <fmt/format.h>

#include <array>
#include <mutex>
#include <optional>

#include "builder/convert/in_order.h"
#include "builder/convert/rewrite.h"
#include "io/packed/block_coder.h"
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
    const Color stored = packed::cheaper_side(bits);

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

    PackedWriter writer(path, scenery_, stored, std::move(model));
    const Index first = layout_.first_of(stored, 0, 0) >> layout_.chunk_bits();
    make_in_order(
        layout_.chunks() / 2,
        [&](Index place) {
          std::optional<Bytes> record = writer.encode(first + place, *take_chunk(first + place, true));
          if (!record) refuse(first + place);
          return std::move(*record);
        },
        [&](const std::vector<Bytes>& records, Index /*done*/) {
          for (const Bytes& record : records) writer.append(record);
        });
    writer.commit(table_.info(), checksums_);
  }

 private:
  // Proves that the other orders of like pieces repeat the rising one, so that only that needs a merge or a record.
  std::shared_ptr<const Chunk> take_chunk(Index number, bool is_stored) {
    const bool repeats = scenery_.has_like_pieces();
    std::shared_ptr<const Chunk> chunk =
        repeats || is_stored ? read_(number) : std::make_shared<const Chunk>(tables_.read_chunk(table_, number));
    checksums_[number] = chunk->checksum();
    const Index blocks = layout_.chunk_entries() / packed::block_entries(layout_);
    const auto holder = [&](Index block) { return block / blocks == number ? chunk : read_(block / blocks); };
    if (repeats && packed::assemble_chunk(scenery_, chunk->shape(), number, holder).checksum() != checksums_[number])
      refuse(number);
    report(1);
    return chunk;
  }

  void prove_merge(Index number) {
    const std::shared_ptr<const Chunk> chunk = take_chunk(number, false);
    if (!scenery_.has_rising(number << layout_.chunk_bits(), layout_.chunk_entries())) return;
    const Values values = merge_chunk(tables_.variant(), tables_.metric(), tables_, layout_, number,
                                      [this](Index first) { return scenery_.has_rising(first, 64); });
    if (!packed::agrees_where_rising(scenery_, number, values, *chunk)) refuse(number);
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
