#pragma once

#include <filesystem>
#include <memory>

#include "io/posix/descriptor.h"

namespace ducktb {

// The sole right to make one file, among all processes and threads. The system frees it when its holder dies.
class FileLock {
 public:
  // Null if another holds it. The lock is the file `target`.lock, which exists only while it is held.
  static std::unique_ptr<FileLock> try_take(const std::filesystem::path& target);
  // Whether the lock has a file, held or not, that this process could remove.
  static bool may_be_left_over(const std::filesystem::path& target);

  explicit FileLock(std::unique_ptr<Descriptor> locked) : file_(std::move(locked)) {}
  ~FileLock();

 private:
  std::unique_ptr<Descriptor> file_;
};

}  // namespace ducktb
