#include "builder/output/file_filler.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "builder/output/shared_pages.h"
#include "io/posix/shared_folder.h"

namespace ducktb {
namespace {

constexpr std::uint64_t groups_per_writeback = 64;
constexpr std::uint64_t groups_checked_together = 64;

}  // namespace

// Keys only grow, so a file that is begun again has new ones.
Journal::Key FileFiller::receipt_key(std::uint64_t group) const {
  return {Stages::receipts, std::uint64_t{work_.milestone.file_starts} << 40 | group};
}

std::unique_ptr<TableOutput> FileFiller::fill(GroupFeed& feed, const Opener& open) {
  open_file(open);
  const Deal deal = pace_.deal(groups_.size(), groups_.per_thread());
  workshop_.focus_on_own(deal, [&](std::uint64_t group, auto& keys) { feed.list_keys(group, keys); });
  pace_.run_rounds(
      deal, [&](Team::Range own) { run_round(feed, own); }, [&](std::uint64_t group) { return feed.prepare(group); },
      [&] {
        drain(feed);
        if (output_) output_->keep();
      });
  drain(feed);
  return std::move(output_);
}

void FileFiller::drain(const GroupFeed& feed) {
  for (int round = 0; round < 2; ++round) run_round(feed, {});
  if (!workshop_.team.leads()) file_->sync();
  workshop_.team.wait_for_all();
}

void FileFiller::open_file(const Opener& open) {
  Milestone& milestone = work_.milestone;
  const bool leads = workshop_.team.leads();
  const bool begun = milestone.done != 0;
  const bool alike = milestone.compression == groups_.compression();
  const bool taken_up = workshop_.team.any(leads && begun && alike && take_up_file(open));
  if (workshop_.team.any(pace_.must_stop())) pace_.save_and_stop();
  if (!taken_up) {
    if (leads && begun)
      options_.observer->on_note(fmt::format("{} is compressed anew, from its saved work: the unfinished file {}",
                                             groups_.info().material.name(),
                                             alike ? "is damaged or missing" : "has another --compression"));
    milestone.done = 0;
    milestone.compression = groups_.compression();
    ++milestone.file_starts;
    work_.census = {};
    output_.reset();
    if (leads) output_ = open(Remains::overwrite);
  }
  placed_ = milestone.done;
  workshop_.team.wait_for_all();
  await_name(AtomicFile::temporary_path(path_));
  file_.emplace(AtomicFile::temporary_path(path_), O_WRONLY);
}

bool FileFiller::take_up_file(const Opener& open) {
  output_ = open(Remains::take_up);
  workshop_.focus([&](auto& keys) {
    for (std::uint64_t group = 0; group < work_.milestone.done; ++group) keys.push_back(receipt_key(group));
  });
  std::atomic<bool> whole = true;
  for (std::uint64_t group = 0; group < work_.milestone.done && whole && !pace_.must_stop();) {
    std::vector<std::pair<Bytes, Receipt::Places>> placed;
    for (; group < work_.milestone.done && placed.size() < groups_checked_together; ++group) {
      const Bytes receipt = workshop_.journal.read(receipt_key(group));
      placed.emplace_back(receipt, output_->place(Receipt(receipt)));
    }
    workshop_.tasks.run(placed.size(), [&](std::size_t index) {
      if (!Receipt(placed[index].first).is_borne_out(output_->file(), placed[index].second)) whole = false;
    });
  }
  return whole;
}

// A group is encoded in one round, placed in the next, and written in the third. Placing goes in order on one thread,
// beside the rest, so the file does not depend on the number of threads or ranks.
void FileFiller::run_round(const GroupFeed& feed, Team::Range own) {
  Team& team = workshop_.team;
  std::vector<PlacedChunks> encoded(own.size());
  std::vector<Bytes> notices(own.size());
  std::vector<Bytes> places;
  const bool begins_writeback = own.first % groups_per_writeback < own.size() * team.size();
  // A lone process leaves its results to their writer, who joins them into large pieces.
  const bool copies = team.size() == 1 && groups_.info().metric == Metric::wdl;
  workshop_.tasks.run(2 + std::max(encoded.size(), to_write_.size()), [&](std::size_t task) {
    if (task == 0) places = place_noticed();
    if (task == 1 && begins_writeback) file_->begin_sync();
    if (task < 2) return;
    if (task - 2 < to_write_.size()) file_->write(std::exchange(to_write_[task - 2], {}).pieces);
    if (task - 2 >= encoded.size()) return;
    EncodedGroup group = feed.encode(own.first + task - 2);
    put_array(notices[task - 2], group.census.serialize());
    put_array(notices[task - 2], copies ? Receipt::with_copies_of(group.chunks) : Receipt::of(group.chunks));
    encoded[task - 2].chunks = std::move(group.chunks);
  });
  take_places(team.exchange(std::move(places))[0]);
  to_place_ = std::move(encoded);
  std::vector<Bytes> outgoing(team.size());
  for (const Bytes& notice : notices) outgoing[0].insert(outgoing[0].end(), notice.begin(), notice.end());
  notices_ = team.exchange(std::move(outgoing));
}

// Returns the places for each rank.
std::vector<Bytes> FileFiller::place_noticed() {
  std::vector<Bytes> places(workshop_.team.size());
  for (std::size_t rank = 0; rank < notices_.size(); ++rank) {
    for (ByteReader reader(notices_[rank]); !reader.done(); ++placed_) {
      work_.census.join(Census::deserialize(reader.get_bytes()));
      const ByteSpan receipt = reader.get_bytes();
      put_array(places[rank], output_->place(Receipt(receipt)));
      // The reference kernel leaves the folder alone: it may hold the other kernel's checkpoint.
      if (options_.kernel == Kernel::rows) workshop_.journal.append(receipt_key(placed_), receipt);
    }
  }
  return places;
}

void FileFiller::take_places(ByteSpan places) {
  to_write_ = std::move(to_place_);
  ByteReader reader(places);
  for (PlacedChunks& group : to_write_) group.take_places(reader.get_array<std::uint64_t>());
  if (workshop_.team.size() > 1) leave_shared_pages_to_leader(to_write_, *file_, workshop_.team);
}

}  // namespace ducktb
