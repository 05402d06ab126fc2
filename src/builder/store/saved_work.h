#pragma once

#include <map>

#include "builder/options.h"
#include "builder/tasks.h"
#include "io/scratch/journal.h"
#include "kernels/state/track.h"

namespace ducktb {

// How far a table has come.
struct Milestone {
  std::uint64_t done = 0;  // jobs of the phase; while solving, one for each batch and attacker
  double fraction = 0;     // as last reported
  std::uint32_t stage = 0;
  std::int32_t ply = initial_ply;               // the last one finished
  std::int32_t deepest = 0;                     // the last ply, of any batch, at which a score was settled
  std::uint32_t file_starts = 0;                // how often the file has been begun
  Compression compression = Compression::fast;  // of that file
  Phase phase = Phase::set_up;
};

// How much of its table's work a checkpoint holds; nothing if there is none that can be read.
std::optional<double> saved_fraction(const std::filesystem::path& work_folder);

// One table's journal and milestone, and their checkpoint. The ranks call resume(), pool(), save() and retire()
// together.
class SavedWork {
 public:
  // The options have a team and an observer.
  SavedWork(const Material& material, const BuildOptions& options, std::size_t buffer_bytes = 0);

  // Whether the folder has a checkpoint of other rules or pieces. That is kept unless the user says otherwise.
  bool holds_other_work() const;
  // Throws Error if so, unless it may be replaced.
  void protect_other_work() const;
  // Takes on the checkpoint if it can serve, and else clears the folder. `sources` has the smaller tables' checksums.
  void resume(const std::map<std::string, std::uint64_t>& sources);

  Journal& journal() { return journal_; }
  // Lets every rank focus on what any has appended.
  void pool();
  void save();
  // Frees the disk of volumes that the milestone has passed.
  void retire(std::span<const Journal::Volume> volumes, Tasks& tasks);
  // One rank is enough for this.
  void discard(Tasks& tasks);

  Milestone milestone;
  Census census;  // of the chunks in the file; the leader's alone

 private:
  bool take_on_checkpoint();
  void read_progress(ByteSpan progress);

  const BuildOptions& options_;
  Team& team_;
  Material material_;
  std::string label_;
  std::map<std::string, std::uint64_t> sources_;
  Journal journal_;
};

}  // namespace ducktb
