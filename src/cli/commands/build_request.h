#pragma once

#include "cli/options.h"

namespace ducktb {

// The arguments that `build` and `plan` share, so that one can be put in the place of the other.
class BuildRequest {
 public:
  void declare(CLI::App& app);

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
  double checkpoint_seconds_ = BuildOptions().checkpoint_every.count();
  std::optional<double> limit_seconds_;
};

}  // namespace ducktb
