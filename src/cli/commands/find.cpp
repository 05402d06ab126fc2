#include "cli/commands.h"

namespace ducktb {
namespace {

class FindCommand final : public Command {
 public:
  FindCommand() : Command("find", "List the positions of a table that meet the filters") {}

  int run(const Options& /*options*/) override { throw Error("this command is not written yet"); }
};

}  // namespace

std::unique_ptr<Command> make_find_command() { return std::make_unique<FindCommand>(); }

}  // namespace ducktb
