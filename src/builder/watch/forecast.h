#pragma once

#include <map>
#include <optional>
#include <vector>

#include "builder/plan/plan.h"

namespace ducktb {

// How far a build's tables have come, and how long the rest will take. The model of costs weighs the tables against
// each other, and the pace is that of this run. All times are in seconds since it began.
class Forecast {
 public:
  struct Outlook {
    double fraction = 0;
    std::optional<double> seconds_left;  // empty until enough has been seen
  };

  Forecast(const Plan& plan, const BuildOptions& options);

  // `saved` is the fraction that an earlier run has done.
  void start(const Material& material, double saved, double now);
  void advance(const Material& material, double fraction);
  // Also for a table that another process has built.
  void finish(const Material& material);
  // Those that need the table leave the forecast with it.
  void fail(const Material& material);

  Outlook of_table(const Material& material, double now) const;
  Outlook of_set(double now) const;
  std::size_t tables_left() const;

 private:
  struct Table {
    double work = 0;  // 0 once it has failed
    std::vector<Material> successors;
    double fraction = 0;
    double first_fraction = 0;  // what this run has not done itself
    std::optional<double> started;
  };

  std::map<Material, Table> tables_;  // those that were unfinished
};

}  // namespace ducktb
