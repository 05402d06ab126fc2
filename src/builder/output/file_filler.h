#pragma once

#include "builder/output/chunk_groups.h"
#include "builder/output/table_output.h"
#include "builder/pace.h"
#include "builder/workshop.h"

namespace ducktb {

// Encodes a table's chunks on all ranks and threads, straight into the leader's unfinished file. The journal gets a
// receipt for each group, with which a later run checks that file and goes on with it.
class FileFiller {
 public:
  FileFiller(std::filesystem::path path, const TableInfo& info, const BuildOptions& options, const Workshop& workshop,
             SavedWork& work, Pace& pace)
      : path_(std::move(path)), info_(info), options_(options), workshop_(workshop), work_(work), pace_(pace) {}

  // Returns the file, to be committed; null on the other ranks.
  std::unique_ptr<TableOutput> fill(const ChunkGroups& groups);

 private:
  Journal::Key receipt_key(std::uint64_t group) const;
  void open_file();
  bool take_up_file();
  void run_round(const ChunkGroups& groups, std::uint64_t count);
  void send_to_leader(std::vector<ChunkGroups::Encoded>& encoded) const;

  struct Placed {
    std::uint64_t group;
    PlacedChunks chunks;
  };
  void write(Placed placed);

  std::filesystem::path path_;
  const TableInfo& info_;
  const BuildOptions& options_;
  const Workshop& workshop_;
  SavedWork& work_;
  Pace& pace_;
  std::unique_ptr<TableOutput> output_;
  std::vector<ChunkGroups::Encoded> to_place_;  // the last groups before the milestone
  std::vector<Placed> to_write_;
};

}  // namespace ducktb
