#include "builder/watch/progress_file.h"

#include <unistd.h>

#include <array>
#include <fstream>
#include <iomanip>

#include "base/text.h"
#include "io/table_paths.h"

namespace ducktb {
namespace {

std::filesystem::path progress_path(const Material& material, const BuildOptions& options) {
  return table_path(options.dir, options.variant.rules, options.metric, material) += ".progress";
}

}  // namespace

void write_progress_note(const Material& material, const BuildOptions& options, double fraction,
                         std::optional<double> seconds_left) {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  std::error_code ignored;
  const std::filesystem::path work = std::filesystem::absolute(work_folder(material, options), ignored);
  // Written over in one piece, at one length, so that a reader never finds it empty.
  const std::filesystem::path path = progress_path(material, options);
  std::ofstream(path, std::ios::app).close();
  std::fstream(path) << std::scientific << std::showpos << fraction << ' ' << seconds_left.value_or(-1) << ' '
                     << ::getpid() << ' ' << std::quoted(host.data()) << ' ' << work << '\n';
}

std::optional<ProgressNote> read_progress_note(const Material& material, const BuildOptions& options) {
  ProgressNote note;
  std::ifstream file(progress_path(material, options));
  file >> note.fraction >> note.seconds_left >> note.process >> std::quoted(note.host) >> note.work;
  if (!file || note.fraction < 0 || note.fraction > 1 || note.seconds_left > 1e12) return std::nullopt;
  note.host = printable(note.host, 256);
  return note;
}

void remove_progress_note(const Material& material, const BuildOptions& options) {
  std::error_code ignored;
  std::filesystem::remove(progress_path(material, options), ignored);
}

}  // namespace ducktb
