#pragma once

#include <cstdint>
#include <optional>

#include "probe/tables_at_hand.h"

namespace ducktb::web {

// A position that the side to move wins, and not at once: White's win, unless only Black has any.
// A drawn one if the table has no win, or too few to find. Throws MissingTable.
Position random_start(const Tablebase& tables, const Material& material, std::uint64_t seed);

// The table's longest win, by either side. Throws InputError if it has none.
Position longest_start(const Tablebase& tables, const Material& material);

enum class PuzzleKind : std::uint8_t { only_move, only_duck };

// A quiet position in which one move, or one Duck square, wins or holds. Empty if a short search meets none.
std::optional<Position> puzzle_start(const TablesAtHand& tables, const Material& material, PuzzleKind kind,
                                     std::uint64_t seed);

}  // namespace ducktb::web
