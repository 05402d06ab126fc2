#pragma once

#include "build/saved_work.h"
#include "io/table_file.h"

namespace ducktb {

// A sheet is a run of chunks that one task assembles and compresses. Sheets wait in the journal until all are
// done, so threads and ranks may finish them in any order, and a stopped build keeps them.
class Sheets {
 public:
  // Fills values[0], values[1] and so on, which are all draws, with the entries from `first` on.
  using Source = std::function<void(Index first, Values& values)>;

  Sheets(const Layout& layout, const ChunkShape& shape, SavedWork& work);

  std::uint64_t size() const { return layout_.chunks() / chunks_per_placement_ * sheets_per_placement_; }
  std::uint64_t sheet_of(Index chunk) const {
    return chunk / chunks_per_placement_ * sheets_per_placement_ + chunk % chunks_per_placement_ / chunks_per_sheet;
  }
  Index first_chunk(std::uint64_t sheet) const {
    return sheet / sheets_per_placement_ * chunks_per_placement_ + sheet % sheets_per_placement_ * chunks_per_sheet;
  }

  // Safe from many threads.
  void compress(std::uint64_t sheet, const Source& source, Compression compression) const;
  std::vector<PackedChunk> read(std::uint64_t sheet) const;
  Chunk read_chunk(Index chunk) const;

 private:
  static constexpr Index chunks_per_sheet = 8;

  const Layout& layout_;
  ChunkShape shape_;
  SavedWork& work_;
  Index chunks_per_placement_;
  Index sheets_per_placement_;
};

}  // namespace ducktb
