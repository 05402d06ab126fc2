#include "platform/own_command.h"

#include <cerrno>
#include <cstdlib>
#include <string_view>

#include "base/text.h"

namespace ducktb {

std::string own_command() {
  // A wrapper, such as scripts/run, names itself there.
  const char* wrapper = std::getenv("DUCKTB_COMMAND");
  std::string program = wrapper != nullptr && *wrapper != '\0' ? wrapper : program_invocation_name;
  constexpr std::string_view for_ranks = "-mpi";
  if (program.ends_with(for_ranks)) program.resize(program.size() - for_ranks.size());
  return quoted_for_shell(program);
}

}  // namespace ducktb
