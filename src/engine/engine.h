#pragma once

#include "engine/protocol.h"

namespace ducktb {

// Speaks XBoard or UCI, whichever it is greeted with. It does no input or output of its own.
class Engine {
 public:
  static constexpr std::size_t max_command_bytes = std::size_t{1} << 16;

  Engine(EngineSettings settings, LineSink say) : settings_(std::move(settings)), say_(std::move(say)) {}

  // Answers one line in full before it returns. False after `quit`.
  bool handle(std::string_view line);

 private:
  EngineSettings settings_;
  LineSink say_;
  std::unique_ptr<Protocol> protocol_;
  bool speaks_uci_ = false;
};

}  // namespace ducktb
