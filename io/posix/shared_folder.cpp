#include "io/posix/shared_folder.h"

#include <chrono>
#include <thread>

namespace ducktb {
namespace {

constexpr std::chrono::seconds longest_name_cache{70};

bool name_is_seen(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::symlink_status(path, error).type() != std::filesystem::file_type::not_found;
}

bool folder_lists(const std::filesystem::path& path) {
  std::error_code error;
  for (std::filesystem::directory_iterator file(std::filesystem::absolute(path).parent_path(), error), end; file != end;
       file.increment(error))
    if (file->path().filename() == path.filename()) return true;
  return false;
}

}  // namespace

// Listing the folder also makes most clients forget what they knew of it.
bool await_name(const std::filesystem::path& path) {
  const auto limit = std::chrono::steady_clock::now() + longest_name_cache;
  while (!name_is_seen(path)) {
    if (!folder_lists(path) || std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

bool is_listed(const std::filesystem::path& path) { return folder_lists(path) && await_name(path); }

}  // namespace ducktb
