#pragma once

#include <filesystem>
#include <mutex>
#include <optional>

#include "io/posix/descriptor.h"

namespace ducktb {

struct DamagedJournal : Error {
  using Error::Error;
};

[[noreturn]] void throw_damaged_journal(const std::filesystem::path& path, std::string_view fault = "is damaged");

template <class T>
std::span<std::uint8_t> memory_of(T& value) {
  return {reinterpret_cast<std::uint8_t*>(&value), sizeof value};
}

// A block has its size and checksum before it.
Bytes framed(ByteSpan block);

// A file of a journal. It only grows, and is made when its buffer first fills. Safe from many threads.
class alignas(64) LogFile {
 public:
  // With no buffer it is another rank's, and is only read.
  LogFile(std::filesystem::path path, std::size_t buffer_bytes) : path_(std::move(path)), buffer_bytes_(buffer_bytes) {}

  const std::filesystem::path& path() const { return path_; }
  bool is_own() const { return buffer_bytes_ != 0; }
  // Of what has left the buffer.
  std::uint64_t length() const { return length_; }
  // Files only grow, so of two reports the longer is the later. No thread may be reading.
  void learn_length(std::uint64_t length);

  // Returns their offset.
  std::uint64_t append(ByteSpan front, ByteSpan bytes);
  // These two throw DamagedJournal. The second moves `offset` past a framed block.
  void read(std::uint64_t offset, std::span<std::uint8_t> front, std::span<std::uint8_t> bytes);
  Bytes read_block(std::uint64_t& offset);

  void flush();
  void begin_sync();
  void sync();

 private:
  const Descriptor& descriptor();
  void write(ByteSpan front, ByteSpan bytes);

  std::filesystem::path path_;
  std::size_t buffer_bytes_;
  std::mutex mutex_;
  std::optional<Descriptor> descriptor_;
  std::uint64_t length_ = 0;
  Bytes buffer_;
  bool unsynced_ = false;
};

}  // namespace ducktb
