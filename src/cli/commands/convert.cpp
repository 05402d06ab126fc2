#include "cli/commands.h"

namespace ducktb {
namespace {

class ConvertCommand final : public Command {
 public:
  ConvertCommand() : Command("convert", "Rewrite tables with another compression") {}

  int run(const Options& /*options*/) override { throw Error("this command is not written yet"); }
};

}  // namespace

std::unique_ptr<Command> make_convert_command() { return std::make_unique<ConvertCommand>(); }

}  // namespace ducktb
