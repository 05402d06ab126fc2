#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/bytes.h"

namespace ducktb {

struct DamagedJournal : Error {
  using Error::Error;
};

// A build's saved work: byte strings by key, which only grow, in the files of one folder. A checkpoint names the
// part that counts, so whatever a killed process wrote after it is dropped. Several ranks may share the folder:
// each writes its own files, and can read what it has heard of through take_news() and learn().
class Journal {
 public:
  using Key = std::uint64_t;

  // Starts empty. `identity` says what is being built; a checkpoint of anything else is foreign. Appends
  // stay in memory until they fill about `buffer_bytes`, or until sync().
  Journal(std::filesystem::path folder, std::string identity, int rank, std::size_t buffer_bytes = 0);
  ~Journal();

  // Takes on the folder's checkpoint and returns its progress, if there is one. Throws DamagedJournal.
  std::optional<Bytes> resume();
  // Deletes what the checkpoint does not name. One rank calls it, before any rank appends.
  void trim();
  // Forgets everything and deletes the checkpoint. Returns the folder's other files, which then mean nothing.
  std::vector<std::filesystem::path> abandon();
  // That, and deletes the folder.
  void discard();

  // These three are safe from many threads, but one key is appended to by one thread at a time.
  void append(Key key, ByteSpan bytes);
  bool contains(Key key) const;
  // All that was appended, in order; empty for an unknown key. Throws DamagedJournal.
  Bytes read(Key key) const;

  // Makes this rank's appends durable, and visible to other machines.
  void sync();
  // Where this rank's appends since the last call are, for the other ranks to learn().
  Bytes take_news();
  void learn(ByteSpan news);
  // Replaces the checkpoint in one step. One rank calls it, after all have synced and it has their news.
  void checkpoint(ByteSpan progress);

  // The memory that its index takes.
  std::size_t index_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ducktb
