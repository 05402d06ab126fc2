#include "io/atomic_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

namespace ducktb {
namespace {

std::filesystem::path folder_holding(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::filesystem::path make_way_for_temporary(const std::filesystem::path& path) {
  make_folder(folder_holding(path));
  std::filesystem::path temporary = path.string() + ".partial";
  ::unlink(temporary.c_str());
  return temporary;
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)), temporary_(make_way_for_temporary(path_), O_WRONLY | O_CREAT | O_TRUNC) {}

AtomicFile::~AtomicFile() {
  if (committed_) return;
  // HDF5 may keep a file open after a failed write, which would hold on to its space.
  std::ignore = ::ftruncate(temporary_.number(), 0);
  ::unlink(temporary().c_str());
}

void AtomicFile::commit() {
  temporary_.sync();
  if (::rename(temporary().c_str(), path_.c_str()) != 0) throw_file_error("write", path_, errno);
  committed_ = true;
  Descriptor(folder_holding(path_), O_RDONLY).sync();
}

}  // namespace ducktb
