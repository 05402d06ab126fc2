#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "table/chunk.h"

namespace ducktb::packed {

// The entries of a row, for whoever knows the answers. A square means nothing where the scores are equal.
class Truths {
 public:
  Truths() = default;
  Truths(const Chunk& chunk, std::size_t first);

  Entry operator[](Square lane) const {
    return {std::bit_cast<Score>(scores_[lane]), std::bit_cast<Score>(seconds_[lane]), squares_[lane]};
  }

 private:
  std::array<std::int16_t, 64> scores_{};
  std::array<std::int16_t, 64> seconds_{};
  std::array<std::uint8_t, 64> squares_{};
};

}  // namespace ducktb::packed
