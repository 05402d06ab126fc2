#include "io/posix/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace ducktb {
namespace {

std::string lock_path(const std::filesystem::path& target) { return target.string() + ".lock"; }

bool still_has_its_name(const Descriptor& file) {
  struct stat held {};
  struct stat named {};
  return ::fstat(file.number(), &held) == 0 && ::stat(file.path().c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

std::unique_ptr<FileLock> FileLock::try_take(const std::filesystem::path& target) {
  for (;;) {
    auto file = std::make_unique<Descriptor>(lock_path(target), O_RDWR | O_CREAT);
    if (::flock(file->number(), LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) return nullptr;
      throw_file_error("lock", file->path(), errno);
    }
    // The last holder may have deleted the file between our open and our flock.
    if (still_has_its_name(*file)) return std::make_unique<FileLock>(std::move(file));
  }
}

bool FileLock::may_be_left_over(const std::filesystem::path& target) {
  return ::access(lock_path(target).c_str(), W_OK) == 0;
}

FileLock::~FileLock() { ::unlink(file_->path().c_str()); }

}  // namespace ducktb
