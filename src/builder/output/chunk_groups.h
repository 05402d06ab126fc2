#pragma once

#include "io/deflate/chunk_codec.h"
#include "io/scratch/journal.h"
#include "io/table_file.h"
#include "table/statistics.h"

namespace ducktb {

struct EncodedGroup {
  std::vector<DeflatedChunk> chunks;
  Census census;
};

// A table's chunks in groups, each of which one task assembles, counts and encodes. None spans two placements.
class ChunkGroups {
 public:
  static constexpr Index chunks_per_group = 8;

  // It refers to the first two, and so follows the width of the scores.
  ChunkGroups(const TableInfo& info, const Layout& layout, Compression compression);

  const TableInfo& info() const { return info_; }
  const Layout& layout() const { return layout_; }
  Compression compression() const { return compression_; }
  std::uint64_t size() const { return 2 * layout_.placements().size() * per_placement_; }
  std::uint64_t per_placement() const { return per_placement_; }
  Index first_entry(std::uint64_t group) const {
    return group / per_placement_ * layout_.entries_per_placement() + group % per_placement_ * most_entries();
  }
  Index most_entries() const { return chunks_per_group * layout_.chunk_entries(); }
  // So many that a thread's share of a round outlasts the wait for its end.
  std::uint64_t per_thread() const;

  // Safe from many threads.
  EncodedGroup encode(std::uint64_t group, const Values& values) const;

 private:
  const TableInfo& info_;
  const Layout& layout_;
  Compression compression_;
  Index per_placement_;
};

// Where encoded groups come from.
class GroupFeed {
 public:
  virtual ~GroupFeed() = default;

  // Adds what encode() will read from the journal, for a rank to focus on.
  virtual void list_keys(std::uint64_t /*group*/, std::vector<Journal::Key>& /*keys*/) const {}
  // Gets this group ready, unless the build must stop. Returns how many are ready from it on.
  virtual std::uint64_t prepare(std::uint64_t /*group*/) { return std::uint64_t{1} << 48; }
  // Safe from many threads.
  virtual EncodedGroup encode(std::uint64_t group) const = 0;
};

}  // namespace ducktb
