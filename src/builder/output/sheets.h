#pragma once

#include "builder/store/saved_work.h"
#include "io/table_writer.h"

namespace ducktb {

// A sheet is a run of chunks that one task assembles and compresses. Saved sheets wait in the journal until all are
// done, so ranks may finish them in any order, and a stopped build keeps them.
class Sheets {
 public:
  // Fills values[0], values[1] and so on, which are all draws, with the entries from `first` on.
  using Source = std::function<void(Index first, Values& values)>;

  Sheets(const Layout& layout, const ChunkShape& shape, SavedWork& work);

  std::uint64_t size() const { return layout_.chunks() / chunks_per_placement_ * sheets_per_placement_; }
  Index first_chunk(std::uint64_t sheet) const {
    return sheet / sheets_per_placement_ * chunks_per_placement_ + sheet % sheets_per_placement_ * chunks_per_sheet;
  }

  // These are safe from many threads. The first also counts the entries, for the census.
  std::vector<DeflatedChunk> compress(std::uint64_t sheet, const Source& source, Compression compression) const;
  void save(std::uint64_t sheet, std::span<const DeflatedChunk> chunks) const;
  std::vector<DeflatedChunk> read(std::uint64_t sheet) const;

 private:
  static constexpr Index chunks_per_sheet = 8;

  const Layout& layout_;
  ChunkShape shape_;
  SavedWork& work_;
  Index chunks_per_placement_;
  Index sheets_per_placement_;
};

}  // namespace ducktb
