#pragma once

#include <array>
#include <cstdint>

#include "table/material.h"

namespace ducktb {

// Names a material of up to max_table_men without sorting or allocating: the product of a prime for each man.
using MaterialKey = std::uint64_t;

inline constexpr std::array<std::uint8_t, 52> primes_of_men = {
    2,   3,   5,   7,   11,  13,  17,  19,  23,  29,  31,  37,  41,  43,  47,  53,  59,  61,
    67,  71,  73,  79,  83,  89,  97,  101, 103, 107, 109, 113, 127, 131, 137, 139, 149, 151,
    157, 163, 167, 173, 179, 181, 191, 193, 197, 199, 211, 223, 227, 229, 233, 239};
static_assert(max_table_men <= 8, "the product must fit 64 bits");

constexpr MaterialKey key_of(char kind, Color color) { return primes_of_men[2 * (kind - 'A') + color]; }

// Both give 0, which is no table's key, for too many men.
inline MaterialKey key_of(const Position& position) {
  MaterialKey key = position.size <= max_table_men ? 1 : 0;
  for (const Man& man : position.men()) key *= key_of(man.kind, man.color);
  return key;
}

inline MaterialKey key_of(const Material& material) {
  MaterialKey key = material.men() <= max_table_men ? 1 : 0;
  for (const Color color : {white, black})
    for (const char kind : material.side(color)) key *= key_of(kind, color);
  return key;
}

}  // namespace ducktb
