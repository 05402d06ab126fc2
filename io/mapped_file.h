#pragma once

#include <filesystem>

#include "base/bytes.h"

namespace ducktb {

// A file's bytes, mapped for reading. It holds no descriptor. The file is not empty.
class MappedFile {
 public:
  // Throws Error, or std::bad_alloc if the process may not map so much.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  ByteSpan bytes() const { return bytes_; }

 private:
  ByteSpan bytes_;
};

}  // namespace ducktb
