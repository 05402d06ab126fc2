#include "engine/engine.h"

#include <fmt/format.h>

#include "base/text.h"

namespace ducktb {

bool Engine::handle(std::string_view line) {
  const bool too_long = line.size() > max_command_bytes;
  if (speaks_uci_ || (protocol_ == nullptr && trimmed(from_uci_command(line)) == "uci")) line = from_uci_command(line);
  const std::string_view command = take_word(line);
  if (command == "quit") return false;
  if (command.empty()) return true;
  if (protocol_ == nullptr && command == "uci") {
    protocol_ = make_uci_protocol(settings_, say_);
    speaks_uci_ = true;
  }
  if (protocol_ == nullptr && (command == "xboard" || command == "protover"))
    protocol_ = make_xboard_protocol(settings_, say_);
  if (protocol_ == nullptr) {
    say_(fmt::format("Error (say xboard or uci first): {}", excerpt(command)));
  } else if (too_long) {
    protocol_->refuse(fmt::format("the line is longer than {} bytes", max_command_bytes));
  } else {
    protocol_->handle(command, line);
  }
  return true;
}

}  // namespace ducktb
