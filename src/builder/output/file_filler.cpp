#include "builder/output/file_filler.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ducktb {
namespace {

constexpr std::uint64_t groups_per_writeback = 64;
constexpr std::uint64_t groups_checked_together = 64;

struct ChunkReceipt {
  std::uint64_t checksum = 0;
  std::array<std::uint64_t, 3> sizes{};
  std::array<std::uint64_t, 3> hashes{};

  static ChunkReceipt of(const DeflatedChunk& chunk) {
    ChunkReceipt receipt{chunk.checksum};
    std::ranges::transform(chunk.streams, receipt.sizes.begin(), &Bytes::size);
    std::ranges::transform(chunk.streams, receipt.hashes.begin(), checksum_of);
    return receipt;
  }

  // Blank, but of the right sizes to be given its old place.
  DeflatedChunk stand_in() const { return {checksum, {Bytes(sizes[0]), Bytes(sizes[1]), Bytes(sizes[2])}}; }
};

Bytes receipts_of(std::span<const DeflatedChunk> chunks) {
  Bytes receipts;
  for (const DeflatedChunk& chunk : chunks) put(receipts, ChunkReceipt::of(chunk));
  return receipts;
}

}  // namespace

// Keys only grow, so a file that is begun again has new ones. Tracks use those with the top bit clear.
Journal::Key FileFiller::receipt_key(std::uint64_t group) const {
  return std::uint64_t{1} << 63 | std::uint64_t{work_.milestone.file_starts} << 40 | group;
}

TableWriter* FileFiller::fill(const ChunkGroups& groups) {
  open_file();
  Team& team = workshop_.team;
  // The leader holds all of a round.
  const std::uint64_t per_thread = options_.compression == Compression::best || team.size() > 1 ? 2 : 4;
  const std::uint64_t per_round = per_thread * team.maxima({options_.threads})[0] * team.size();
  const auto drain = [&] {
    while (!to_place_.empty() || !to_write_.empty()) run_round(groups, 0);
  };
  for (const std::uint64_t& done = work_.milestone.done; done < groups.size();) {
    run_round(groups, std::min(per_round, groups.size() - done));
    pace_.report(done, groups.size(), static_cast<double>(done) / static_cast<double>(groups.size()));
    pace_.pause_point([&] {
      drain();
      if (writer_) writer_->keep();
    });
  }
  drain();
  return writer_ ? &*writer_ : nullptr;
}

void FileFiller::open_file() {
  Milestone& milestone = work_.milestone;
  const bool leads = workshop_.team.leads();
  const bool begun = milestone.done != 0;
  const bool alike = milestone.compression == options_.compression;
  const bool taken_up = workshop_.team.any(leads && begun && alike && take_up_file());
  if (workshop_.team.any(pace_.must_stop())) pace_.save_and_stop();
  if (taken_up) return;
  if (leads && begun)
    options_.observer->on_note(fmt::format("{} is compressed anew, from its saved work: the unfinished file {}",
                                           info_.material.name(),
                                           alike ? "is damaged or missing" : "has another --compression"));
  milestone.done = 0;
  milestone.compression = options_.compression;
  ++milestone.file_starts;
  work_.census = {};
  if (leads) writer_.emplace(path_, info_);
}

// Chunks of the same sizes get the same places, so the writer comes to be as it was.
bool FileFiller::take_up_file() {
  writer_.emplace(path_, info_, Remains::take_up);
  std::atomic<bool> whole = true;
  for (std::uint64_t group = 0; group < work_.milestone.done && whole && !pace_.must_stop();) {
    std::vector<std::pair<Bytes, PlacedChunks>> placed;
    for (; group < work_.milestone.done && placed.size() < groups_checked_together; ++group) {
      Bytes receipts = workshop_.journal.read(receipt_key(group));
      std::vector<DeflatedChunk> chunks;
      for (ByteReader reader(receipts); !reader.done();) chunks.push_back(reader.get<ChunkReceipt>().stand_in());
      placed.emplace_back(std::move(receipts), writer_->place(std::move(chunks)));
    }
    workshop_.tasks.run(placed.size(), [&](std::size_t index) {
      auto& [receipts, chunks] = placed[index];
      writer_->read_back(chunks);
      if (receipts_of(chunks.chunks) != receipts) whole = false;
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
        placed.push_back({done - to_place_.size() + placed.size(), writer_->place(std::move(group.chunks))});
      }
    } else if (task == 1) {
      if (done % groups_per_writeback < count && !to_write_.empty()) writer_->begin_sync();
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
  // The reference kernel leaves the folder alone: it may hold the other kernel's checkpoint.
  if (options_.kernel == Kernel::rows)
    workshop_.journal.append(receipt_key(placed.group), receipts_of(placed.chunks.chunks));
  writer_->write(std::move(placed.chunks));
}

}  // namespace ducktb
