#pragma once

#include <cstring>
#include <memory>
#include <span>

#include "base/bytes.h"
#include "kernels/state/changes.h"

namespace ducktb {

// A buffer that is not cleared, and is sized by its user.
template <class T>
class Buffer {
 public:
  // Drops the contents.
  void allocate(std::size_t size) {
    items_.reset();
    items_ = std::make_unique_for_overwrite<T[]>(size);  // NOLINT(*-avoid-c-arrays)
    size_ = size;
  }
  T* data() const { return items_.get(); }
  std::size_t size() const { return size_; }

 private:
  std::unique_ptr<T[]> items_;  // NOLINT(*-avoid-c-arrays)
  std::size_t size_ = 0;
};

// Where a tile keeps the squares of its sole survivors.
enum class Squares : std::uint8_t {
  none,    // orthodox rules have none
  packed,  // in a pool, where each row's lie together in the order of its lanes
  direct,  // a byte for every entry: faster, but four times the memory, and such a tile cannot be saved
};

// The state of a tile's entries while one side's wins are solved.
//
// `any` says that an entry has a survivor, and `many` that it has two or more.
// Under orthodox rules there is one "square", so `many` is free: for the defender it closes an entry to the passes.
class Tile {
 public:
  // In memory a block's `any` rows are followed by its `many` rows, then by its direct squares, or by
  // where each row's packed squares are.
  static constexpr int many_offset = block_rows;
  static constexpr int places_offset = 2 * block_rows;
  // The vectors of the line man's moves read up to a rank beyond the planes. The margin also makes a block an odd
  // number of cache lines, so that those of one file do not crowd into one set of the cache.
  static constexpr int margin_words = 8;
  static constexpr int block_words(Squares squares) {
    return places_offset +
           block_rows *
               (squares == Squares::direct   ? 64
                : squares == Squares::packed ? 4
                                             : 0) /
               8 +
           margin_words;
  }
  static constexpr std::size_t words_for(int rows, Squares squares) {
    return margin_words + rows / block_rows * block_words(squares);
  }
  static const std::uint8_t* direct_squares(const Row* block, std::size_t line) {
    return reinterpret_cast<const std::uint8_t*>(block + places_offset) + line * 64;
  }
  static std::uint32_t place(const Row* block, int line) {
    std::uint32_t offset = 0;
    std::memcpy(&offset, reinterpret_cast<const std::byte*>(block + places_offset) + line * sizeof offset,
                sizeof offset);
    return offset;
  }

  Tile() = default;
  // `memory` has words_for(rows) words on a 64-byte boundary, and outlives the tile. The planes are left unset.
  Tile(Row* memory, int rows, Squares squares);

  int rows() const { return rows_; }
  Squares keeps() const { return squares_; }
  Row* block(unsigned number) const { return planes_ + std::size_t{number} * block_words_; }
  Row* words(unsigned row) const { return block(row / block_rows) + row % block_rows; }
  Row sole(unsigned row) const { return words(row)[0] & ~words(row)[many_offset]; }
  const std::uint8_t* pool() const { return pool_.data(); }
  const std::uint8_t* squares(unsigned row) const { return pool() + place(block(row / block_rows), row % block_rows); }

  std::uint8_t* direct_squares(unsigned row) const {
    return reinterpret_cast<std::uint8_t*>(block(row / block_rows) + places_offset) +
           std::size_t{row % block_rows} * 64;
  }

  // Gives a row a new place for its squares, with room for 64, and lets go of the old one. The caller fills it,
  // and has not changed the row's planes yet. `old` is then where its squares were.
  std::uint8_t* move_squares(int row, int count, const std::uint8_t*& old) {
    if (pool_used_ + std::size_t{2} * vector_slack > pool_.size()) compact_pool();
    old = squares(row);
    return pool_.data() + take_place(row, count);
  }

  // The rows that changed at the last ply, and their lanes, for marking. Both can be read a vector past their end.
  std::span<const std::uint16_t> changed_rows() const { return {changed_rows_.data(), changed_}; }
  const Row* changed_lanes() const { return changed_lanes_.data(); }
  void note_changes(const Changes& changes);
  void forget_changes();

  // What it holds beside the planes.
  std::size_t heap_bytes() const;
  void save(Bytes& out);
  void restore(ByteReader& in);

 private:
  std::uint32_t take_place(unsigned row, int count) {
    const auto offset = static_cast<std::uint32_t>(pool_used_);
    std::memcpy(
        reinterpret_cast<std::byte*>(block(row / block_rows) + places_offset) + row % block_rows * sizeof offset,
        &offset, sizeof offset);
    pool_used_ += count;
    return offset;
  }
  void compact_pool();
  void reserve_changes(std::size_t count);

  Row* planes_ = nullptr;
  int block_words_ = 0;
  int rows_ = 0;
  Squares squares_ = Squares::none;
  Buffer<std::uint8_t> pool_;
  std::size_t pool_used_ = 0;
  Buffer<std::uint16_t> changed_rows_;
  Buffer<Row> changed_lanes_;
  std::size_t changed_ = 0;
};

}  // namespace ducktb
