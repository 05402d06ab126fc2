#pragma once

#include "builder/team.h"
#include "io/table_writer.h"

namespace ducktb {

// A network file system may write back a whole page for a part of it, so no page of a file may have two writers. This
// cuts a rank's pieces down to the pages that they fill, and has the leader write the rest. All ranks call it together.
void leave_shared_pages_to_leader(std::vector<PlacedChunks>& groups, const Descriptor& file, Team& team);

}  // namespace ducktb
