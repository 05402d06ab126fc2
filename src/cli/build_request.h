#pragma once

#include "cli/options.h"

namespace ducktb {

// The arguments that `build` and `plan` share, so that one can be put in the place of the other.
class BuildRequest {
 public:
  void declare(Arguments& arguments);

  // Throws InputError if none are asked for.
  std::vector<Material> materials(const Variant& variant) const;
  // A time limit counts from this call.
  BuildOptions build_options(const Options& options) const;

 private:
  std::vector<std::string> names_;
  int men_ = 0;
  Kernel kernel_ = Kernel::rows;
  std::filesystem::path scratch_;
  std::filesystem::path trace_;
  bool replace_bad_ = false;
  std::chrono::duration<double> checkpoint_every_ = BuildOptions().checkpoint_every;
  std::optional<std::chrono::duration<double>> time_limit_;
};

// Takes 90, 90s, 1.5m, 2h, 1d and 1:30:00. Throws InputError.
std::chrono::duration<double> parse_duration(std::string_view text);

}  // namespace ducktb
