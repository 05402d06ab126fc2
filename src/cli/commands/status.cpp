#include "cli/commands.h"

namespace ducktb {
namespace {

class StatusCommand final : public Command {
 public:
  StatusCommand() : Command("status", "Show which tables of a set are finished, running, saved or missing") {}

  int run(const Options& /*options*/) override { throw Error("this command is not written yet"); }
};

}  // namespace

std::unique_ptr<Command> make_status_command() { return std::make_unique<StatusCommand>(); }

}  // namespace ducktb
