#include "io/posix/atomic_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace ducktb {
namespace {

std::filesystem::path folder_holding(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::filesystem::path make_way_for_temporary(const std::filesystem::path& path, Remains remains) {
  make_folder(folder_holding(path));
  std::filesystem::path temporary = AtomicFile::temporary_path(path);
  if (remains == Remains::overwrite) ::unlink(temporary.c_str());
  return temporary;
}

}  // namespace

AtomicFile::AtomicFile(std::filesystem::path path, Remains remains)
    : path_(std::move(path)),
      temporary_(make_way_for_temporary(path_, remains),
                 O_RDWR | O_CREAT | (remains == Remains::overwrite ? O_TRUNC : 0)),
      kept_(remains == Remains::take_up) {}

AtomicFile::~AtomicFile() {
  if (!kept_) ::unlink(temporary_.path().c_str());
}

void AtomicFile::keep() {
  temporary_.sync();
  kept_ = true;
}

void AtomicFile::commit() {
  temporary_.sync();
  if (::rename(temporary_.path().c_str(), path_.c_str()) != 0) throw_file_error("write", path_, errno);
  kept_ = true;
  Descriptor(folder_holding(path_), O_RDONLY).sync();
}

}  // namespace ducktb
