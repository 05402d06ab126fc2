#pragma once

#include <string>
#include <string_view>

#include "probe/live_tables.h"

namespace ducktb::web {

// The first games in the bytes of a PGN or PGN4 file, each as the page's other games are, with the tables that it
// lacks. `rules` is for games with no sign of their own. Throws InputError if there is no game.
std::string review_page_json(const LiveTables& tables, Rules rules, std::string_view bytes);

}  // namespace ducktb::web
