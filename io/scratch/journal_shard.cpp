#include "io/scratch/journal_shard.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "io/posix/shared_folder.h"
#include "io/scratch/journal.h"
#include "table/chunk.h"

namespace ducktb {

void throw_damaged_journal(const std::filesystem::path& path, std::string_view fault) {
  throw DamagedJournal(fmt::format("the saved work in {} {}", path.string(), fault));
}

std::uint64_t JournalShard::Header::checksum_with(std::uint64_t key, std::uint64_t bytes_hash) const {
  std::array<std::uint64_t, 4> facts{key, bytes_hash, std::bit_cast<std::uint64_t>(previous), previous_size};
  return checksum_of(memory_of(facts));
}

void JournalShard::append(std::uint64_t key, ByteSpan bytes) {
  const std::uint64_t hash = checksum_of(bytes);
  const std::scoped_lock lock(mutex_);
  Head& head = heads_[key];
  if (bytes.size() > std::numeric_limits<std::uint32_t>::max() - head.total)
    throw Error("one record of the saved work would pass 4 GiB");
  Header header{0, head.place, head.size};
  header.checksum = header.checksum_with(key, hash);
  const auto size = static_cast<std::uint32_t>(bytes.size());
  head = {{write(header, bytes), static_cast<std::uint64_t>(rank_), 1, 1}, size, head.total + size};
}

// Follows the chain from the last append to the first, and so fills the result from its end.
Bytes JournalShard::read(std::uint64_t key) {
  Bytes bytes;
  std::span<std::uint8_t> rest;
  Header header = read_buffered(key, bytes, rest);
  std::uint64_t open_rank = 0;
  const Descriptor* source = nullptr;
  while (header.previous.used != 0) {
    if (source == nullptr || header.previous.rank != open_rank) {
      const std::scoped_lock lock(mutex_);
      open_rank = header.previous.rank;
      source = &file(static_cast<int>(open_rank));
    }
    if (header.previous_size > rest.size()) throw_damaged_journal(source->path());
    const std::span<std::uint8_t> part = rest.last(header.previous_size);
    if (!source->read(header.previous.offset, memory_of(header), part) ||
        header.checksum != header.checksum_with(key, checksum_of(part)))
      throw_damaged_journal(source->path());
    rest = rest.first(rest.size() - part.size());
  }
  return bytes;
}

void JournalShard::begin_sync() {
  const std::scoped_lock lock(mutex_);
  flush();
  if (unsynced_) file(rank_).begin_sync();
}

void JournalShard::sync() {
  const std::scoped_lock lock(mutex_);
  flush();
  if (unsynced_) file(rank_).sync();
  unsynced_ = false;
}

void JournalShard::tell(Tell what, Bytes& out) {
  const std::scoped_lock lock(mutex_);
  flush();
  Bytes told;
  for (auto& [key, head] : heads_) {
    if (what == Tell::news && head.place.untold == 0) continue;
    if (what == Tell::news) head.place.untold = 0;
    put(told, key);
    put(told, head);
  }
  put_array(out, lengths_);
  put_array(out, told);
}

// Keys and files only grow, so of two reports the longer is the later, in whatever order they come.
void JournalShard::learn(ByteReader& in) {
  const std::scoped_lock lock(mutex_);
  const auto lengths = in.get_array<std::uint64_t>();
  for (int rank = 0; rank < static_cast<int>(lengths.size()); ++rank) {
    if (lengths[rank] <= length(rank)) continue;
    length(rank) = lengths[rank];
    files_.erase(rank);  // NFS shows what a file has gained only when it is opened again
  }
  for (ByteReader told(in.get_bytes()); !told.done();) {
    Head& known = heads_[told.get<std::uint64_t>()];
    auto head = told.get<Head>();
    head.place.untold = 0;
    if (known.place.used == 0 || head.total > known.total) known = head;
  }
}

std::map<std::filesystem::path, std::uint64_t> JournalShard::extents() const {
  std::map<std::filesystem::path, std::uint64_t> extents;
  for (int rank = 0; rank < static_cast<int>(lengths_.size()); ++rank)
    if (lengths_[rank] != 0) extents[path(rank)] = lengths_[rank];
  return extents;
}

std::filesystem::path JournalShard::path(int rank) const { return folder_ / fmt::format("{}-{}.log", rank, number_); }

std::uint64_t& JournalShard::length(int rank) {
  if (lengths_.size() <= static_cast<std::size_t>(rank)) lengths_.resize(rank + 1);
  return lengths_[rank];
}

const Descriptor& JournalShard::file(int rank) {
  if (const auto found = files_.find(rank); found != files_.end()) return found->second;
  if (rank == rank_) make_folder(folder_);
  if (rank != rank_ && !await_name(path(rank))) throw_damaged_journal(path(rank), "is missing");
  return files_.try_emplace(rank, path(rank), rank == rank_ ? O_RDWR | O_CREAT : O_RDONLY).first->second;
}

// Sizes `bytes`, and fills in the appends that are still in the buffer: always the latest. Returns the header that
// names the last one on disk, and leaves in `rest` what is still to fill.
JournalShard::Header JournalShard::read_buffered(std::uint64_t key, Bytes& bytes, std::span<std::uint8_t>& rest) {
  const std::scoped_lock lock(mutex_);
  const auto head = heads_.find(key);
  if (head == heads_.end()) return {};
  bytes.resize(head->second.total);
  rest = bytes;
  Header header{0, head->second.place, head->second.size};
  while (header.previous.used != 0 && header.previous.rank == rank_ && header.previous.offset >= length(rank_)) {
    const std::uint8_t* const segment = &buffer_[header.previous.offset - length(rank_)];
    std::copy_n(segment + sizeof header, header.previous_size, rest.last(header.previous_size).begin());
    rest = rest.first(rest.size() - header.previous_size);
    std::copy_n(segment, sizeof header, memory_of(header).begin());
  }
  return header;
}

// Returns the append's offset. Small ones share a system call.
std::uint64_t JournalShard::write(const Header& header, ByteSpan bytes) {
  if (buffer_.size() + sizeof header + bytes.size() > buffer_bytes_) flush();
  const std::uint64_t offset = length(rank_) + buffer_.size();
  if (sizeof header + bytes.size() <= buffer_bytes_) {
    buffer_.reserve(buffer_bytes_);
    put(buffer_, header);
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    return offset;
  }
  const ByteSpan front(reinterpret_cast<const std::uint8_t*>(&header), sizeof header);
  file(rank_).write(std::array<FilePiece, 2>{{{offset, front}, {offset + sizeof header, bytes}}});
  length(rank_) += sizeof header + bytes.size();
  unsynced_ = true;
  return offset;
}

void JournalShard::flush() {
  if (buffer_.empty()) return;
  file(rank_).write(length(rank_), buffer_);
  length(rank_) += buffer_.size();
  buffer_.clear();
  unsynced_ = true;
}

}  // namespace ducktb
