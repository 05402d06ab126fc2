#include "cli/commands/build_request.h"

#include "cli/arguments.h"

namespace ducktb {

void BuildRequest::declare(CLI::App& app) {
  set_.declare(app, "The tables, to which all that they need are added");
  app.add_option("--kernel", kernel_, "The fast solver or the plain one; the tables are the same (default: rows)")
      ->transform(one_of<Kernel>({{"rows", Kernel::rows}, {"reference", Kernel::reference}}));
  app.add_option("--scratch", scratch_, "The folder for checkpoints and paging (default: beside the tables)")
      ->transform(some_path("DIR"));
  app.add_option("--checkpoint-every", checkpoint_seconds_, "How often to save the work (default: 5m)")
      ->transform(time_in_seconds());
  app.add_option("--time-limit", limit_seconds_, "Save and exit 75 after this long, as in 90s, 45m or 1:30:00")
      ->transform(time_in_seconds());
  app.add_option("--progress", progress_, "The form of the progress on standard error (default: text)")
      ->transform(one_of<ProgressForm>({{"text", ProgressForm::text}, {"json", ProgressForm::json}}));
  app.add_flag("--replace", replace_bad_, "Build anew over a damaged or foreign file");
  app.add_option("--trace", trace_, "Record the time of each task of each table")->transform(some_path("FILE"));
}

BuildRequest::Order BuildRequest::order(const Options& options) const {
  const Selection selection = set_.select_one(options);
  BuildOptions build = settled(selection.options.build_options());
  build.kernel = kernel_;
  build.scratch = scratch_;
  build.trace = trace_;
  build.replace_bad = replace_bad_;
  using Seconds = std::chrono::duration<double>;
  using Clock = BuildOptions::Clock;
  build.checkpoint_every = Seconds(checkpoint_seconds_);
  if (limit_seconds_)
    build.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(Seconds(*limit_seconds_));
  return {selection.materials, build};
}

}  // namespace ducktb
