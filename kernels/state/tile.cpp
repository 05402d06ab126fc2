#include "kernels/state/tile.h"

#include <algorithm>
#include <cstring>

namespace ducktb {
namespace {

constexpr std::size_t spare_rows = 8;

template <class T>
void restore_items(ByteReader& in, T* items, std::size_t count) {
  if (count > 0) std::memcpy(items, in.take(count * sizeof(T)).data(), count * sizeof(T));
}

template <class T>
void save_items(Bytes& out, const T* items, std::size_t count) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(items);
  out.insert(out.end(), first, first + count * sizeof(T));
}

}  // namespace

Tile::Tile(Row* memory, int rows, Squares squares)
    : planes_(memory + margin_words), block_words_(block_words(squares)), rows_(rows), squares_(squares) {
  if (squares != Squares::packed) return;
  for (int row = 0; row < rows; row += block_rows) std::fill_n(words(row) + places_offset, block_rows / 2, 0);
  pool_.allocate(std::size_t{3} * vector_slack);
  pool_.data()[0] = 0;
}

void Tile::compact_pool() {
  std::size_t live = 0;
  for (int row = 0; row < rows_; ++row) live += count(sole(row));
  Buffer<std::uint8_t> pool;
  pool.allocate(live + live / 2 + std::max(4 * rows_, 1024));
  pool_used_ = 0;
  for (int row = 0; row < rows_; ++row) {
    std::memcpy(pool.data() + pool_used_, squares(row), 64);
    take_place(row, count(sole(row)));
  }
  pool_ = std::move(pool);
}

void Tile::reserve_changes(std::size_t count) {
  if (count + spare_rows <= changed_rows_.size()) return;
  Buffer<std::uint16_t> rows;
  Buffer<Row> lanes;
  rows.allocate(std::max<std::size_t>(count + count / 4, block_rows) + spare_rows);
  lanes.allocate(rows.size());
  std::copy_n(changed_rows_.data(), changed_, rows.data());
  std::copy_n(changed_lanes_.data(), changed_, lanes.data());
  changed_rows_ = std::move(rows);
  changed_lanes_ = std::move(lanes);
}

void Tile::note_changes(const Changes& changes) {
  const int added = changes.count;
  reserve_changes(changed_ + added);
  std::copy_n(changes.rows.data(), added, changed_rows_.data() + changed_);
  Row* const lanes = changed_lanes_.data() + changed_;
  const Row* const any = changes.any_flips.data();
  const Row* const many = changes.many_flips.data();
#pragma omp simd
  for (int i = 0; i < added; ++i) lanes[i] = any[i] | many[i];
  changed_ += added;
  std::fill_n(changed_rows_.data() + changed_, spare_rows, 0);
}

void Tile::forget_changes() {
  // The first plies change most rows, and the memory for that is not worth keeping.
  if (changed_rows_.size() > 4 * changed_ + 256) {
    changed_rows_ = {};
    changed_lanes_ = {};
  }
  changed_ = 0;
}

std::size_t Tile::heap_bytes() const {
  return pool_.size() + changed_rows_.size() * (sizeof(std::uint16_t) + sizeof(Row));
}

void Tile::save(Bytes& out) {
  for (int row = 0; row < rows_; row += block_rows) save_items(out, words(row), places_offset);
  if (squares_ == Squares::packed)
    for (int row = 0; row < rows_; ++row) save_items(out, squares(row), count(sole(row)));
  put(out, changed_);
  save_items(out, changed_rows_.data(), changed_);
  save_items(out, changed_lanes_.data(), changed_);
}

void Tile::restore(ByteReader& in) {
  for (int row = 0; row < rows_; row += block_rows) restore_items(in, words(row), places_offset);
  if (squares_ == Squares::packed) {
    for (int row = 0; row < rows_; ++row) take_place(row, count(sole(row)));
    pool_.allocate(pool_used_ + std::size_t{3} * vector_slack);
    restore_items(in, pool_.data(), pool_used_);
  }
  const auto changed = in.get<std::size_t>();
  reserve_changes(changed);
  changed_ = changed;
  restore_items(in, changed_rows_.data(), changed_);
  restore_items(in, changed_lanes_.data(), changed_);
  std::fill_n(changed_rows_.data() + changed_, spare_rows, 0);
}

}  // namespace ducktb
