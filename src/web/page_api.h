#pragma once

#include <string>
#include <string_view>

#include "probe/ranker.h"

// The JSON of the page's boards. Every move and value that the page shows comes from here.
namespace ducktb::web {

// `moves` are turns, apart by spaces or underscores. Throws InputError.
Game replay(const Variant& variant, const Position& start, std::string_view moves);

// Each position, its value, what each turn cost, and the PGN.
std::string game_json(const Ranker& ranker, const Game& game);
// Every move in the game's last position with its value, and the best line. Throws MissingTable.
std::string position_json(const Ranker& any_metric, const Game& game);
// What each Duck square is worth after a piece move. Throws MissingTable.
std::string duck_map_json(const Ranker& ranker, const Position& position, std::string_view move);

}  // namespace ducktb::web
