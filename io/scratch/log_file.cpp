#include "io/scratch/log_file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/posix/shared_folder.h"
#include "table/chunk.h"

namespace ducktb {

void throw_damaged_journal(const std::filesystem::path& path, std::string_view fault) {
  throw DamagedJournal(fmt::format("the saved work in {} {}", path.string(), fault));
}

Bytes framed(ByteSpan block) {
  Bytes bytes;
  put(bytes, std::array<std::uint64_t, 2>{block.size(), checksum_of(block)});
  bytes.insert(bytes.end(), block.begin(), block.end());
  return bytes;
}

void LogFile::learn_length(std::uint64_t length) {
  if (length <= length_) return;
  length_ = length;
  descriptor_.reset();  // NFS shows what a file has gained only when it is opened again
}

const Descriptor& LogFile::descriptor() {
  if (descriptor_) return *descriptor_;
  if (is_own()) make_folder(path_.parent_path());
  if (!is_own() && !await_name(path_)) throw_damaged_journal(path_, "is missing");
  return descriptor_.emplace(path_, is_own() ? O_RDWR | O_CREAT : O_RDONLY);
}

void LogFile::write(ByteSpan front, ByteSpan bytes) {
  if (buffer_.empty() && front.empty() && bytes.empty()) return;
  const std::uint64_t next = length_ + buffer_.size();
  descriptor().write(std::array<FilePiece, 3>{{{length_, buffer_}, {next, front}, {next + front.size(), bytes}}});
  length_ = next + front.size() + bytes.size();
  buffer_.clear();
  unsynced_ = true;
}

std::uint64_t LogFile::append(ByteSpan front, ByteSpan bytes) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t offset = length_ + buffer_.size();
  if (buffer_.size() + front.size() + bytes.size() > buffer_bytes_) {
    write(front, bytes);
  } else {
    buffer_.reserve(buffer_bytes_);
    for (const ByteSpan part : {front, bytes}) buffer_.insert(buffer_.end(), part.begin(), part.end());
  }
  return offset;
}

void LogFile::read(std::uint64_t offset, std::span<std::uint8_t> front, std::span<std::uint8_t> bytes) {
  std::unique_lock lock(mutex_);
  if (offset + front.size() + bytes.size() > length_ + buffer_.size()) throw_damaged_journal(path_);
  if (offset >= length_) {
    const std::uint8_t* const first = buffer_.data() + (offset - length_);
    std::copy_n(first, front.size(), front.begin());
    std::copy_n(first + front.size(), bytes.size(), bytes.begin());
    return;
  }
  const Descriptor& file = descriptor();
  lock.unlock();
  if (!file.read(offset, front, bytes)) throw_damaged_journal(path_);
}

Bytes LogFile::read_block(std::uint64_t& offset) {
  std::array<std::uint64_t, 2> frame{};
  read(offset, memory_of(frame), {});
  if (frame[0] > length_) throw_damaged_journal(path_);
  Bytes block(frame[0]);
  read(std::exchange(offset, offset + sizeof frame + block.size()), memory_of(frame), block);
  if (frame[1] != checksum_of(block)) throw_damaged_journal(path_);
  return block;
}

void LogFile::flush() {
  const std::scoped_lock lock(mutex_);
  write({}, {});
}

void LogFile::begin_sync() {
  flush();
  if (unsynced_) descriptor().begin_sync();
}

void LogFile::sync() {
  flush();
  if (std::exchange(unsynced_, false)) descriptor().sync();
}

}  // namespace ducktb
