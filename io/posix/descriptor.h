#pragma once

#include <filesystem>
#include <string_view>

#include "base/bytes.h"

namespace ducktb {

// Throws an Error that names the action, the path, the cause in `error` (an errno) and its cure.
[[noreturn]] void throw_file_error(std::string_view action, const std::filesystem::path& path, int error);

// Creates a folder and those above it. Throws Error.
void make_folder(const std::filesystem::path& folder);

// Throws Error, unless the file is gone or was never there.
void remove_file(const std::filesystem::path& path);

struct FilePiece {
  std::uint64_t offset;
  ByteSpan bytes;
};

// An open file, read and written at given offsets, so that threads can share it. Failures throw Error.
class Descriptor {
 public:
  // `flags` are those of open(2).
  Descriptor(std::filesystem::path path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }
  const std::filesystem::path& path() const { return path_; }

  void write(std::uint64_t offset, ByteSpan bytes) const;
  // Pieces that follow each other share a system call.
  void write(std::span<const FilePiece> pieces) const;
  std::uint64_t size() const;
  void resize(std::uint64_t size) const;
  // Fills `first`, then `second`. False if the file ends before that.
  bool read(std::uint64_t offset, std::span<std::uint8_t> first, std::span<std::uint8_t> second = {}) const;
  // Sends what has been written on its way to the disk, so that sync() has less to wait for.
  void begin_sync() const;
  void sync() const;

 private:
  std::filesystem::path path_;
  int number_;
};

}  // namespace ducktb
