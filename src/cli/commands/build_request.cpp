#include "cli/commands/build_request.h"

#include "base/error.h"
#include "cli/arguments.h"

namespace ducktb {

void BuildRequest::declare(CLI::App& app) {
  app.add_option("MATERIAL", names_, "Tables, such as KQvKR; the smaller ones that they need are added");
  app.add_option("--men", men_, "All tables of KQRBNP with up to N men")->transform(number_between(2, max_table_men));
  app.add_option("--kernel", kernel_, "The fast solver or the plain one; the tables are the same (default: rows)")
      ->transform(one_of<Kernel>({{"rows", Kernel::rows}, {"reference", Kernel::reference}}));
  app.add_option("--scratch", scratch_, "The folder for checkpoints and paging (default: beside the tables)")
      ->transform(some_path("DIR"));
  app.add_option("--checkpoint-every", checkpoint_seconds_, "How often to save the work (default: 5m)")
      ->transform(time_in_seconds());
  app.add_option("--time-limit", limit_seconds_, "Save and exit 75 after this long, as in 90s, 45m or 1:30:00")
      ->transform(time_in_seconds());
  app.add_flag("--replace", replace_bad_, "Build anew over a damaged or foreign file");
  app.add_option("--trace", trace_, "Record the time of each task of the plan's last table")
      ->transform(some_path("FILE"));
}

std::vector<Material> BuildRequest::materials(const Variant& variant) const {
  if (names_.empty() && men_ == 0) throw InputError("no table is named; give a material such as KQvKR, or --men 4");
  std::vector<Material> materials = parse_materials(variant, names_);
  if (men_ != 0)
    for (const Material& material : standard_materials(men_)) materials.push_back(material);
  return materials;
}

BuildOptions BuildRequest::build_options(const Options& options) const {
  BuildOptions build = options.build_options();
  build.kernel = kernel_;
  build.scratch = scratch_;
  build.trace = trace_;
  build.replace_bad = replace_bad_;
  using Seconds = std::chrono::duration<double>;
  using Clock = BuildOptions::Clock;
  build.checkpoint_every = Seconds(checkpoint_seconds_);
  if (limit_seconds_)
    build.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(Seconds(*limit_seconds_));
  return build;
}

}  // namespace ducktb
