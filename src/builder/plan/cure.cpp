#include "builder/plan/cure.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "platform/own_command.h"
#include "probe/tablebase.h"

namespace ducktb {
namespace {

// The layers below do not know how the program was started.
std::string with_own_command(std::string message) {
  constexpr std::string_view usual = "`ducktb ";
  const std::size_t at = message.find(usual);
  return at == std::string::npos ? message : message.replace(at, usual.size(), '`' + own_command() + ' ');
}

}  // namespace

std::string build_command(const Material& material, const Variant& variant, Metric metric,
                          const std::filesystem::path& dir) {
  std::string command = fmt::format("{} build {}", own_command(), material.canonical().name());
  if (variant.rules != Rules::duck) command += fmt::format(" --rules {}", name_of(variant.rules));
  if (metric != Metric::dtm) command += fmt::format(" --metric {}", name_of(metric));
  const std::string men = material.side(white) + material.side(black);
  for (const char kind : std::set(men.begin(), men.end()))
    if (!is_builtin(kind))
      command += fmt::format(" --piece {}={}", kind, quoted_for_shell(variant.pieces[kind].betza()));
  if (!dir.empty()) command += " --dir " + quoted_for_shell(dir.string());
  return command;
}

std::string with_cure(const std::exception& failure) {
  const auto* missing = dynamic_cast<const MissingMaterial*>(&failure);
  if (missing == nullptr) return with_own_command(failure.what());
  return fmt::format("the table {} is missing; build it with: {}", missing->material.name(),
                     build_command(missing->material, missing->variant, missing->metric, missing->dir));
}

}  // namespace ducktb
