#pragma once

#include <filesystem>

#include "io/posix/descriptor.h"

namespace ducktb {

// A file that appears only when whole. The caller fills temporary(), which is removed unless commit() succeeds.
// Its name is fixed, so that a killed writer's remains are overwritten: a path has one writer at a time.
class AtomicFile {
 public:
  // Makes the folder and an empty temporary file.
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const std::filesystem::path& path() const { return path_; }
  const Descriptor& temporary() const { return temporary_; }
  // Makes the contents durable, then gives them the final name.
  void commit();

 private:
  std::filesystem::path path_;
  Descriptor temporary_;
  bool committed_ = false;
};

}  // namespace ducktb
