#include "io/atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>

#include "chess/error.h"

namespace ducktb {
namespace {

std::string_view cure_for(int error_number) {
  switch (error_number) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "; free some space, or choose another folder with --dir";
    case EACCES:
    case EPERM:
    case EROFS:
    case ENOTDIR:
    case ENOENT:
      return "; choose a writable folder with --dir";
    default:
      return "";
  }
}

// Some file systems cannot sync a folder. The rename is atomic there too, so that is no failure.
void sync_new_name(const std::filesystem::path& path) {
  const int folder = ::open(path.has_parent_path() ? path.parent_path().c_str() : ".", O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  ::fsync(folder);
  ::close(folder);
}

}  // namespace

std::string write_failure(const std::filesystem::path& path, int error_number) {
  return fmt::format("cannot write {}: {}{}", path.string(), std::generic_category().message(error_number),
                     cure_for(error_number));
}

AtomicFile::AtomicFile(std::filesystem::path path) : path_(std::move(path)), temporary_(path_.string() + ".partial") {
  std::error_code error;
  if (path_.has_parent_path()) std::filesystem::create_directories(path_.parent_path(), error);
  if (error) throw Error(write_failure(path_, error.value()));
  ::unlink(temporary_.c_str());
  descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error(write_failure(path_, errno));
}

AtomicFile::~AtomicFile() {
  if (!committed_) {
    // HDF5 may keep a file open after a failed write, which would hold on to its space.
    std::ignore = ::ftruncate(descriptor_, 0);
    ::unlink(temporary_.c_str());
  }
  ::close(descriptor_);
}

void AtomicFile::commit() {
  if (::fsync(descriptor_) != 0 || ::rename(temporary_.c_str(), path_.c_str()) != 0)
    throw Error(write_failure(path_, errno));
  committed_ = true;
  sync_new_name(path_);
}

}  // namespace ducktb
