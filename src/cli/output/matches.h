#pragma once

#include <span>

#include "analysis/find/find.h"

namespace ducktb {

enum class MatchFormat : std::uint8_t { fen, epd, tsv, json, pgn };

// Works the best moves out on the threads of the caller's arena.
void write_matches(const Tablebase& tables, std::span<const Match> matches, MatchFormat format);

}  // namespace ducktb
