#pragma once

#include <filesystem>
#include <memory>

#include "io/posix/descriptor.h"
#include "io/posix/link_lock.h"

namespace ducktb {

// The sole right to make one file, among all processes and threads. It is freed when its holder dies.
class FileLock {
 public:
  // Null if another holds it. The lock is the file `target`.lock, which exists only while it is held.
  static std::unique_ptr<FileLock> try_take(const std::filesystem::path& target);
  static bool is_held(const std::filesystem::path& target);
  // Whether the lock has a file, held or not, that this process could remove.
  static bool may_be_left_over(const std::filesystem::path& target);

  FileLock(std::unique_ptr<Descriptor> file, std::unique_ptr<LinkLock> claim)
      : file_(std::move(file)), claim_(std::move(claim)) {}
  ~FileLock();

 private:
  std::unique_ptr<Descriptor> file_;
  std::unique_ptr<LinkLock> claim_;  // where there is no flock
};

}  // namespace ducktb
