#include <algorithm>

#include "engine/engine.h"
#include "fuzz_target.h"

void ducktb::fuzz::test_one(const Variant& variant, std::string_view text) {
  EngineSettings settings;
  settings.tables.dir = DUCKTB_SOURCE_DIR "/tests/data/format-1";
  settings.tables.variant = variant;
  settings.may_build = false;
  Engine engine(settings, [](std::string_view answer) {
    require(answer.find_first_of("\r\n") == std::string_view::npos, "an answer is one line");
  });
  // Whatever is wrong with a command is said to the interface, so nothing may be thrown.
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!engine.handle(line)) return;
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
}
