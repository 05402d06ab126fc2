#include "io/posix/link_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <ctime>
#include <mutex>

#include "io/posix/descriptor.h"
#include "io/posix/shared_folder.h"

namespace ducktb {
namespace {

constexpr std::chrono::seconds heartbeat_interval{20};
// Well above the time for which NFS caches a file's times.
constexpr std::time_t seconds_until_lapse = 300;

std::string link_target(const std::filesystem::path& link) {
  std::error_code missing;
  return std::filesystem::read_symlink(link, missing).string();
}

// Containers on one machine may share its name, but not its process numbers.
std::string process_space() {
  utsname machine{};
  ::uname(&machine);
  return fmt::format("{} {} ", &machine.nodename[0], link_target("/proc/self/ns/pid"));
}

std::string own_signature() { return process_space() + std::to_string(::getpid()); }

bool try_to_sign(const std::filesystem::path& link) {
  if (::symlink(own_signature().c_str(), link.c_str()) == 0) return true;
  if (errno != EEXIST) throw_file_error("create", link, errno);
  return false;
}

bool has_lapsed(const std::filesystem::path& link) {
  struct stat status {};
  if (!await_name(link) || ::lstat(link.c_str(), &status) != 0) return false;
  if (std::time(nullptr) - status.st_mtime > seconds_until_lapse) return true;
  const std::string holder = link_target(link);
  const std::string here = process_space();
  return holder.starts_with(here) && ::kill(std::atoi(&holder[here.size()]), 0) != 0 && errno == ESRCH;
}

// Only the holder of a second link may replace the first, so two who find it lapsed do not both succeed.
bool try_to_inherit(const std::filesystem::path& link) {
  const std::filesystem::path heir = link.string() + ".next";
  if (has_lapsed(heir)) ::unlink(heir.c_str());
  if (!try_to_sign(heir)) return false;
  if (has_lapsed(link) && ::rename(heir.c_str(), link.c_str()) == 0) return true;
  ::unlink(heir.c_str());
  return false;
}

}  // namespace

std::unique_ptr<LinkLock> LinkLock::try_take(const std::filesystem::path& link) {
  return try_to_sign(link) || (has_lapsed(link) && try_to_inherit(link)) ? std::make_unique<LinkLock>(link) : nullptr;
}

bool LinkLock::is_held(const std::filesystem::path& link) { return is_listed(link) && !has_lapsed(link); }

LinkLock::LinkLock(std::filesystem::path taken)
    : link_(std::move(taken)), heartbeat_([this](const std::stop_token& released) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any timer;
        while (!timer.wait_for(lock, released, heartbeat_interval, [&] { return released.stop_requested(); }))
          ::utimensat(AT_FDCWD, link_.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
      }) {}

LinkLock::~LinkLock() {
  if (link_target(link_) == own_signature()) ::unlink(link_.c_str());
}

}  // namespace ducktb
