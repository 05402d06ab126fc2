#include "kernels/state/changes.h"

#include <cstring>

namespace ducktb {

void add_twins(const Changes& half, Role role, Rules rules, Changes& whole) {
  struct Origin {
    std::uint32_t first_square;
    std::uint16_t change;
    std::uint16_t squares;
  };
  std::array<Origin, most_tile_rows> origins;
  std::array<Bitboard, 64> rows_by_block{};
  std::uint32_t first_square = 0;
  for (int change = 0; change < half.count; ++change) {
    const Row any = half.any_flips[change];
    const Row many = half.many_flips[change];
    const Row given_square = lanes_given_square(role, rules, any, many);
    const int block = half.rows[change] / block_rows;
    const int line = half.rows[change] % block_rows;
    origins[block * block_rows + line] = origins[line * block_rows + block] = {
        first_square, static_cast<std::uint16_t>(change), static_cast<std::uint16_t>(count(given_square))};
    rows_by_block[block] |= bit(line);
    rows_by_block[line] |= bit(block);
    first_square += count(given_square);
  }
  whole.clear();
  for (int block = 0; block < 64; ++block) {
    for (const int line : SquaresOf(rows_by_block[block])) {
      const Origin origin = origins[block * block_rows + line];
      whole.add(block * block_rows + line, half.any_flips[origin.change], half.many_flips[origin.change]);
      std::memcpy(&whole.squares[whole.square_count], &half.squares[origin.first_square], vector_slack);
      whole.square_count += origin.squares;
    }
  }
}

}  // namespace ducktb
