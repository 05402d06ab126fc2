#include "cli/output/build_progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "base/units.h"
#include "builder/builder.h"
#include "cli/output/streams.h"

namespace ducktb {
namespace {

constexpr double terminal_interval_seconds = 0.2;
constexpr double log_interval_seconds = 10;
constexpr const char* erase_line = "\r\x1b[K";

bool stderr_can_redraw() {
  const char* kind = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t stderr_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

std::string describe_progress(const Progress& progress, double changes_per_second) {
  constexpr std::array<std::string_view, 4> phases{"setting up", "solving", "compressing", "writing"};
  std::string text(phases[static_cast<std::size_t>(progress.phase)]);
  if (progress.total > 1) text += fmt::format(" {}%", 100 * progress.done / progress.total);
  if (progress.phase != Phase::solving) return text;
  return fmt::format("{}, ply {}, {} scores/s", text, progress.ply, format_count(changes_per_second));
}

std::string describe_tables_left(std::size_t tables) {
  return tables == 0 ? "" : fmt::format(" ({} more table{} to go)", tables, tables == 1 ? "" : "s");
}

}  // namespace

ProgressDisplay::ProgressDisplay() : terminal_(stderr_can_redraw()) {}

ProgressDisplay::~ProgressDisplay() {
  if (terminal_) std::fputs(erase_line, stderr);
}

void ProgressDisplay::on_start(const Material& material, std::size_t tables_left) {
  const std::scoped_lock lock(mutex_);
  running_[material].status = describe_progress({}, 0);
  tables_left_ = tables_left;
  if (terminal_)
    redraw();
  else
    print_line(fmt::format("{}: started{}", material.name(), describe_tables_left(tables_left)));
}

void ProgressDisplay::on_progress(const Material& material, const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  Running& table = running_[material];
  // A resumed build begins with scores that this run did not settle.
  const std::uint64_t before = std::min(table.shown_changes.value_or(progress.changes), progress.changes);
  table.shown_changes = before;
  const double seconds = std::chrono::duration<double>(Clock::now() - table.shown_at).count();
  if (seconds < (terminal_ ? terminal_interval_seconds : log_interval_seconds)) return;
  table.status = describe_progress(progress, static_cast<double>(progress.changes - before) / seconds);
  table.shown_at = Clock::now();
  table.shown_changes = progress.changes;
  if (terminal_)
    redraw();
  else
    print_line(fmt::format("{}: {}", material.name(), table.status));
}

void ProgressDisplay::on_finish(const BuildResult& result) {
  const std::scoped_lock lock(mutex_);
  running_.erase(result.material);
  if (terminal_)
    redraw();
  else if (result.built)
    print_line(fmt::format("{}: finished in {}", result.material.name(), format_seconds(total_seconds(result))));
}

void ProgressDisplay::on_note(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  print_line(text);
}

void ProgressDisplay::print_line(std::string_view text) {
  if (terminal_) std::fputs(erase_line, stderr);
  print_message(text);
  if (terminal_) redraw();
}

void ProgressDisplay::redraw() const {
  std::string line;
  for (const auto& [material, table] : running_)
    line += fmt::format("{}{}: {}", line.empty() ? "" : " | ", material.name(), table.status);
  // A line that wraps cannot be erased.
  const std::string left = line.empty() ? "" : describe_tables_left(tables_left_);
  const std::size_t room = stderr_columns() - 1;
  line = line.substr(0, room > 2 * left.size() ? room - left.size() : room) + left;
  std::fputs((erase_line + line.substr(0, room)).c_str(), stderr);
}

std::vector<BuildResult> build_with_progress(std::span<const Material> materials, BuildOptions options) {
  ProgressDisplay display;
  options.observer = &display;
  return build_tables(materials, options);
}

double total_seconds(const BuildResult& result) {
  return std::accumulate(result.phase_seconds.begin(), result.phase_seconds.end(), 0.0);
}

}  // namespace ducktb
