#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "builder/options.h"

// A build tells other shells how a table stands in a small file beside it. Only the holder of the table's lock writes
// it. It is a courtesy, so none of these fails, and a file that cannot be read counts as none.

namespace ducktb {

struct ProgressNote {
  std::string host;
  int process = 0;
  std::filesystem::path work;  // the table's work folder, which may be in a --scratch that the reader was not given
  double fraction = 0;
  double seconds_left = -1;  // if it is known
};

// Fills in the host, the process and the work folder.
void write_progress_note(const Material& material, const BuildOptions& options, double fraction,
                         std::optional<double> seconds_left);
std::optional<ProgressNote> read_progress_note(const Material& material, const BuildOptions& options);
void remove_progress_note(const Material& material, const BuildOptions& options);

}  // namespace ducktb
