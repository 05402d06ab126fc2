#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace ducktb {

class JournalShard;

struct DamagedJournal : Error {
  using Error::Error;
};

// A build's saved work: byte strings by key, which only grow, in the files of one folder. A checkpoint names the
// part that counts, so whatever a killed process wrote after it is dropped. Several ranks may share the folder:
// each writes its own files, and can read what it has heard of through take_news() and learn().
class Journal {
 public:
  using Key = std::uint64_t;

  // Starts empty. Appends stay in memory until they fill about `buffer_bytes`, or until sync().
  Journal(std::filesystem::path folder, int rank, std::size_t buffer_bytes = 0);
  ~Journal();

  const std::filesystem::path& folder() const { return folder_; }

  struct Summary {
    std::string label;  // what the work is of; every release keeps it in the same place
    Bytes progress;
  };
  // Of the folder's checkpoint, if there is one. Throws DamagedJournal, as resume() does.
  std::optional<Summary> summary() const;
  // Takes on the folder's checkpoint, and returns its progress.
  Bytes resume();
  // Deletes what it has not taken on. One rank calls it, before any rank appends.
  void trim();
  // Forgets everything and deletes the checkpoint. Returns the folder's other files, which then mean nothing.
  std::vector<std::filesystem::path> abandon();

  // These two are safe from many threads, but one key is appended to by one thread at a time.
  void append(Key key, ByteSpan bytes);
  // All that was appended, in order; empty for an unknown key. Throws DamagedJournal.
  Bytes read(Key key) const;

  // Makes this rank's appends durable, and visible to other machines.
  void sync();
  // Where this rank's appends since the last call are, for the other ranks to learn().
  Bytes take_news();
  void learn(ByteSpan news);
  // Replaces the checkpoint in one step. One rank calls it, after all have synced and it has their news.
  void checkpoint(std::string_view label, ByteSpan progress);

 private:
  JournalShard& shard(Key key) const;
  void forget();

  std::filesystem::path folder_;
  std::filesystem::path checkpoint_ = folder_ / "checkpoint";
  int rank_;
  std::size_t buffer_bytes_;
  bool resumed_ = false;
  std::vector<std::unique_ptr<JournalShard>> shards_;
};

}  // namespace ducktb
