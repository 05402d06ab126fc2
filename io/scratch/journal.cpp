#include "io/scratch/journal.h"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "io/posix/atomic_file.h"
#include "io/posix/shared_folder.h"
#include "io/scratch/journal_volume.h"

namespace ducktb {
namespace {

struct LogLength {
  Journal::Volume volume;
  std::int32_t file;
  std::uint64_t bytes;
};

// The label, the progress and the lengths.
std::vector<Bytes> checkpoint_blocks(const std::filesystem::path& path, int blocks) {
  LogFile file(path, 0);
  file.learn_length(Descriptor(path, O_RDONLY).size());
  std::vector<Bytes> found(blocks);
  std::uint64_t offset = 0;
  for (Bytes& block : found) block = file.read_block(offset);
  return found;
}

}  // namespace

// Writes to one file go one at a time, so many threads need several.
Journal::Journal(std::filesystem::path folder, int rank, std::size_t buffer_bytes, int threads)
    : folder_(std::move(folder)),
      rank_(rank),
      buffer_bytes_(buffer_bytes),
      logs_(std::clamp(threads / 2, 1, JournalVolume::most_logs)) {}

Journal::~Journal() = default;

JournalVolume* Journal::find(Volume volume) const {
  const std::shared_lock lock(volumes_mutex_);
  const auto found = volumes_.find(volume);
  return found == volumes_.end() ? nullptr : found->second.get();
}

JournalVolume& Journal::open(Volume volume) {
  if (JournalVolume* const found = find(volume)) return *found;
  const std::scoped_lock lock(volumes_mutex_);
  std::unique_ptr<JournalVolume>& opened = volumes_[volume];
  if (!opened) opened = std::make_unique<JournalVolume>(folder_ / std::to_string(volume), rank_, logs_, buffer_bytes_);
  return *opened;
}

void Journal::forget() {
  volumes_.clear();
  in_checkpoint_.clear();
  resumed_ = false;
}

std::optional<Journal::Summary> Journal::summary() const {
  if (!is_listed(folder_) || !is_listed(checkpoint_)) return std::nullopt;
  const std::vector<Bytes> blocks = checkpoint_blocks(checkpoint_, 2);
  return Summary{{blocks[0].begin(), blocks[0].end()}, blocks[1]};
}

Bytes Journal::resume(bool takes_keys) try {
  forget();
  await_name(folder_);
  await_name(checkpoint_);
  const std::vector<Bytes> blocks = checkpoint_blocks(checkpoint_, 3);
  learn(blocks[2]);
  for (const auto& [number, volume] : volumes_) {
    for (const auto& [file_number, file] : volume->files())
      if (file.length() != 0 && (!await_name(file.path()) || Descriptor(file.path(), O_RDONLY).size() < file.length()))
        throw_damaged_journal(file.path(), "is cut short or missing");
    volume->recall_keys([=](std::uint64_t /*key*/) { return takes_keys; });
  }
  note_checkpoint();
  resumed_ = true;
  return blocks[1];
} catch (...) {
  forget();
  throw;
}

void Journal::trim() {
  std::map<std::filesystem::path, std::uint64_t> extents;
  for (const auto& [number, volume] : volumes_)
    for (const auto& [file_number, file] : volume->files()) extents[file.path()] = file.length();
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

void Journal::append(Key key, ByteSpan bytes) { open(key.volume).append(key.number, bytes); }

Bytes Journal::read(Key key) const {
  JournalVolume* const volume = find(key.volume);
  return volume == nullptr ? Bytes() : volume->read(key.number);
}

std::vector<std::filesystem::path> Journal::drop(Volume volume) {
  std::vector<std::filesystem::path> paths;
  if (const auto dropped = volumes_.extract(volume))
    for (const auto& [number, file] : dropped.mapped()->files())
      if (file.length() != 0) paths.push_back(file.path());
  return paths;
}

bool Journal::checkpoint_names(Volume volume) const { return std::ranges::binary_search(in_checkpoint_, volume); }

void Journal::note_checkpoint() {
  in_checkpoint_.clear();
  for (const auto& [number, volume] : volumes_) in_checkpoint_.push_back(number);
}

void Journal::sync() {
  // With all files on their way, the disk is waited for once and not for each.
  for (const auto& [number, volume] : volumes_) {
    volume->write_index();
    for (auto& [file_number, file] : volume->files()) file.begin_sync();
  }
  for (const auto& [number, volume] : volumes_)
    for (auto& [file_number, file] : volume->files()) file.sync();
}

Bytes Journal::lengths(bool own_only) const {
  Bytes lengths;
  for (const auto& [number, volume] : volumes_)
    for (const auto& [file_number, file] : volume->files())
      if (file.length() != 0 && (file.is_own() || !own_only))
        put(lengths, LogLength{number, file_number, file.length()});
  return lengths;
}

void Journal::learn(ByteSpan lengths) {
  for (ByteReader reader(lengths); !reader.done();) {
    const auto length = reader.get<LogLength>();
    open(length.volume).file(length.file).learn_length(length.bytes);
  }
}

void Journal::focus(std::vector<Key> keys) {
  std::ranges::sort(keys);
  for (const auto& [number, volume] : volumes_) {
    volume->write_index();
    volume->forget_keys();
    const auto wanted = std::ranges::equal_range(keys, number, {}, &Key::volume);
    if (!wanted.empty())
      volume->recall_keys([&](std::uint64_t key) { return std::ranges::binary_search(wanted, key, {}, &Key::number); });
  }
}

std::size_t Journal::keys_in_memory() const {
  std::size_t keys = 0;
  for (const auto& [number, volume] : volumes_) keys += volume->keys();
  return keys;
}

void Journal::checkpoint(std::string_view label, ByteSpan progress) {
  sync();
  make_folder(folder_);
  AtomicFile file(checkpoint_);
  std::uint64_t offset = 0;
  for (const Bytes& block : {framed(Bytes(label.begin(), label.end())), framed(progress), framed(lengths(false))}) {
    file.temporary().write(offset, block);
    offset += block.size();
  }
  file.commit();
  note_checkpoint();
}

}  // namespace ducktb
