#include "io/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <new>

#include "io/posix/descriptor.h"

namespace ducktb {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const Descriptor file(path, O_RDONLY);
  struct stat status {};
  if (::fstat(file.number(), &status) != 0) throw_file_error("read", path, errno);
  const auto size = static_cast<std::size_t>(status.st_size);
  const void* first = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number(), 0);
  if (first == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  if (first == MAP_FAILED) throw_file_error("map", path, errno);
  bytes_ = {static_cast<const std::uint8_t*>(first), size};
}

MappedFile::~MappedFile() { ::munmap(const_cast<std::uint8_t*>(bytes_.data()), bytes_.size()); }

}  // namespace ducktb
