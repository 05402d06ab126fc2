#pragma once

#include <filesystem>
#include <memory>
#include <thread>

namespace ducktb {

// A lock for file systems that have none: a symbolic link that names its holder, who touches it while he lives.
// It lapses when that process has left this machine, or when it has not been touched for five minutes.
class Claim {
 public:
  // Null if another holds it.
  static std::unique_ptr<Claim> try_take(const std::filesystem::path& link);
  static bool is_held(const std::filesystem::path& link);

  explicit Claim(std::filesystem::path taken);
  ~Claim();

 private:
  std::filesystem::path link_;
  std::jthread heartbeat_;
};

}  // namespace ducktb
