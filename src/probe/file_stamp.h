#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>

namespace ducktb {

// Changes when a file is replaced or written to, or when a folder's names change. All zeros if there is no such file.
struct FileStamp {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t changed_ns = 0;

  static FileStamp of(const std::filesystem::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return {};
    // Unlike the time of writing, no program can set this one back.
    return {status.st_dev, status.st_ino, status.st_size,
            status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
  }
  bool operator==(const FileStamp&) const = default;
};

}  // namespace ducktb
