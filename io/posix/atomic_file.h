#pragma once

#include <filesystem>

#include "io/posix/descriptor.h"

namespace ducktb {

// What becomes of the temporary file of an earlier writer.
enum class Remains : std::uint8_t { overwrite, take_up };

// A file that appears only when whole. The caller fills temporary(), which is removed unless commit() succeeds.
// Its name is fixed, so that a killed writer's remains are found: a path has one writer at a time.
class AtomicFile {
 public:
  // Makes the folder and the temporary file.
  explicit AtomicFile(std::filesystem::path path, Remains remains = Remains::overwrite);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  static std::filesystem::path temporary_path(const std::filesystem::path& path) { return path.string() + ".partial"; }
  const std::filesystem::path& path() const { return path_; }
  const Descriptor& temporary() const { return temporary_; }
  // Makes the temporary file durable, and leaves it for a later writer to take up.
  void keep();
  // Makes the contents durable, then gives them the final name.
  void commit();

 private:
  std::filesystem::path path_;
  Descriptor temporary_;
  bool kept_;
};

}  // namespace ducktb
