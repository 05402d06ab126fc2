#pragma once

#include <memory>
#include <string_view>

#include "engine/settings.h"

namespace ducktb {

constexpr int max_multi_pv = 256;

// One side of a conversation with a chess interface.
class Protocol {
 public:
  virtual ~Protocol() = default;
  // Answers one command. Whatever is wrong with it, or with a table, is said to the interface and not thrown.
  virtual void handle(std::string_view command, std::string_view arguments) = 0;
  // Says that a line was not read at all.
  virtual void refuse(std::string_view reason) = 0;
};

std::unique_ptr<Protocol> make_xboard_protocol(const EngineSettings& settings, const LineSink& say);
std::unique_ptr<Protocol> make_uci_protocol(const EngineSettings& settings, const LineSink& say);

// UCI skips the unknown words before a command. A line with no command stays whole.
std::string_view from_uci_command(std::string_view line);

// Throws InputError.
std::size_t parse_multi_pv(std::string_view text);

// Takes the first word off a text, and leaves the rest trimmed.
std::string_view take_word(std::string_view& text);

}  // namespace ducktb
