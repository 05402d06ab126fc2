#pragma once

#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <span>
#include <string_view>

namespace ducktb {

// Runs one table's parallel loops. Given a file, it notes there how long each task took, and each serial stretch
// between the loops. Every task waits for the loop before its own, so that is all that a replay needs.
class Tasks {
 public:
  Tasks(const std::filesystem::path& trace, std::string_view table);

  void run(std::size_t count, const std::function<void(std::size_t)>& task);
  void begin_phase(std::string_view name);

 private:
  void note_serial_time();

  std::ofstream trace_;
  std::chrono::nanoseconds serial_since_{};
};

}  // namespace ducktb
