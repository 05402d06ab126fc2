#include "io/scratch/journal.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/posix/atomic_file.h"
#include "io/posix/shared_folder.h"
#include "io/scratch/journal_shard.h"
#include "table/chunk.h"

namespace ducktb {
namespace {

constexpr int journal_shard_bits = 5;
constexpr std::size_t least_shard_buffer = 16 << 10;

// A checkpoint is blocks that each have a size and a checksum, so that it is never in memory whole.
class CheckpointBlocks {
 public:
  explicit CheckpointBlocks(const Descriptor& file) : file_(file) {}

  void write(ByteSpan block) {
    std::array<std::uint64_t, 2> frame{block.size(), checksum_of(block)};
    file_.write(offset_, memory_of(frame));
    file_.write(offset_ + sizeof frame, block);
    offset_ += sizeof frame + block.size();
  }

  Bytes read() {
    std::array<std::uint64_t, 2> frame{};
    if (!file_.read(offset_, memory_of(frame)) || frame[0] > file_.size()) throw_damaged_journal(file_.path());
    Bytes block(frame[0]);
    if (!file_.read(offset_ + sizeof frame, block) || frame[1] != checksum_of(block))
      throw_damaged_journal(file_.path());
    offset_ += sizeof frame + block.size();
    return block;
  }

 private:
  const Descriptor& file_;
  std::uint64_t offset_ = 0;
};

}  // namespace

Journal::Journal(std::filesystem::path folder, int rank, std::size_t buffer_bytes)
    : folder_(std::move(folder)), rank_(rank), buffer_bytes_(buffer_bytes) {
  forget();
}

Journal::~Journal() = default;

JournalShard& Journal::shard(Key key) const { return *shards_[key * 0x9e3779b97f4a7c15 >> (64 - journal_shard_bits)]; }

void Journal::forget() {
  const std::size_t buffer = std::max(least_shard_buffer, buffer_bytes_ >> journal_shard_bits);
  shards_.clear();
  for (int number = 0; number < 1 << journal_shard_bits; ++number)
    shards_.push_back(std::make_unique<JournalShard>(folder_, number, rank_, buffer));
  resumed_ = false;
}

std::optional<Journal::Summary> Journal::summary() const {
  if (!is_listed(folder_) || !is_listed(checkpoint_)) return std::nullopt;
  const Descriptor file(checkpoint_, O_RDONLY);
  CheckpointBlocks blocks(file);
  const Bytes label = blocks.read();
  return Summary{{label.begin(), label.end()}, blocks.read()};
}

Bytes Journal::resume() try {
  forget();
  await_name(folder_);
  await_name(checkpoint_);
  const Descriptor file(checkpoint_, O_RDONLY);
  CheckpointBlocks blocks(file);
  blocks.read();  // the label
  Bytes progress = blocks.read();
  for (const auto& shard : shards_) {
    const Bytes block = blocks.read();
    ByteReader in(block);
    shard->learn(in);
    for (const auto& [path, length] : shard->extents())
      if (!await_name(path) || Descriptor(path, O_RDONLY).size() < length)
        throw_damaged_journal(path, "is cut short or missing");
  }
  resumed_ = true;
  return progress;
} catch (...) {
  forget();
  throw;
}

void Journal::trim() {
  std::map<std::filesystem::path, std::uint64_t> extents;
  for (const auto& shard : shards_) extents.merge(shard->extents());
  std::error_code error;
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder_, error), {});
  // A checkpoint that was not taken on goes first: it must never outlive the files that it names.
  if (!resumed_ && paths.contains(checkpoint_)) std::filesystem::remove(checkpoint_, error);
  for (const std::filesystem::path& path : paths) {
    if (const auto kept = extents.find(path); kept != extents.end())
      Descriptor(path, O_WRONLY).resize(kept->second);
    else if (path != checkpoint_ && (std::filesystem::remove(path, error), error))
      throw_file_error("clear", path, error.value());
  }
}

std::vector<std::filesystem::path> Journal::abandon() {
  forget();
  std::error_code ignored;  // several ranks may be at it
  std::filesystem::remove(checkpoint_, ignored);
  std::vector<std::filesystem::path> files;
  for (std::filesystem::directory_iterator file(folder_, ignored), end; file != end; file.increment(ignored))
    files.push_back(*file);
  return files;
}

void Journal::append(Key key, ByteSpan bytes) { shard(key).append(key, bytes); }
Bytes Journal::read(Key key) const { return shard(key).read(key); }

void Journal::sync() {
  // With all files on their way, the disk is waited for once and not for each.
  for (const auto& shard : shards_) shard->begin_sync();
  for (const auto& shard : shards_) shard->sync();
}

Bytes Journal::take_news() {
  Bytes news;
  for (const auto& shard : shards_) shard->tell(JournalShard::Tell::news, news);
  return news;
}

void Journal::learn(ByteSpan news) {
  for (ByteReader in(news); !in.done();)
    for (const auto& shard : shards_) shard->learn(in);
}

void Journal::checkpoint(std::string_view label, ByteSpan progress) {
  sync();
  AtomicFile file(checkpoint_);
  CheckpointBlocks blocks(file.temporary());
  blocks.write(Bytes(label.begin(), label.end()));
  blocks.write(progress);
  for (const auto& shard : shards_) {
    Bytes block;
    shard->tell(JournalShard::Tell::all, block);
    blocks.write(block);
  }
  file.commit();
}

}  // namespace ducktb
