#include "io/posix/descriptor.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "io/posix/shared_folder.h"

namespace ducktb {
namespace {

std::string_view cure_for_errno(int error) {
  switch (error) {
    case ENOSPC:
    case EDQUOT:
      return "; free some space or choose another folder, then run the same command again";
    case EFBIG:
      return "; raise the limit on file size (ulimit -f), then run the same command again";
    case EACCES:
    case EPERM:
    case EROFS:
    case ENOTDIR:
    case ENOENT:
      return "; choose a folder that you can write to";
    case EMFILE:
      return "; raise the limit on open files (ulimit -n)";
    default:
      return "";
  }
}

}  // namespace

void throw_file_error(std::string_view action, const std::filesystem::path& path, int error) {
  throw Error(fmt::format("cannot {} {}: {}{}", action, path.string(), std::generic_category().message(error),
                          cure_for_errno(error)));
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  // Another machine may have made one of them.
  if (error == std::errc::file_exists && (!folder.has_parent_path() || await_name(folder.parent_path()))) {
    await_name(folder);
    std::filesystem::create_directories(folder, error);
  }
  if (error) throw_file_error("create the folder", folder, error.value());
}

void remove_file(const std::filesystem::path& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw_file_error("remove", path, errno);
}

Descriptor::Descriptor(std::filesystem::path path, int flags)
    : path_(std::move(path)), number_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) throw_file_error((flags & O_CREAT) != 0 ? "create" : "open", path_, errno);
}

Descriptor::~Descriptor() { ::close(number_); }

void Descriptor::write(std::uint64_t offset, ByteSpan bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::pwrite(number_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw_file_error("write", path_, errno);
    bytes = bytes.subspan(written);
    offset += written;
  }
}

void Descriptor::write(std::span<const FilePiece> pieces) const {
  std::array<iovec, 64> parts;
  while (!pieces.empty()) {
    std::size_t count = 0;
    for (std::uint64_t end = pieces[0].offset; count < std::min(parts.size(), pieces.size()); ++count) {
      const auto [offset, bytes] = pieces[count];
      if (offset != std::exchange(end, end + bytes.size())) break;
      parts[count] = {const_cast<std::uint8_t*>(bytes.data()), bytes.size()};
    }
    const auto first = static_cast<off_t>(pieces[0].offset);
    std::size_t written = std::max<ssize_t>(0, ::pwritev(number_, parts.data(), static_cast<int>(count), first));
    // After a short or failed call, plain writes finish the job or name the cause.
    for (const auto [offset, bytes] : pieces.first(count)) {
      const std::size_t done = std::min(written, bytes.size());
      write(offset + done, bytes.subspan(done));
      written -= done;
    }
    pieces = pieces.subspan(count);
  }
}

std::uint64_t Descriptor::size() const {
  struct stat status {};
  if (::fstat(number_, &status) != 0) throw_file_error("read", path_, errno);
  return status.st_size;
}

void Descriptor::resize(std::uint64_t size) const {
  if (::ftruncate(number_, static_cast<off_t>(size)) != 0) throw_file_error("write", path_, errno);
}

bool Descriptor::read(std::uint64_t offset, std::span<std::uint8_t> first, std::span<std::uint8_t> second) const {
  while (!first.empty() || !second.empty()) {
    const std::array<iovec, 2> parts{{{first.data(), first.size()}, {second.data(), second.size()}}};
    const ssize_t got = ::preadv(number_, parts.data(), parts.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw_file_error("read", path_, errno);
    if (got == 0) return false;
    const std::size_t in_first = std::min<std::size_t>(got, first.size());
    first = first.subspan(in_first);
    second = second.subspan(got - in_first);
    offset += got;
  }
  return true;
}

void Descriptor::begin_sync() const { ::sync_file_range(number_, 0, 0, SYNC_FILE_RANGE_WRITE); }

void Descriptor::sync() const {
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (::fsync(number_) != 0 && errno != EINVAL) throw_file_error("write", path_, errno);
}

}  // namespace ducktb
