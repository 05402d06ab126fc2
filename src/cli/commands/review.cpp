#include "cli/commands.h"

namespace ducktb {
namespace {

class ReviewCommand final : public Command {
 public:
  ReviewCommand() : Command("review", "Judge the endings of games") {}

  int run(const Options& /*options*/) override { throw Error("this command is not written yet"); }
};

}  // namespace

std::unique_ptr<Command> make_review_command() { return std::make_unique<ReviewCommand>(); }

}  // namespace ducktb
