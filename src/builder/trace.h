#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

// What --trace records for scripts/simulate-cores. Times are nanoseconds of a thread's own work. The lines are:
//
//   threads COUNT RULES METRIC              how the build ran
//   start TIME                              the work before any table
//   plan TABLE ENTRIES MEMORY [SMALLER...]  a table to build, and those that it waits for
//   table TABLE                             the lines that follow are this table's; tables take turns in the file
//   phase NAME
//   serial TIME
//   parallel TASK...                        a loop; a task is TIME, and TIME/COUNT stands for so many short ones
//   groups TASK...                          likewise, but it is never one of a series of rounds
//   even TIME                               a loop that is cut into as many like tasks as there are threads

namespace ducktb {

// Throws Error if it cannot.
void begin_trace(const std::filesystem::path& trace, std::string_view heading);

// What the calling thread has worked since it last asked, here or through a TableTrace.
std::int64_t take_thread_time();

// Adds one table's lines to a trace. All that its thread does outside the loops counts as serial.
class TableTrace {
 public:
  enum class Loop : std::uint8_t { parallel, groups, even };

  TableTrace(std::filesystem::path trace, std::string_view table);

  void begin_phase(std::string_view name);
  void run(Loop loop, std::size_t count, const std::function<void(std::size_t)>& task);
  // Throws Error if the lines cannot be written.
  void flush();

 private:
  void note_serial_time();

  std::filesystem::path path_;
  std::string table_;
  std::string lines_;
};

}  // namespace ducktb
