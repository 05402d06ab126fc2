#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <unordered_map>

#include "io/posix/descriptor.h"

namespace ducktb {

[[noreturn]] void throw_damaged_journal(const std::filesystem::path& path, std::string_view fault = "is damaged");

template <class T>
std::span<std::uint8_t> memory_of(T& value) {
  return {reinterpret_cast<std::uint8_t*>(&value), sizeof value};
}

// A journal's keys with one hash: their index, and one file for each rank that has appended to them.
class alignas(64) JournalShard {
 public:
  enum class Tell : std::uint8_t { news, all };

  JournalShard(std::filesystem::path folder, int number, int rank, std::size_t buffer_bytes)
      : folder_(std::move(folder)), number_(number), rank_(rank), buffer_bytes_(buffer_bytes) {}

  void append(std::uint64_t key, ByteSpan bytes);
  Bytes read(std::uint64_t key);
  void begin_sync();
  void sync();

  void tell(Tell what, Bytes& out);
  // No thread may be reading.
  void learn(ByteReader& in);
  // The files that count, and how much of each.
  std::map<std::filesystem::path, std::uint64_t> extents() const;

 private:
  // Where one append lies.
  struct Place {
    std::uint64_t offset : 42 = 0;
    std::uint64_t rank : 20 = 0;
    std::uint64_t used : 1 = 0;
    std::uint64_t untold : 1 = 0;  // the other ranks have not heard of it
  };
  // A key's last append. Each append names the one before it on disk, so the index does not grow with their number.
  struct Head {
    Place place;
    std::uint32_t size = 0;   // of this append
    std::uint32_t total = 0;  // of all of the key's
  };
  // What stands before each append's bytes in a file.
  struct Header {
    std::uint64_t checksum = 0;
    Place previous;
    std::uint64_t previous_size = 0;

    std::uint64_t checksum_with(std::uint64_t key, std::uint64_t bytes_hash) const;
  };

  std::filesystem::path path(int rank) const;
  std::uint64_t& length(int rank);
  const Descriptor& file(int rank);
  Header read_buffered(std::uint64_t key, Bytes& bytes, std::span<std::uint8_t>& rest);
  std::uint64_t write(const Header& header, ByteSpan bytes);
  void flush();

  std::mutex mutex_;
  std::filesystem::path folder_;
  int number_;
  int rank_;
  std::size_t buffer_bytes_;
  std::unordered_map<std::uint64_t, Head> heads_;
  std::vector<std::uint64_t> lengths_;  // by rank: what has been written
  std::map<int, Descriptor> files_;
  Bytes buffer_;  // follows this rank's length
  bool unsynced_ = false;
};

}  // namespace ducktb
