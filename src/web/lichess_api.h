#pragma once

#include <string>

#include "web/reply_cache.h"
#include "web/table_set.h"

namespace ducktb::web {

// The JSON of /standard and /duck.
std::string probe_json(const TableSet& tables, const Position& position, ReplyCache& cache);

// The JSON of /mainline under each. Throws MissingTable.
std::string mainline_json(const TableSet& tables, const Position& position);

}  // namespace ducktb::web
