#pragma once

#include <span>

#include "analysis/find/find.h"

namespace ducktb {

enum class FindingFormat : std::uint8_t { fen, epd, tsv, json, pgn };

// Works the best moves out on the threads of the caller's arena.
void write_findings(const Tablebase& tables, std::span<const Finding> findings, FindingFormat format);

}  // namespace ducktb
