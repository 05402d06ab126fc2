#pragma once

#include <cstdint>
#include <string>

#include "analysis/review/game_reader.h"
#include "chess/game.h"

namespace ducktb {

// Whether it is in chess.com's form, with the squares of a 14 x 14 board.
bool is_pgn4(const WrittenGame& written);

// By its Variant tag, else by whether it has a Duck. Throws InputError for a variant that is neither.
Rules rules_of(const WrittenGame& written, Rules if_no_sign);

// Throws InputError.
Position start_of(const Variant& variant, const WrittenGame& written);

// The words of a PGN4's RuleVariants that mean nothing to us.
std::string unknown_rules_of(const WrittenGame& written);

struct Replayed {
  std::string error;  // names the first illegal move and its number
  std::uint64_t line = 0;
  bool gave_up = false;  // the side to move resigned, or ran out of time
};

// Plays the moves up to the first that is illegal.
Replayed replay(const WrittenGame& written, Game& game);

}  // namespace ducktb
