#pragma once

#include <string>

#include "probe/tablebase.h"
#include "web/build_queue.h"

// The JSON that tells the page which pieces and tables there are, and what it takes to get more.
namespace ducktb::web {

// The rules' name, and each kind of man with the squares that it reaches on an empty board.
std::string variant_json(const Variant& variant);
std::string table_list_json(const Tablebase& tables);
// How a build is going and, for a table that the server will not build, the command that does.
std::string build_json(const Material& material, const BuildOptions& options, const BuildStatus& status,
                       bool may_build);
// Of the table, and of those that it needs and that are missing. The time is the standard machine's.
std::string cost_json(const Material& material, const BuildOptions& options);

}  // namespace ducktb::web
