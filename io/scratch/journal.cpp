#include "io/scratch/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <mutex>
#include <set>

#include "io/posix/descriptor.h"
#include "io/scratch/journal_index.h"

namespace ducktb {
namespace {

namespace fs = std::filesystem;

constexpr int journal_shards = 32;
constexpr std::size_t least_shard_buffer = 16 << 10;
constexpr std::string_view manifest_name = "checkpoint";
constexpr std::string_view manifest_version = "ducktb journal 1\n";

template <class T>
std::span<std::uint8_t> memory_of(T& value) {
  return {reinterpret_cast<std::uint8_t*>(&value), sizeof value};
}

[[noreturn]] void throw_damaged_journal(const fs::path& path, std::string_view fault) {
  throw DamagedJournal(fmt::format("the saved work in {} {}", path.string(), fault));
}

// What stands before each append's bytes in a file.
struct SegmentHeader {
  std::uint64_t checksum = 0;
  JournalPlace previous;
  std::uint64_t previous_size = 0;

  std::uint64_t checksum_with(Journal::Key key, std::uint64_t bytes_hash) const {
    const std::array<std::uint64_t, 4> facts{key, bytes_hash, std::bit_cast<std::uint64_t>(previous), previous_size};
    return XXH3_64bits(facts.data(), sizeof facts);
  }
};

// The keys with one hash: their index, and one file for each rank that has appended to them.
class alignas(64) JournalShard {
 public:
  JournalShard(fs::path folder, int number, int rank, std::size_t buffer_bytes)
      : folder_(std::move(folder)), number_(number), rank_(rank), buffer_bytes_(buffer_bytes) {}

  void append(Journal::Key key, ByteSpan bytes) {
    const std::uint64_t hash = XXH3_64bits(bytes.data(), bytes.size());
    const std::scoped_lock lock(mutex_);
    const JournalHead last = index_.find(key);
    if (bytes.size() > std::numeric_limits<std::uint32_t>::max() - last.total)
      throw Error("one record of the saved work would pass 4 GiB");
    SegmentHeader header{0, last.place, last.size};
    header.checksum = header.checksum_with(key, hash);
    const JournalPlace place{write(header, bytes), static_cast<std::uint64_t>(rank_), 1, 1};
    const auto size = static_cast<std::uint32_t>(bytes.size());
    index_.set({key, place, size, last.total + size});
  }

  bool contains(Journal::Key key) {
    const std::scoped_lock lock(mutex_);
    return index_.find(key).place.used != 0;
  }

  // Follows the chain from the last append to the first, and so fills the result from its end.
  Bytes read(Journal::Key key) {
    Bytes bytes;
    std::span<std::uint8_t> rest;
    SegmentHeader header = read_buffered(key, bytes, rest);
    std::uint64_t open_rank = 0;
    const Descriptor* source = nullptr;
    while (header.previous.used != 0) {
      if (source == nullptr || header.previous.rank != open_rank) {
        const std::scoped_lock lock(mutex_);
        open_rank = header.previous.rank;
        source = &file(static_cast<int>(open_rank));
      }
      if (header.previous_size > rest.size()) throw_damaged_journal(source->path(), "is damaged");
      const std::span<std::uint8_t> part = rest.last(header.previous_size);
      if (!source->read(header.previous.offset, memory_of(header), part) ||
          header.checksum != header.checksum_with(key, XXH3_64bits(part.data(), part.size())))
        throw_damaged_journal(source->path(), "is damaged");
      rest = rest.first(rest.size() - part.size());
    }
    return bytes;
  }

  void begin_sync() {
    const std::scoped_lock lock(mutex_);
    flush();
    if (unsynced_) file(rank_).begin_sync();
  }

  void sync() {
    const std::scoped_lock lock(mutex_);
    flush();
    if (unsynced_) file(rank_).sync();
    unsynced_ = false;
  }

  enum class Tell : std::uint8_t { news, all };

  void tell(Tell what, Bytes& out) {
    const std::scoped_lock lock(mutex_);
    flush();
    std::vector<JournalHead> heads;
    for (JournalHead& head : index_.slots()) {
      if (what == Tell::all ? head.place.used == 0 : head.place.untold == 0) continue;
      if (what == Tell::news) head.place.untold = 0;
      heads.push_back(head);
      heads.back().place.untold = 0;
    }
    put_array(out, lengths_);
    put_array(out, heads);
  }

  // Keys and files only grow, so of two reports the longer is the later, in whatever order they come.
  void learn(ByteReader& in) {
    const std::scoped_lock lock(mutex_);
    const auto lengths = in.get_array<std::uint64_t>();
    for (int rank = 0; rank < static_cast<int>(lengths.size()); ++rank)
      length(rank) = std::max(length(rank), lengths[rank]);
    for (const JournalHead& head : in.get_array<JournalHead>()) {
      const JournalHead known = index_.find(head.key);
      if (known.place.used == 0 || head.total > known.total) index_.set(head);
    }
  }

  // The files that count, and how much of each.
  std::map<fs::path, std::uint64_t> extents() const {
    std::map<fs::path, std::uint64_t> extents;
    for (int rank = 0; rank < static_cast<int>(lengths_.size()); ++rank)
      if (lengths_[rank] != 0) extents[path(rank)] = lengths_[rank];
    return extents;
  }

  std::size_t index_bytes() {
    const std::scoped_lock lock(mutex_);
    return index_.slots().size_bytes() + buffer_.capacity();
  }

 private:
  fs::path path(int rank) const { return folder_ / fmt::format("{}-{}.log", rank, number_); }

  std::uint64_t& length(int rank) {
    if (lengths_.size() <= static_cast<std::size_t>(rank)) lengths_.resize(rank + 1);
    return lengths_[rank];
  }

  const Descriptor& file(int rank) {
    if (const auto found = files_.find(rank); found != files_.end()) return found->second;
    if (rank == rank_) make_folder(folder_);
    if (rank != rank_ && !fs::exists(path(rank))) throw_damaged_journal(path(rank), "is missing");
    return files_.try_emplace(rank, path(rank), rank == rank_ ? O_RDWR | O_CREAT : O_RDONLY).first->second;
  }

  // Sizes `bytes`, and fills in the appends that are still in the buffer: always the latest. Returns the header that
  // names the last one on disk, and leaves in `rest` what is still to fill.
  SegmentHeader read_buffered(Journal::Key key, Bytes& bytes, std::span<std::uint8_t>& rest) {
    const std::scoped_lock lock(mutex_);
    const JournalHead head = index_.find(key);
    bytes.resize(head.total);
    rest = bytes;
    SegmentHeader header{0, head.place, head.size};
    while (header.previous.used != 0 && header.previous.rank == rank_ && header.previous.offset >= length(rank_)) {
      const std::uint8_t* const segment = &buffer_[header.previous.offset - length(rank_)];
      std::copy_n(segment + sizeof header, header.previous_size, rest.last(header.previous_size).begin());
      rest = rest.first(rest.size() - header.previous_size);
      std::copy_n(segment, sizeof header, memory_of(header).begin());
    }
    return header;
  }

  // Returns the segment's offset. Small ones share a system call.
  std::uint64_t write(const SegmentHeader& header, ByteSpan bytes) {
    if (buffer_.size() + sizeof header + bytes.size() > buffer_bytes_) flush();
    const std::uint64_t offset = length(rank_) + buffer_.size();
    if (sizeof header + bytes.size() <= buffer_bytes_) {
      buffer_.reserve(buffer_bytes_);
      put(buffer_, header);
      buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
      return offset;
    }
    file(rank_).write(offset, {reinterpret_cast<const std::uint8_t*>(&header), sizeof header});
    file(rank_).write(offset + sizeof header, bytes);
    length(rank_) += sizeof header + bytes.size();
    unsynced_ = true;
    return offset;
  }

  void flush() {
    if (buffer_.empty()) return;
    file(rank_).write(length(rank_), buffer_);
    length(rank_) += buffer_.size();
    buffer_.clear();
    unsynced_ = true;
  }

  std::mutex mutex_;
  fs::path folder_;
  int number_;
  int rank_;
  std::size_t buffer_bytes_;
  JournalIndex index_;
  std::vector<std::uint64_t> lengths_;  // by rank: what has been written
  std::map<int, Descriptor> files_;
  Bytes buffer_;  // follows this rank's length
  bool unsynced_ = false;
};

// The checkpoint file: blocks that each have a size and a checksum, so that it is never in memory whole.
class Manifest {
 public:
  Manifest(const fs::path& path, int flags) : file_(path, flags) {}

  void write(ByteSpan block) {
    std::array<std::uint64_t, 2> frame{block.size(), XXH3_64bits(block.data(), block.size())};
    file_.write(offset_, memory_of(frame));
    file_.write(offset_ + sizeof frame, block);
    offset_ += sizeof frame + block.size();
  }

  Bytes read() {
    std::array<std::uint64_t, 2> frame{};
    if (!file_.read(offset_, memory_of(frame)) || frame[0] > fs::file_size(file_.path()))
      throw_damaged_journal(file_.path(), "is damaged");
    Bytes block(frame[0]);
    if (!file_.read(offset_ + sizeof frame, block) || frame[1] != XXH3_64bits(block.data(), block.size()))
      throw_damaged_journal(file_.path(), "is damaged");
    offset_ += sizeof frame + block.size();
    return block;
  }

  void sync() const { file_.sync(); }

 private:
  Descriptor file_;
  std::uint64_t offset_ = 0;
};

}  // namespace

struct Journal::State {
  fs::path folder;
  Bytes identity;
  int rank = 0;
  std::size_t shard_buffer = 0;
  bool has_checkpoint = false;
  std::array<std::optional<JournalShard>, journal_shards> shards;

  JournalShard& shard(Key key) { return *shards[scramble_key(key) % journal_shards]; }

  void forget() {
    for (int number = 0; number < journal_shards; ++number) shards[number].emplace(folder, number, rank, shard_buffer);
    has_checkpoint = false;
  }

  Bytes load() {
    Manifest manifest(folder / manifest_name, O_RDONLY);
    if (manifest.read() != identity) throw_damaged_journal(folder, "belongs to another build");
    Bytes progress = manifest.read();
    for (auto& shard : shards) {
      const Bytes block = manifest.read();
      ByteReader in(block);
      shard->learn(in);
      for (const auto& [path, length] : shard->extents()) {
        std::error_code error;
        if (fs::file_size(path, error) < length || error) throw_damaged_journal(path, "is cut short or missing");
      }
    }
    has_checkpoint = true;
    return progress;
  }
};

Journal::Journal(fs::path folder, std::string identity, int rank, std::size_t buffer_bytes)
    : state_(std::make_unique<State>()) {
  identity.insert(0, manifest_version);
  state_->folder = std::move(folder);
  state_->identity.assign(identity.begin(), identity.end());
  state_->rank = rank;
  state_->shard_buffer = std::max(least_shard_buffer, buffer_bytes / journal_shards);
  state_->forget();
}

Journal::~Journal() = default;

std::optional<Bytes> Journal::resume() {
  state_->forget();
  if (std::error_code error; !fs::exists(state_->folder / manifest_name, error)) return std::nullopt;
  try {
    return state_->load();
  } catch (...) {
    state_->forget();
    throw;
  }
}

void Journal::trim() {
  std::map<fs::path, std::uint64_t> extents;
  for (const auto& shard : state_->shards) extents.merge(shard->extents());
  std::error_code error;
  // A checkpoint that was not taken on goes first: it must never outlive the files that it names.
  if (!state_->has_checkpoint) fs::remove(state_->folder / manifest_name, error);
  const std::set<fs::path> paths(fs::directory_iterator(state_->folder, error), {});
  for (const fs::path& path : paths) {
    if (state_->has_checkpoint && path.filename() == manifest_name) continue;
    if (const auto kept = extents.find(path); kept != extents.end())
      fs::resize_file(path, kept->second, error);
    else
      fs::remove(path, error);
    if (error) throw_file_error("clear", path, error.value());
  }
}

std::vector<fs::path> Journal::abandon() {
  state_->forget();
  std::error_code ignored;  // several ranks may be at it
  fs::remove(state_->folder / manifest_name, ignored);
  std::vector<fs::path> files;
  for (fs::directory_iterator file(state_->folder, ignored); file != fs::directory_iterator(); file.increment(ignored))
    files.push_back(*file);
  return files;
}

void Journal::discard() {
  abandon();
  std::error_code ignored;
  fs::remove_all(state_->folder, ignored);
}

void Journal::append(Key key, ByteSpan bytes) { state_->shard(key).append(key, bytes); }
bool Journal::contains(Key key) const { return state_->shard(key).contains(key); }
Bytes Journal::read(Key key) const { return state_->shard(key).read(key); }

void Journal::sync() {
  // With all files on their way, the disk is waited for once and not for each.
  for (auto& shard : state_->shards) shard->begin_sync();
  for (auto& shard : state_->shards) shard->sync();
}

Bytes Journal::take_news() {
  Bytes news;
  for (auto& shard : state_->shards) shard->tell(JournalShard::Tell::news, news);
  return news;
}

void Journal::learn(ByteSpan news) {
  for (ByteReader in(news); !in.done();)
    for (auto& shard : state_->shards) shard->learn(in);
}

void Journal::checkpoint(ByteSpan progress) {
  sync();
  make_folder(state_->folder);
  const fs::path path = state_->folder / manifest_name;
  const fs::path draft = path.string() + ".new";
  Manifest manifest(draft, O_WRONLY | O_CREAT | O_TRUNC);
  manifest.write(state_->identity);
  manifest.write(progress);
  for (auto& shard : state_->shards) {
    Bytes block;
    shard->tell(JournalShard::Tell::all, block);
    manifest.write(block);
  }
  manifest.sync();
  std::error_code error;
  fs::rename(draft, path, error);
  if (error) throw_file_error("replace", path, error.value());
  Descriptor(state_->folder, O_RDONLY | O_DIRECTORY).sync();
  state_->has_checkpoint = true;
}

std::size_t Journal::index_bytes() const {
  std::size_t bytes = 0;
  for (auto& shard : state_->shards) bytes += shard->index_bytes();
  return bytes;
}

}  // namespace ducktb
