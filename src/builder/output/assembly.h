#pragma once

#include <optional>

#include "builder/output/chunk_groups.h"
#include "builder/output/slab.h"
#include "builder/workshop.h"

namespace ducktb {

// Turns solved tracks into the values of a table's chunks.
class Assembly final : public GroupFeed {
 public:
  // A slab that the threads share takes about `slab_bytes` at most.
  Assembly(const Tiling& tiling, const ChunkGroups& groups, const Workshop& workshop, std::uint64_t slab_bytes);

  // Whether a group has entries of so many tiles that the threads share a slab.
  static bool shares_slab(const Tiling& tiling);

  void list_keys(std::uint64_t group, std::vector<Journal::Key>& keys) const override;
  std::uint64_t prepare(std::uint64_t group) override;
  EncodedGroup encode(std::uint64_t group) const override;

  // Of a group that is ready. They last until this thread's next call.
  Values& values_of(std::uint64_t group) const;
  // Gets some king pairs of a pawnless table ready, in rising order and in place of all else, for chunk().
  void hold(Color to_move, const std::vector<Index>& pairs, const std::function<bool()>& must_stop);
  Chunk chunk(Index number) const;

 private:
  void share(Slab& slab, const std::function<bool()>& must_stop) const;
  std::vector<TileId> tiles_in(std::uint64_t group) const;
  Slab slab_of(std::uint64_t group) const;
  Index end_of_slab(Index first_pair) const;
  void add_keys(std::span<const TileId> tiles, std::vector<Journal::Key>& keys) const;
  void add_keys(const Slab& slab, std::vector<Journal::Key>& keys) const;
  void paint_tile(TileId id, bool with_illegal, Values& values, std::size_t first) const;
  void scatter_tile(TileId id, bool swapped, Slab& slab) const;
  void fill(std::uint64_t group, Values& values) const;

  const Tiling& tiling_;
  const ChunkGroups& groups_;
  const Workshop& workshop_;
  std::uint64_t slab_bytes_;
  std::vector<bool> colourings_;  // whether swapped
  std::optional<Slab> shared_;
  Team::Range shared_groups_{};
};

}  // namespace ducktb
