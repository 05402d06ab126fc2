#pragma once

#include <filesystem>
#include <string>

namespace ducktb {

// "cannot write PATH: " and what the errno means, with the cure where there is one.
std::string write_failure(const std::filesystem::path& path, int error_number);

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
  const std::filesystem::path& temporary() const { return temporary_; }
  // Makes the contents durable, then gives them the final name.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  bool committed_ = false;
};

}  // namespace ducktb
