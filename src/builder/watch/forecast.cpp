#include "builder/watch/forecast.h"

#include <algorithm>

#include "builder/plan/cost.h"

namespace ducktb {
namespace {

// The first moments are spent on opening files, and say little.
constexpr double least_seconds_seen = 1;

std::optional<double> time_for(double left, double done, double seconds) {
  if (left <= 0) return 0;
  if (done <= 0 || seconds < least_seconds_seen) return std::nullopt;
  return left / done * seconds;
}

}  // namespace

Forecast::Forecast(const Plan& plan, const BuildOptions& options) {
  for (const PlannedTable& planned : plan) {
    if (!planned.has_work_left()) continue;
    Table& table = tables_[planned.material];
    table.work = table_cost(planned, options).core_seconds;
    for (const std::size_t successor : planned.successors) table.successors.push_back(plan[successor].material);
  }
}

void Forecast::start(const Material& material, double saved, double now) {
  Table& table = tables_[material];
  table.fraction = table.first_fraction = saved;
  table.started = now;
}

void Forecast::advance(const Material& material, double fraction) {
  Table& table = tables_[material];
  table.fraction = fraction;
  table.first_fraction = std::min(table.first_fraction, fraction);  // the saved work may not have served
}

void Forecast::finish(const Material& material) {
  Table& table = tables_[material];
  table.fraction = 1;
  if (!table.started) table.first_fraction = 1;
}

void Forecast::fail(const Material& material) {
  tables_[material].work = 0;
  for (const auto& [other, table] : tables_)
    if (table.work != 0 && std::ranges::count(table.successors, material) != 0) fail(other);
}

Forecast::Outlook Forecast::of_table(const Material& material, double now) const {
  const Table& table = tables_.at(material);
  return {table.fraction,
          time_for(1 - table.fraction, table.fraction - table.first_fraction, now - table.started.value_or(now))};
}

Forecast::Outlook Forecast::of_set(double now) const {
  double all = 0;
  double done = 0;
  double done_here = 0;
  double first_start = now;
  double longest_running = 0;
  for (const auto& [material, table] : tables_) {
    all += table.work;
    done += table.work * table.fraction;
    done_here += table.work * (table.fraction - table.first_fraction);
    first_start = std::min(first_start, table.started.value_or(now));
    if (table.work != 0) longest_running = std::max(longest_running, of_table(material, now).seconds_left.value_or(0));
  }
  Outlook outlook{all == 0 ? 1 : done / all, time_for(all - done, done_here, now - first_start)};
  // A table's own pace knows it better than the model does.
  if (outlook.seconds_left && longest_running > 0)
    outlook.seconds_left = tables_left() == 1 ? longest_running : std::max(*outlook.seconds_left, longest_running);
  return outlook;
}

std::size_t Forecast::tables_left() const {
  return std::ranges::count_if(tables_,
                               [](const auto& each) { return each.second.work != 0 && each.second.fraction < 1; });
}

}  // namespace ducktb
