#include "builder/watch/status.h"

#include <array>

#include "base/error.h"
#include "builder/pace.h"
#include "builder/plan/plan.h"
#include "builder/store/saved_work.h"
#include "builder/watch/progress_file.h"
#include "io/posix/file_lock.h"
#include "io/table_paths.h"

namespace ducktb {

std::string_view name_of(TableStatus::State state) {
  constexpr std::array names{"finished", "unpacked", "running", "saved", "missing", "bad"};
  return names[static_cast<std::size_t>(state)];
}

TableStatus status_of(const Material& material, const BuildOptions& options) {
  using State = TableStatus::State;
  // In the order in which a build lets go of them, so that a table that ends just now is never called missing.
  const std::optional<ProgressNote> note = read_progress_note(material, options);
  const bool locked = FileLock::is_held(table_path(options.dir, options.variant.rules, options.metric, material));
  std::optional<double> saved = saved_fraction(work_folder(material, options));
  if (!saved && note) saved = saved_fraction(note->work);
  const Finding found = examine(material, options, Scrutiny::attributes);

  TableStatus status;
  status.material = material;
  if (found.state == Finding::State::finished && !(locked && note)) {
    status.state = found.unpacked ? State::unpacked : State::finished;
    status.fraction = found.unpacked ? PhaseShares(material, options).fraction_at(Phase::writing, 0) : 1;
  } else if (locked) {
    status.state = State::running;
    status.fraction = note ? note->fraction : saved.value_or(0);
    if (!note) return status;
    status.host = note->host;
    status.process = note->process;
    if (note->seconds_left >= 0) status.seconds_left = note->seconds_left;
  } else if (found.state == Finding::State::bad) {
    status.state = State::bad;
    status.fault = found.fault;
  } else if (saved) {
    status.state = State::saved;
    status.fraction = *saved;
  }
  return status;
}

std::vector<Material> materials_begun(const BuildOptions& options) {
  std::vector<Material> materials;
  std::error_code no_folder;
  for (const auto& file :
       std::filesystem::directory_iterator(table_folder(options.dir, options.variant.rules), no_folder)) {
    const std::string name = file.path().filename().string();
    try {
      const Material material = Material::parse(options.variant, name.substr(0, name.find('.'))).canonical();
      const auto path = [&](TableKind kind) {
        return table_path(options.dir, options.variant.rules, options.metric, material, kind).filename().string();
      };
      if (name.starts_with(path(TableKind::dense)) || name == path(TableKind::packed)) materials.push_back(material);
    } catch (const InputError&) {
      continue;  // some other file, or a piece that this variant lacks
    }
  }
  return materials;
}

}  // namespace ducktb
