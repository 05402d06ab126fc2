#pragma once

#include <string>

#include "probe/ranker.h"

namespace ducktb::web {

// The JSON of /standard and /duck.
std::string probe_json(const Ranker& ranker, const Position& position);

// The JSON of /mainline under each. Throws MissingTable.
std::string mainline_json(const Ranker& ranker, const Position& position);

}  // namespace ducktb::web
