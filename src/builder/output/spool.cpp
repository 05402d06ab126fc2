#include "builder/output/spool.h"

#include <algorithm>

namespace ducktb {
namespace {

// The high bytes follow the low ones, and are all 0.
Chunk widened(const Chunk& narrow, const ChunkShape& shape) {
  Chunk wide(shape);
  for (int dataset = 0; dataset < shape.datasets(); ++dataset)
    std::ranges::copy(narrow.bytes(static_cast<Dataset>(dataset)), wide.bytes(static_cast<Dataset>(dataset)).begin());
  return wide;
}

}  // namespace

void Spool::add(std::span<const std::uint32_t> placements, GroupFeed& feed, Pace& pace) const {
  const std::uint64_t jobs_per_side = placements.size() * groups_.per_placement();
  const auto group_of = [&](std::uint64_t job) {
    const std::uint32_t placement = placements[job % jobs_per_side / groups_.per_placement()];
    return job / jobs_per_side * (groups_.size() / 2) + placement * groups_.per_placement() +
           job % groups_.per_placement();
  };
  const Deal deal = pace.deal(2 * jobs_per_side, groups_.per_thread());
  workshop_.focus_on_own(deal, [&](std::uint64_t job, auto& keys) { feed.list_keys(group_of(job), keys); });
  pace.run_jobs(
      deal, [&](std::uint64_t job) { save(group_of(job), feed.encode(group_of(job))); },
      [&](std::uint64_t job) { return feed.prepare(group_of(job)); });
}

void Spool::save(std::uint64_t group, const EncodedGroup& encoded) const {
  thread_local Bytes bytes;
  bytes.clear();
  put(bytes, groups_.info().score_bytes);
  put(bytes, groups_.compression());
  put_array(bytes, encoded.census.serialize());
  for (const DeflatedChunk& chunk : encoded.chunks) {
    put(bytes, chunk.checksum);
    for (const Bytes& stream : chunk.streams) put_array(bytes, stream);
  }
  workshop_.journal.append({Stages::spool, group}, bytes);
}

void Spool::list_keys(std::uint64_t group, std::vector<Journal::Key>& keys) const {
  keys.push_back({Stages::spool, group});
}

EncodedGroup Spool::encode(std::uint64_t group) const {
  const TableInfo& info = groups_.info();
  const ChunkShape shape = chunk_shape(info, groups_.layout());
  const Bytes bytes = workshop_.journal.read({Stages::spool, group});
  ByteReader reader(bytes);
  const ChunkShape saved{shape.entries, reader.get<decltype(info.score_bytes)>(), shape.duck};
  const bool alike = reader.get<Compression>() == groups_.compression() && saved.score_bytes == shape.score_bytes;
  EncodedGroup encoded{{}, Census::deserialize(reader.get_bytes())};
  while (!reader.done()) {
    DeflatedChunk& deflated = encoded.chunks.emplace_back(DeflatedChunk{reader.get<std::uint64_t>(), {}});
    for (Bytes& stream : deflated.streams) stream = reader.get_array<std::uint8_t>();
    if (alike || info.metric == Metric::wdl) continue;
    Chunk chunk(saved);
    if (!inflate_chunk(deflated, chunk)) throw_damaged_journal(workshop_.journal.folder());
    deflated = deflate_chunk(widened(chunk, shape), groups_.compression());
  }
  return encoded;
}

}  // namespace ducktb
