#include "builder/store/saved_work.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/posix/descriptor.h"

namespace ducktb {
namespace {

// Raise it when the journal, tracks, tiles or batches change.
constexpr std::string_view work_version = "ducktb journal 4\n";

std::string label_of(const Material& material, const BuildOptions& options) {
  std::string label =
      fmt::format("{}{} {} {}", work_version, name_of(options.variant.rules), name_of(options.metric), material.name());
  for (const Color color : {white, black})
    for (const char kind : material.side(color))
      if (const std::string piece = fmt::format(" {}={}", kind, options.variant.pieces[kind].betza());
          label.find(piece) == std::string::npos)
        label += piece;
  return label;
}

// Freeing the cached pages of large files takes seconds, so threads do it side by side.
void remove_files(const std::vector<std::filesystem::path>& files, Tasks& tasks) {
  tasks.run(files.size(), [&](std::size_t file) {
    std::error_code ignored;
    std::filesystem::remove(files[file], ignored);
  });
}

}  // namespace

std::optional<double> saved_fraction(const std::filesystem::path& work_folder) try {
  const auto saved = Journal(work_folder, 0).summary();
  if (!saved || !saved->label.starts_with(work_version)) return std::nullopt;
  return ByteReader(saved->progress).get<Milestone>().fraction;
} catch (const Error&) {  // damaged, or a build has just removed it
  return std::nullopt;
}

SavedWork::SavedWork(const Material& material, const BuildOptions& options, std::size_t buffer_bytes)
    : options_(options),
      team_(*options.team),
      material_(material),
      label_(label_of(material, options)),
      journal_(work_folder(material, options), team_.rank(), buffer_bytes, options.threads) {}

bool SavedWork::holds_other_work() const try {
  const auto saved = journal_.summary();
  return saved && saved->label.starts_with(work_version) && saved->label != label_;
} catch (const DamagedJournal&) {
  return false;
}

void SavedWork::protect_other_work() const {
  if (!team_.leads() || options_.replace_bad || !holds_other_work()) return;
  throw Error(fmt::format(
      "the saved work in {} belongs to another build ({}); give those pieces to resume it, or --replace to drop it",
      journal_.folder().string(), journal_.summary()->label.substr(work_version.size())));
}

// The leader decides. Another rank that cannot read what he could is at fault itself, and must not cost the work.
void SavedWork::resume(const std::map<std::string, std::uint64_t>& sources) {
  sources_ = sources;
  const bool serves = team_.leads() && take_on_checkpoint();
  if (team_.leads()) journal_.trim();
  if (team_.leads() && team_.size() > 1) make_folder(journal_.folder());
  if (!team_.any(serves) || team_.leads()) return;
  try {
    read_progress(journal_.resume(false));
  } catch (const Error& error) {
    throw Error(fmt::format("rank {} does not see the checkpoint that rank 0 sees ({}): use a folder that they share",
                            team_.rank(), error.what()));
  }
}

bool SavedWork::take_on_checkpoint() try {
  const auto saved = journal_.summary();
  if (!saved) return false;
  if (saved->label != label_)
    throw DamagedJournal(fmt::format("the saved work in {} belongs to another {}", journal_.folder().string(),
                                     saved->label.starts_with(work_version) ? "build" : "release of ducktb"));
  read_progress(journal_.resume(team_.size() == 1));
  options_.observer->on_note(
      fmt::format("{} resumes from its checkpoint, in {}", material_.name(), title_of(milestone.phase)));
  return true;
} catch (const DamagedJournal& error) {
  options_.observer->on_note(fmt::format("{}; {} starts afresh", error.what(), material_.name()));
  journal_.abandon();
  return false;
}

void SavedWork::read_progress(ByteSpan progress) {
  ByteReader reader(progress);
  const auto saved = reader.get<Milestone>();
  const ByteSpan counts = reader.get_bytes();
  while (!reader.done()) {
    const ByteSpan name = reader.get_bytes();
    const auto checksum = reader.get<std::uint64_t>();
    const auto source = sources_.find(std::string(name.begin(), name.end()));
    if (source != sources_.end() && source->second != checksum)
      throw DamagedJournal(
          fmt::format("the saved work in {} rests on another {}", journal_.folder().string(), source->first));
  }
  milestone = saved;
  census = Census::deserialize(counts);
}

void SavedWork::pool() {
  if (team_.size() == 1) return;
  journal_.sync();
  for (const Bytes& lengths : team_.gather_all(journal_.own_lengths())) journal_.learn(lengths);
}

void SavedWork::save() {
  pool();
  if (team_.leads()) {
    Bytes progress;
    put(progress, milestone);
    put_array(progress, census.serialize());
    for (const auto& [name, checksum] : sources_) {
      put_array(progress, name);
      put(progress, checksum);
    }
    journal_.checkpoint(label_, progress);
  }
  team_.wait_for_all();
}

void SavedWork::retire(std::span<const Journal::Volume> volumes, Tasks& tasks) {
  std::vector<std::filesystem::path> files;
  for (const Journal::Volume volume : volumes) std::ranges::move(journal_.drop(volume), std::back_inserter(files));
  const auto is_named = [this](Journal::Volume volume) { return journal_.checkpoint_names(volume); };
  if (team_.any(team_.leads() && std::ranges::any_of(volumes, is_named))) save();
  if (team_.leads()) remove_files(files, tasks);
}

void SavedWork::discard(Tasks& tasks) {
  remove_files(journal_.abandon(), tasks);
  std::error_code ignored;
  std::filesystem::remove_all(journal_.folder(), ignored);
}

}  // namespace ducktb
