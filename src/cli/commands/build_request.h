#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cli/output/build_progress.h"
#include "cli/table_set.h"

namespace ducktb {

// The arguments that `build` and `plan` share, so that one can be put in the place of the other.
class BuildRequest {
 public:
  void declare(CLI::App& app);

  struct Order {
    std::vector<Material> materials;
    BuildOptions options;  // settled
  };
  // A time limit counts from this call. Throws InputError if no table is asked for.
  Order order(const Options& options) const;
  ProgressForm progress() const { return progress_; }

 private:
  TableSet set_;
  ProgressForm progress_ = ProgressForm::text;
  Kernel kernel_ = Kernel::rows;
  std::filesystem::path scratch_;
  std::filesystem::path trace_;
  bool replace_bad_ = false;
  double checkpoint_seconds_ = BuildOptions().checkpoint_every.count();
  std::optional<double> limit_seconds_;
};

}  // namespace ducktb
