#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "builder/watch/forecast.h"

namespace ducktb {

struct RunningTable {
  Material material;
  Progress progress;
  Forecast::Outlook outlook;
};

// A build at one moment.
struct BuildMoment {
  double seconds = 0;
  std::vector<RunningTable> running;
  Forecast::Outlook set;
  std::size_t tables_left = 0;  // with those that run
};

struct BuildEvent {
  enum class Kind : std::uint8_t { start, finish, failure, note };

  Kind kind;
  std::string material;  // empty for a note
  std::string text;      // for people
};

// One way to show a build on standard error. A failed write is ignored: the terminal may have gone.
class ProgressView {
 public:
  virtual ~ProgressView() = default;
  virtual double seconds_between_updates() const = 0;
  virtual void update(const BuildMoment& moment) = 0;
  virtual void tell(const BuildEvent& event, const BuildMoment& moment) = 0;
};

std::unique_ptr<ProgressView> make_text_view();
std::unique_ptr<ProgressView> make_json_view();

// As in "12 min left": no finer than an estimate deserves.
std::string time_left_in_words(double seconds);

}  // namespace ducktb
