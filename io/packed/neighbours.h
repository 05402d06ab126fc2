#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "table/score.h"

namespace ducktb::packed {

constexpr int neighbour_count = 8;
// How far back each neighbour lies in the block, the most telling first.
using Distances = std::array<std::uint16_t, neighbour_count>;
constexpr std::size_t most_distance = 1536;
// A set of neighbours, a bit each.
using Mask = unsigned;
constexpr Mask all_neighbours = 255;

// One number of each neighbour. Every processor has vectors of this size, so nothing is chosen at run time.
using Lanes = std::int16_t __attribute__((vector_size(16)));

inline Mask mask_of(Lanes truths) {
#ifdef __SSE2__
  return _mm_movemask_epi8(_mm_packs_epi16(std::bit_cast<__m128i>(truths), _mm_setzero_si128()));
#else
  using Octet = std::int8_t __attribute__((vector_size(8)));
  const auto bytes = std::bit_cast<std::uint64_t>(__builtin_convertvector(truths, Octet));
  return (bytes & 0x8040201008040201) * 0x0101010101010101 >> 56;
#endif
}

// The sum of the products, cut off at the limits of 16 bits.
inline std::int16_t dot_product(Lanes a, Lanes b) {
#ifdef __SSE2__
  using Sums = std::int32_t __attribute__((vector_size(16)));
  auto sums = std::bit_cast<Sums>(_mm_madd_epi16(std::bit_cast<__m128i>(a), std::bit_cast<__m128i>(b)));
  sums += __builtin_shufflevector(sums, sums, 2, 3, 0, 1);
  sums += __builtin_shufflevector(sums, sums, 1, 0, 3, 2);
  return std::bit_cast<Lanes>(_mm_packs_epi32(std::bit_cast<__m128i>(sums), std::bit_cast<__m128i>(sums)))[0];
#else
  int sum = 0;
  for (int lane = 0; lane < 8; ++lane) sum += a[lane] * b[lane];
  return static_cast<std::int16_t>(std::clamp(sum, -32768, 32767));
#endif
}

// One field of each neighbour: its scores, which compare as their bits do, or its squares.
template <class Value>
class Field {
 public:
  Field() = default;
  explicit Field(Lanes lanes) : lanes_(lanes) {}

  Lanes lanes() const { return lanes_; }
  Value operator[](int neighbour) const { return std::bit_cast<Value>(std::int16_t{lanes_[neighbour]}); }
  Mask equal(Value value) const { return mask_of(lanes_ == in_all_lanes(value)); }
  Mask above(Value value) const { return mask_of(lanes_ > in_all_lanes(value)); }

 private:
  // By way of 32 bits, since GCC would spill two bytes and load four, which stalls.
  static Lanes in_all_lanes(Value value) {
    using Pairs = std::uint32_t __attribute__((vector_size(16)));
    return std::bit_cast<Lanes>(Pairs{} + std::bit_cast<std::uint16_t>(value) * 0x10001U);
  }

  Lanes lanes_{};
};

// What the coder remembers of an entry.
struct Cell {
  static constexpr std::int16_t not_coded = 128;

  Score score;
  Score second;
  std::int16_t square = no_square;
  std::int16_t attacked = not_coded;

  // In one store, from which the next entry's load can be served at once.
  void assign(Cell other) {
    const auto bits = [](auto field) { return std::uint64_t{std::bit_cast<std::uint16_t>(field)}; };
    const std::uint64_t word =
        bits(other.score) | bits(other.second) << 16 | bits(other.square) << 32 | bits(other.attacked) << 48;
    std::memcpy(static_cast<void*>(this), &word, sizeof word);
  }
  // For an index that is not coded.
  void stand_in_for(Cell nearest) { assign({nearest.score, nearest.second, nearest.square, not_coded}); }
};

// The cells of a block's first entries, behind as many blank ones as a neighbour may be away.
class Cells {
 public:
  explicit Cells(std::size_t entries) : cells_(most_distance + entries) {}
  Cell* at(std::size_t offset) { return &cells_[most_distance + offset]; }

 private:
  std::vector<Cell> cells_;
};

struct Neighbours {
  // `offsets` are the distances, negated.
  Neighbours(const Cell* cell, const std::array<std::ptrdiff_t, neighbour_count>& offsets) {
    using Words = std::uint64_t __attribute__((vector_size(16)));
    const auto load = [&](int neighbour) {
      return std::bit_cast<Lanes>(Words{std::bit_cast<std::uint64_t>(cell[offsets[neighbour]]), 0});
    };
    const auto low = [](Lanes a, Lanes b) { return __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11); };
    const auto high = [](Lanes a, Lanes b) { return __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15); };
    // Three rounds of interleaving turn eight cells into their fields.
    const std::array pairs = {low(load(0), load(4)), low(load(2), load(6)), low(load(1), load(5)),
                              low(load(3), load(7))};
    const Lanes even_scores = low(pairs[0], pairs[1]);
    const Lanes odd_scores = low(pairs[2], pairs[3]);
    const Lanes even_rest = high(pairs[0], pairs[1]);
    const Lanes odd_rest = high(pairs[2], pairs[3]);
    score = Field<Score>(low(even_scores, odd_scores));
    second = Field<Score>(high(even_scores, odd_scores));
    square = Field<std::int16_t>(low(even_rest, odd_rest));
    attacked = Field<std::int16_t>(high(even_rest, odd_rest));
  }

  Field<Score> score;
  Field<Score> second;
  Field<std::int16_t> square;
  Field<std::int16_t> attacked;
};

}  // namespace ducktb::packed
