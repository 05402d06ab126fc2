#pragma once

#include "builder/output/assembly.h"
#include "builder/output/table_output.h"
#include "builder/pace.h"
#include "io/packed/writing/packed_writer.h"

namespace ducktb {

// Packs a pawnless table from its tracks, with no dense copy. The file has the bytes that `convert` would give.
class StraightPacking final : public GroupFeed {
 public:
  // Trains the model, or finds it in the journal. The ranks make it together.
  StraightPacking(const ChunkGroups& groups, Assembly& assembly, const Workshop& workshop, Pace& pace);

  std::unique_ptr<TableOutput> open(const std::filesystem::path& path, Remains remains);

  void list_keys(std::uint64_t group, std::vector<Journal::Key>& keys) const override;
  std::uint64_t prepare(std::uint64_t group) override { return assembly_.prepare(group); }
  EncodedGroup encode(std::uint64_t group) const override;

 private:
  class Output;

  Bytes train(Pace& pace);
  // The first group with the same entries.
  std::uint64_t original_of(std::uint64_t group) const;
  Census count_rising(Index first, Values& values) const;

  const ChunkGroups& groups_;
  const Layout& layout_;
  Assembly& assembly_;
  const Workshop& workshop_;
  packed::Scenery scenery_;
  Color stored_ = white;
  packed::Model model_;
  std::uint64_t model_checksum_ = 0;
};

}  // namespace ducktb
