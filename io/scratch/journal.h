#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "io/scratch/log_file.h"

namespace ducktb {

class JournalVolume;

// A build's saved work: byte strings by key, which only grow, in the files of one folder. A checkpoint names the
// part that counts, so whatever a killed process wrote after it is dropped. Several ranks may share the folder:
// each writes its own files, and holds in memory only the keys that it has appended to or focused on.
class Journal {
 public:
  using Volume = std::uint32_t;
  struct Key {
    Volume volume = 0;  // a volume's records are dropped together
    std::uint64_t number = 0;
    auto operator<=>(const Key&) const = default;
  };

  // Starts empty. A volume's appends stay in memory until they fill about `buffer_bytes`, or until sync().
  Journal(std::filesystem::path folder, int rank, std::size_t buffer_bytes = 0, int threads = 1);
  ~Journal();

  const std::filesystem::path& folder() const { return folder_; }

  struct Summary {
    std::string label;  // what the work is of; every release keeps it in the same place
    Bytes progress;
  };
  // Of the folder's checkpoint, if there is one. Throws DamagedJournal, as resume() does.
  std::optional<Summary> summary() const;
  // Takes on the folder's checkpoint, and returns its progress. A rank among others takes no keys, and focuses later.
  Bytes resume(bool takes_keys = true);
  // Deletes what it has not taken on. One rank calls it, before any rank appends.
  void trim();
  // Forgets everything and deletes the checkpoint. Returns the folder's other files, which then mean nothing.
  std::vector<std::filesystem::path> abandon();

  // These two are safe from many threads, but one key is appended to by one thread at a time.
  void append(Key key, ByteSpan bytes);
  // All that was appended, in order; empty for an unknown key. Throws DamagedJournal.
  Bytes read(Key key) const;

  // Forgets a volume, and returns its files. They may be deleted once no checkpoint names them.
  std::vector<std::filesystem::path> drop(Volume volume);
  bool checkpoint_names(Volume volume) const;

  // Makes this rank's appends durable, and visible to other machines.
  void sync();
  // The lengths of this rank's files, for the others to learn() after a sync().
  Bytes own_lengths() const { return lengths(true); }
  void learn(ByteSpan lengths);
  // From now on it knows these keys and no others, whichever rank has appended to them.
  void focus(std::vector<Key> keys);
  std::size_t keys_in_memory() const;
  // Replaces the checkpoint in one step. One rank calls it, after all have synced and it has learnt their lengths.
  void checkpoint(std::string_view label, ByteSpan progress);

 private:
  JournalVolume* find(Volume volume) const;
  JournalVolume& open(Volume volume);
  Bytes lengths(bool own_only) const;
  void forget();
  void note_checkpoint();

  std::filesystem::path folder_;
  std::filesystem::path checkpoint_ = folder_ / "checkpoint";
  int rank_;
  std::size_t buffer_bytes_;
  int logs_;
  bool resumed_ = false;
  mutable std::shared_mutex volumes_mutex_;
  std::map<Volume, std::unique_ptr<JournalVolume>> volumes_;
  std::vector<Volume> in_checkpoint_;
};

}  // namespace ducktb
