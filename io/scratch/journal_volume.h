#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory_resource>
#include <unordered_map>

#include "io/scratch/log_file.h"

namespace ducktb {

// The records of a journal that are dropped together. Each rank has its own logs, and an index of what it put there.
class JournalVolume {
 public:
  static constexpr int most_logs = 16;

  // Its files' names begin with `stem`. This rank appends to so many logs.
  JournalVolume(std::filesystem::path stem, int rank, int logs, std::size_t buffer_bytes);

  // These two are safe from many threads, and no other call runs beside them.
  void append(std::uint64_t key, ByteSpan bytes);
  Bytes read(std::uint64_t key);

  // Puts the appends since the last call into this rank's index.
  void write_index();
  // After write_index(): forgets all keys, or looks the wanted ones up in every rank's index.
  void forget_keys();
  void recall_keys(const std::function<bool(std::uint64_t)>& wanted);
  std::size_t keys() const;

  LogFile& file(int number);
  std::map<int, LogFile>& files() { return files_; }

 private:
  static constexpr int files_per_rank = most_logs + 1;  // the last is the index
  static constexpr int shard_bits = 5;

  // Where one append lies.
  struct Place {
    std::uint64_t offset : 42 = 0;
    std::uint64_t file : 20 = 0;
    std::uint64_t used : 1 = 0;
    std::uint64_t unindexed : 1 = 0;
  };
  // A key's last append. Each append names the one before it on disk, so memory does not grow with their number.
  struct Head {
    Place place;
    std::uint32_t size = 0;   // of this append
    std::uint32_t total = 0;  // of all of the key's
  };
  // What stands before each append's bytes in a log.
  struct Header {
    std::uint64_t checksum = 0;
    Place previous;
    std::uint64_t previous_size = 0;

    std::uint64_t checksum_with(std::uint64_t key, ByteSpan bytes) const;
  };
  struct alignas(64) Shard {
    std::mutex mutex;
    // On the heap, heads would lie between the tiles, and leave it in holes that slow every later allocation.
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::uint64_t, Head> heads{&memory};
  };

  static std::size_t shard_number(std::uint64_t key) { return key * 0x9e3779b97f4a7c15 >> (64 - shard_bits); }
  Head head_of(std::uint64_t key);

  std::array<Shard, 1 << shard_bits> shards_;
  std::filesystem::path stem_;
  int rank_;
  int logs_;
  std::size_t buffer_bytes_;
  std::map<int, LogFile> files_;
};

}  // namespace ducktb
