#include "io/scratch/journal_volume.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "table/chunk.h"

namespace ducktb {

std::uint64_t JournalVolume::Header::checksum_with(std::uint64_t key, ByteSpan bytes) const {
  std::array<std::uint64_t, 4> facts{key, checksum_of(bytes), std::bit_cast<std::uint64_t>(previous), previous_size};
  return checksum_of(memory_of(facts));
}

JournalVolume::JournalVolume(std::filesystem::path stem, int rank, int logs, std::size_t buffer_bytes)
    : stem_(std::move(stem)),
      rank_(rank),
      logs_(logs),
      buffer_bytes_(std::max<std::size_t>(64 << 10, buffer_bytes / logs)) {
  for (int log = 0; log < logs; ++log) file(rank * files_per_rank + log);
}

LogFile& JournalVolume::file(int number) {
  const int rank = number / files_per_rank;
  const int log = number % files_per_rank;
  const std::string ending = log == most_logs ? fmt::format("-{}.index", rank) : fmt::format("-{}-{}.log", rank, log);
  return files_.try_emplace(number, stem_.string() + ending, rank == rank_ ? buffer_bytes_ : 0).first->second;
}

JournalVolume::Head JournalVolume::head_of(std::uint64_t key) {
  Shard& shard = shards_[shard_number(key)];
  const std::scoped_lock lock(shard.mutex);
  const auto found = shard.heads.find(key);
  return found == shard.heads.end() ? Head() : found->second;
}

void JournalVolume::append(std::uint64_t key, ByteSpan bytes) {
  const Head last = head_of(key);
  if (bytes.size() > std::numeric_limits<std::uint32_t>::max() - last.total)
    throw Error("one record of the saved work would pass 4 GiB");
  Header header{0, last.place, last.size};
  header.checksum = header.checksum_with(key, bytes);
  const std::uint64_t log = std::size_t{files_per_rank} * rank_ + shard_number(key) % logs_;
  const std::uint64_t offset = files_.at(static_cast<int>(log)).append(memory_of(header), bytes);
  const auto size = static_cast<std::uint32_t>(bytes.size());
  Shard& shard = shards_[shard_number(key)];
  const std::scoped_lock lock(shard.mutex);
  shard.heads[key] = {{offset, log, 1, 1}, size, last.total + size};
}

// Follows the chain from the last append to the first, and so fills the result from its end.
Bytes JournalVolume::read(std::uint64_t key) {
  const Head head = head_of(key);
  Bytes bytes(head.total);
  std::span<std::uint8_t> rest = bytes;
  for (Header header{0, head.place, head.size}; header.previous.used != 0;) {
    const auto log = files_.find(static_cast<int>(header.previous.file));
    if (log == files_.end() || header.previous_size > rest.size()) throw_damaged_journal(stem_.parent_path());
    const std::span<std::uint8_t> part = rest.last(header.previous_size);
    log->second.read(header.previous.offset, memory_of(header), part);
    if (header.checksum != header.checksum_with(key, part)) throw_damaged_journal(log->second.path());
    rest = rest.first(rest.size() - part.size());
  }
  return bytes;
}

void JournalVolume::write_index() {
  LogFile& index = file(rank_ * files_per_rank + most_logs);
  for (Shard& shard : shards_) {
    Bytes block;
    for (auto& [key, head] : shard.heads) {
      if (head.place.unindexed == 0) continue;
      head.place.unindexed = 0;
      put(block, key);
      put(block, head);
    }
    if (!block.empty()) index.append(framed(block), {});
  }
  index.flush();
}

void JournalVolume::forget_keys() {
  for (Shard& shard : shards_) {
    shard.heads = decltype(shard.heads)(&shard.memory);
    shard.memory.release();
  }
}

// Keys only grow, so of two heads the longer is the later.
void JournalVolume::recall_keys(const std::function<bool(std::uint64_t)>& wanted) {
  for (auto& [number, index] : files_) {
    for (std::uint64_t offset = 0; number % files_per_rank == most_logs && offset < index.length();) {
      const Bytes block = index.read_block(offset);
      for (ByteReader reader(block); !reader.done();) {
        const auto key = reader.get<std::uint64_t>();
        const auto head = reader.get<Head>();
        if (!wanted(key)) continue;
        Head& known = shards_[shard_number(key)].heads[key];
        if (head.total >= known.total) known = head;
      }
    }
  }
}

std::size_t JournalVolume::keys() const {
  std::size_t keys = 0;
  for (const Shard& shard : shards_) keys += shard.heads.size();
  return keys;
}

}  // namespace ducktb
