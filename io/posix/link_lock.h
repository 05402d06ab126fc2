#pragma once

#include <filesystem>
#include <memory>
#include <thread>

namespace ducktb {

// A lock for file systems that have none: a symbolic link that names its holder, who touches it while he lives.
// It lapses when that process has left this machine, or when it has not been touched for five minutes.
class LinkLock {
 public:
  // Null if another holds it.
  static std::unique_ptr<LinkLock> try_take(const std::filesystem::path& link);
  static bool is_held(const std::filesystem::path& link);

  explicit LinkLock(std::filesystem::path taken);
  ~LinkLock();

 private:
  std::filesystem::path link_;
  std::jthread heartbeat_;
};

}  // namespace ducktb
