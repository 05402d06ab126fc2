#include "cli/commands.h"

namespace ducktb {
namespace {

class ManifestCommand final : public Command {
 public:
  ManifestCommand() : Command("manifest", "List the checksums of a set of tables") {}

  int run(const Options& /*options*/) override { throw Error("this command is not written yet"); }
};

}  // namespace

std::unique_ptr<Command> make_manifest_command() { return std::make_unique<ManifestCommand>(); }

}  // namespace ducktb
