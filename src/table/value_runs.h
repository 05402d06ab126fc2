#pragma once

#include <cstdint>
#include <span>

// The loops that every entry of a table goes through on its way into a chunk, or out of one.

namespace ducktb {

// `bytes` has one for each entry, or else two: all low bytes, then all high bytes.
void store_scores(const std::uint16_t* score, std::size_t entries, std::span<std::uint8_t> bytes);
void store_gaps(const std::uint16_t* score, const std::uint16_t* second, std::size_t entries,
                std::span<std::uint8_t> bytes);
// Where there is no gap the last square is repeated, which compresses better than a constant.
// The entries are a multiple of 16.
void store_squares(std::span<const std::uint8_t> gaps, const std::uint8_t* square, std::span<std::uint8_t> bytes);

// Transposes each square of 64 by 64 bytes.
void swap_last_axes(std::span<std::uint8_t> bytes);

struct RunSummary {
  std::uint32_t exceptions = 0;
  std::uint32_t sum_second = 0;
  std::int16_t highest_win = 0;
  std::int16_t highest_loss = 0;
};

RunSummary summarise(const std::uint16_t* score, const std::uint16_t* second, std::size_t entries);

}  // namespace ducktb
