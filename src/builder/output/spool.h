#pragma once

#include "builder/output/chunk_groups.h"
#include "builder/pace.h"
#include "builder/workshop.h"

namespace ducktb {

// The encoded groups of a table with pawns wait in the journal, where they take a third of their tracks' room. They
// cannot go straight into the file, since only the last stage tells whether its scores need two bytes.
class Spool final : public GroupFeed {
 public:
  Spool(const ChunkGroups& groups, const Workshop& workshop) : groups_(groups), workshop_(workshop) {}

  // Takes the remaining groups of these placements.
  void add(std::span<const std::uint32_t> placements, GroupFeed& feed, Pace& pace) const;

  void list_keys(std::uint64_t group, std::vector<Journal::Key>& keys) const override;
  // Encodes it anew if the table's scores or compression have changed since.
  EncodedGroup encode(std::uint64_t group) const override;

 private:
  void save(std::uint64_t group, const EncodedGroup& encoded) const;

  const ChunkGroups& groups_;
  const Workshop& workshop_;
};

}  // namespace ducktb
