#include "builder/options.h"

#include <fmt/format.h>

#include "io/table_file.h"
#include "platform/resources.h"

namespace ducktb {

BuildOptions settled(BuildOptions options) {
  const Resources resources = find_resources();
  if (options.threads == 0) options.threads = resources.threads;
  if (options.memory == 0) options.memory = resources.default_budget();
  return options;
}

std::filesystem::path work_folder(const Material& material, const BuildOptions& options) {
  const std::filesystem::path table = table_path(options.dir, options.variant.rules, options.metric, material);
  if (options.scratch.empty()) return table.string() + ".work";
  // Builds into different folders may share a scratch folder.
  const std::string where = std::filesystem::weakly_canonical(std::filesystem::absolute(table)).string();
  const std::uint64_t tag = checksum_of({reinterpret_cast<const std::uint8_t*>(where.data()), where.size()});
  return options.scratch / fmt::format("{}.{}.work", table.filename().string(), checksum_text(tag));
}

}  // namespace ducktb
