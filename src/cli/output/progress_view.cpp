#include "cli/output/progress_view.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string_view>

#include "cli/output/streams.h"

namespace ducktb {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

std::string outlook_in_words(const Forecast::Outlook& outlook) {
  return fmt::format("{}%{}", static_cast<int>(100 * outlook.fraction),
                     outlook.seconds_left ? ", " + time_left_in_words(*outlook.seconds_left) : "");
}

std::string phase_in_words(const Progress& progress) {
  if (progress.phase == Phase::solving) return fmt::format("solving ply {}", progress.ply);
  return std::string(title_of(progress.phase));
}

std::string set_in_words(const BuildMoment& moment) {
  return fmt::format("{} table{} to go: {}", moment.tables_left, moment.tables_left == 1 ? "" : "s",
                     outlook_in_words(moment.set));
}

class LogView final : public ProgressView {
 public:
  double seconds_between_updates() const override { return 10; }

  void update(const BuildMoment& moment) override {
    for (const RunningTable& table : moment.running)
      print_message(fmt::format("{}: {} ({})", table.material.name(), outlook_in_words(table.outlook),
                                phase_in_words(table.progress)));
    if (moment.tables_left > 1) print_message(set_in_words(moment));
  }

  void tell(const BuildEvent& event, const BuildMoment& /*moment*/) override {
    print_message(event.material.empty() ? event.text : event.material + ": " + event.text);
  }
};

class TerminalView final : public ProgressView {
 public:
  ~TerminalView() override { std::fputs(erase_line, stderr); }

  double seconds_between_updates() const override { return 0.2; }

  // The bar is the set's. A line that wraps cannot be erased, so what does not fit is left out.
  void update(const BuildMoment& moment) override {
    std::string line;
    if (!moment.running.empty()) {
      constexpr int width = 10;
      const int filled = static_cast<int>(width * moment.set.fraction);
      line = fmt::format("[{:<{}}] ", std::string(filled, '#'), width);
      line += moment.tables_left > 1 ? set_in_words(moment) : outlook_in_words(moment.set);
    }
    for (const RunningTable& table : moment.running) {
      const std::string part =
          fmt::format(" | {} {}", table.material.name(),
                      moment.tables_left > 1 ? outlook_in_words(table.outlook) : phase_in_words(table.progress));
      if (&table == moment.running.data() || line.size() + part.size() < columns()) line += part;
    }
    std::fputs((erase_line + line.substr(0, columns() - 1)).c_str(), stderr);
  }

  void tell(const BuildEvent& event, const BuildMoment& moment) override {
    if (event.kind == BuildEvent::Kind::note || event.kind == BuildEvent::Kind::failure) {
      std::fputs(erase_line, stderr);
      LogView().tell(event, moment);
    }
    update(moment);
  }

 private:
  static std::size_t columns() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
  }
};

class JsonView final : public ProgressView {
 public:
  double seconds_between_updates() const override { return 1; }

  void update(const BuildMoment& moment) override {
    for (const RunningTable& table : moment.running) {
      Json line{{"event", "progress"}, {"material", table.material.name()}};
      line.update(as_json(table.outlook));
      line.update({{"phase", title_of(table.progress.phase)}, {"ply", table.progress.ply}});
      print(std::move(line), moment);
    }
  }

  void tell(const BuildEvent& event, const BuildMoment& moment) override {
    constexpr std::array kinds{"start", "finish", "failure", "note"};
    Json line{{"event", kinds[static_cast<std::size_t>(event.kind)]}};
    if (!event.material.empty()) line["material"] = event.material;
    line["text"] = event.text;
    print(std::move(line), moment);
  }

 private:
  using Json = nlohmann::ordered_json;

  static double tenths(double number) { return std::floor(number * 10) / 10; }

  static Json as_json(const Forecast::Outlook& outlook) {
    return {{"percent", tenths(100 * outlook.fraction)},
            {"seconds_left", outlook.seconds_left ? Json(tenths(*outlook.seconds_left)) : Json()}};
  }

  static void print(Json line, const BuildMoment& moment) {
    line["seconds"] = tenths(moment.seconds);
    line["set"] = as_json(moment.set);
    line["set"]["tables_left"] = moment.tables_left;
    print_message(line.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
};

}  // namespace

std::unique_ptr<ProgressView> make_text_view() {
  const char* kind = std::getenv("TERM");
  if (::isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb"))
    return std::make_unique<TerminalView>();
  return std::make_unique<LogView>();
}

std::unique_ptr<ProgressView> make_json_view() { return std::make_unique<JsonView>(); }

std::string time_left_in_words(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s left", std::ceil(seconds));
  if (seconds < 6000) return fmt::format("{:.0f} min left", seconds / 60);
  return fmt::format("{:.{}f} h left", seconds / 3600, seconds < 36000 ? 1 : 0);
}

}  // namespace ducktb
