#include "builder/output/sheet_writing.h"

#include <algorithm>

namespace ducktb {
namespace {

constexpr std::uint64_t sheets_per_thread = 4;
constexpr std::uint64_t sheets_per_writeback = 64;

}  // namespace

// A sheet is made in one round, placed in the next, and written in the third. Placing goes in order on one thread,
// beside the rest, so the file does not depend on the number of threads.
bool write_sheets(std::uint64_t sheets, const SheetMaker& make, TableWriter& writer, SavedWork& work, int threads,
                  const std::function<bool()>& must_stop) {
  const std::uint64_t per_round = sheets_per_thread * threads;
  std::vector<std::vector<DeflatedChunk>> to_place;
  std::vector<PlacedChunks> to_write;
  for (std::uint64_t first = 0; first < sheets || !to_place.empty() || !to_write.empty();) {
    if (must_stop()) return false;
    std::vector<std::vector<DeflatedChunk>> made(std::min(per_round, sheets - first));
    std::vector<PlacedChunks> placed;
    work.tasks().run(2 + std::max(made.size(), to_write.size()), [&](std::size_t task) {
      if (task == 0) {
        for (std::vector<DeflatedChunk>& sheet : to_place) placed.push_back(writer.place(std::move(sheet)));
      } else if (task == 1) {
        if (first % sheets_per_writeback < per_round && !to_write.empty()) writer.begin_sync();
      } else {
        if (task - 2 < to_write.size()) writer.write(std::move(to_write[task - 2]));
        if (task - 2 < made.size()) made[task - 2] = make(first + task - 2);
      }
    });
    first += made.size();
    work.report(first, sheets);
    to_place = std::move(made);
    to_write = std::move(placed);
  }
  return true;
}

}  // namespace ducktb
