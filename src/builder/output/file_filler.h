#pragma once

#include <optional>

#include "builder/output/chunk_groups.h"
#include "builder/output/table_output.h"
#include "builder/pace.h"
#include "builder/workshop.h"

namespace ducktb {

// Puts a table's groups into its unfinished file. Every rank and thread encodes and writes its own, and the leader
// only chooses their places. The journal gets a receipt for each, with which a later run checks the file and goes on.
class FileFiller {
 public:
  FileFiller(std::filesystem::path path, const ChunkGroups& groups, const BuildOptions& options,
             const Workshop& workshop, SavedWork& work, Pace& pace)
      : path_(std::move(path)), groups_(groups), options_(options), workshop_(workshop), work_(work), pace_(pace) {}

  using Opener = std::function<std::unique_ptr<TableOutput>(Remains remains)>;
  // Returns the file, to be committed; null on the other ranks.
  std::unique_ptr<TableOutput> fill(GroupFeed& feed, const Opener& open);

 private:
  Journal::Key receipt_key(std::uint64_t group) const;
  void open_file(const Opener& open);
  bool take_up_file(const Opener& open);
  void run_round(const GroupFeed& feed, Team::Range own);
  std::vector<Bytes> place_noticed();
  void take_places(ByteSpan places);
  void drain(const GroupFeed& feed);

  std::filesystem::path path_;
  const ChunkGroups& groups_;
  const BuildOptions& options_;
  const Workshop& workshop_;
  SavedWork& work_;
  Pace& pace_;
  std::unique_ptr<TableOutput> output_;
  std::optional<Descriptor> file_;
  std::uint64_t placed_ = 0;
  std::vector<Bytes> notices_;  // by rank: the census and the receipt of each group that awaits its places
  std::vector<PlacedChunks> to_place_;
  std::vector<PlacedChunks> to_write_;
};

}  // namespace ducktb
