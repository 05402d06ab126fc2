#pragma once

#include <string>
#include <string_view>

#include "web/build_queue.h"
#include "web/table_set.h"

// The JSON that the page is drawn from. The page knows no rule of chess: every move and value comes from here.
namespace ducktb::web {

// Replays `moves`, turns apart by spaces or underscores: each position, its value, what each turn cost, and the PGN.
std::string game_json(const TableSet& tables, const Position& start, std::string_view moves);
// Every move with its value, and the best line. Throws MissingTable.
std::string position_json(const TableSet& tables, const Position& position);
// What each Duck square is worth after the piece move written in UCI form. Throws MissingTable.
std::string duck_map_json(const TableSet& tables, const Position& position, std::string_view move);
std::string fen_json(const Position& position);

// The rules' name, and each kind of man with the squares that it reaches on an empty board.
std::string variant_json(const Variant& variant);
std::string table_list_json(const TableSet& tables);
// How a build is going and, for a table that the server will not build, the command that does.
std::string build_json(const TableSet& tables, const Material& material, const BuildStatus& status, bool may_build);

}  // namespace ducktb::web
