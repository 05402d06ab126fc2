#include "builder/output/file_filler.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ducktb {
namespace {

constexpr std::uint64_t groups_per_writeback = 64;
constexpr std::uint64_t groups_checked_together = 64;

}  // namespace

// Keys only grow, so a file that is begun again has new ones. Tracks use those with the top bit clear.
Journal::Key FileFiller::receipt_key(std::uint64_t group) const {
  return std::uint64_t{1} << 63 | std::uint64_t{work_.milestone.file_starts} << 40 | group;
}

std::unique_ptr<TableOutput> FileFiller::fill(const ChunkGroups& groups) {
  open_file();
  Team& team = workshop_.team;
  // The leader holds all of a round.
  const std::uint64_t per_thread = options_.dense_compression() == Compression::best || team.size() > 1 ? 2 : 4;
  const std::uint64_t per_round = per_thread * team.maxima({options_.threads})[0] * team.size();
  const auto drain = [&] {
    while (!to_place_.empty() || !to_write_.empty()) run_round(groups, 0);
  };
  for (const std::uint64_t& done = work_.milestone.done; done < groups.size();) {
    run_round(groups, std::min(per_round, groups.size() - done));
    pace_.report(done, groups.size(), static_cast<double>(done) / static_cast<double>(groups.size()));
    pace_.pause_point([&] {
      drain();
      if (output_) output_->keep();
    });
  }
  drain();
  return std::move(output_);
}

void FileFiller::open_file() {
  Milestone& milestone = work_.milestone;
  const bool leads = workshop_.team.leads();
  const bool begun = milestone.done != 0;
  const bool alike = milestone.compression == options_.dense_compression();
  const bool taken_up = workshop_.team.any(leads && begun && alike && take_up_file());
  if (workshop_.team.any(pace_.must_stop())) pace_.save_and_stop();
  if (taken_up) return;
  if (leads && begun)
    options_.observer->on_note(fmt::format("{} is compressed anew, from its saved work: the unfinished file {}",
                                           info_.material.name(),
                                           alike ? "is damaged or missing" : "has another --compression"));
  milestone.done = 0;
  milestone.compression = options_.dense_compression();
  ++milestone.file_starts;
  work_.census = {};
  output_.reset();
  if (leads) output_ = TableOutput::open(path_, info_, Remains::overwrite);
}

bool FileFiller::take_up_file() {
  output_ = TableOutput::open(path_, info_, Remains::take_up);
  std::atomic<bool> whole = true;
  for (std::uint64_t group = 0; group < work_.milestone.done && whole && !pace_.must_stop();) {
    std::vector<std::function<bool()>> tests;
    for (; group < work_.milestone.done && tests.size() < groups_checked_together; ++group)
      tests.push_back(output_->take_up(workshop_.journal.read(receipt_key(group))));
    workshop_.tasks.run(tests.size(), [&](std::size_t index) {
      if (!tests[index]()) whole = false;
    });
  }
  return whole;
}

// A group is encoded in one round, placed in the next, and written in the third. Placing goes in order on one thread,
// beside the rest, so the file does not depend on the number of threads.
void FileFiller::run_round(const ChunkGroups& groups, std::uint64_t count) {
  std::uint64_t& done = work_.milestone.done;
  const Team::Range own = workshop_.team.own_range(count);
  std::vector<ChunkGroups::Encoded> encoded(own.size());
  std::vector<Placed> placed;
  workshop_.tasks.run(2 + std::max(encoded.size(), to_write_.size()), [&](std::size_t task) {
    if (task == 0) {
      for (ChunkGroups::Encoded& group : to_place_) {
        work_.census.join(group.census);
        placed.push_back({done - to_place_.size() + placed.size(), output_->place(std::move(group.chunks))});
      }
    } else if (task == 1) {
      if (done % groups_per_writeback < count && !to_write_.empty()) output_->begin_sync();
    } else {
      if (task - 2 < to_write_.size()) write(std::move(to_write_[task - 2]));
      if (task - 2 < encoded.size()) encoded[task - 2] = groups.encode(done + own.first + task - 2);
    }
  });
  if (count != 0 && workshop_.team.size() > 1) send_to_leader(encoded);
  done += count;
  to_place_ = std::move(encoded);
  to_write_ = std::move(placed);
}

void FileFiller::send_to_leader(std::vector<ChunkGroups::Encoded>& encoded) const {
  std::vector<Bytes> outgoing(workshop_.team.size());
  if (!workshop_.team.leads())
    for (const ChunkGroups::Encoded& group : std::exchange(encoded, {})) group.write_to(outgoing[0]);
  for (const Bytes& message : workshop_.team.exchange(std::move(outgoing)))
    for (ByteReader reader(message); !reader.done();) encoded.push_back(ChunkGroups::Encoded::read_from(reader));
}

void FileFiller::write(Placed placed) {
  const Bytes receipt = output_->write(std::move(placed.chunks));
  // The reference kernel leaves the folder alone: it may hold the other kernel's checkpoint.
  if (options_.kernel == Kernel::rows) workshop_.journal.append(receipt_key(placed.group), receipt);
}

}  // namespace ducktb
