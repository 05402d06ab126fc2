#include "io/posix/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace ducktb {
namespace {

std::string lock_path(const std::filesystem::path& target) { return target.string() + ".lock"; }

std::string claim_path(const std::filesystem::path& target) { return target.string() + ".claim"; }

bool lacks_flock(int error) { return error == ENOSYS || error == ENOLCK || error == EOPNOTSUPP || error == EINVAL; }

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
      if (!lacks_flock(errno)) throw_file_error("lock", file->path(), errno);
      std::unique_ptr<LinkLock> claim = LinkLock::try_take(claim_path(target));
      return claim ? std::make_unique<FileLock>(std::move(file), std::move(claim)) : nullptr;
    }
    // The last holder may have deleted the file between our open and our flock.
    if (still_has_its_name(*file)) return std::make_unique<FileLock>(std::move(file), nullptr);
  }
}

bool FileLock::is_held(const std::filesystem::path& target) {
  const int file = ::open(lock_path(target).c_str(), O_RDONLY | O_CLOEXEC);
  const bool locked = file >= 0 && ::flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (file >= 0) ::close(file);
  return locked || LinkLock::is_held(claim_path(target));
}

bool FileLock::may_be_left_over(const std::filesystem::path& target) {
  return ::access(lock_path(target).c_str(), W_OK) == 0;
}

FileLock::~FileLock() { ::unlink(file_->path().c_str()); }

}  // namespace ducktb
