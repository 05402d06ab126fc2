#include "probe/live_tables.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <mutex>
#include <utility>

#include "probe/file_stamp.h"

namespace ducktb {
namespace {

bool have_same_pieces(const Variant& a, const Variant& b) {
  for (char kind = 'A'; kind <= 'Z'; ++kind) {
    if (a.pieces.has(kind) != b.pieces.has(kind)) return false;
    if (a.pieces.has(kind) && a.pieces[kind].betza() != b.pieces[kind].betza()) return false;
  }
  return true;
}

// A second change within one tick of the file system's clock would leave the stamp as it is.
bool may_hide_a_change(const FileStamp& stamp) {
  using std::chrono::nanoseconds;
  const bool whole_seconds = stamp.changed_ns % std::nano::den == 0;
  const auto age = std::chrono::system_clock::now().time_since_epoch() - nanoseconds(stamp.changed_ns);
  return age < std::chrono::milliseconds(whole_seconds ? 2000 : 20);
}

}  // namespace

class LiveTables::Watch {
 public:
  Watch(std::vector<std::filesystem::path> places, Variant given, std::shared_ptr<TableMemory> memory, Metric main)
      : places_(std::move(places)), given_(std::move(given)), memory_(std::move(memory)), main_(main) {}

  const TablesAtHand& current() {
    const std::scoped_lock lock(mutex_);
    const auto is_unchanged = [](const auto& watched) { return FileStamp::of(watched.first) == watched.second; };
    // HDF5 would take a file that was overwritten in place for the one that it has open.
    if (!std::ranges::all_of(files_, is_unchanged)) {
      current_->close_files();
      settled_ = false;
    }
    if (!settled_ || !std::ranges::all_of(folders_, is_unchanged)) read_pieces();
    current_->look_again();
    return *current_;
  }

  std::uint64_t revision() const { return revision_; }

 private:
  using Stamps = std::vector<std::pair<std::filesystem::path, FileStamp>>;

  void read_pieces() {
    settled_ = false;
    bool settled = true;
    const auto stamps_of = [&](const std::vector<std::filesystem::path>& paths) {
      Stamps stamps;
      for (const std::filesystem::path& path : paths)
        settled &= !may_hide_a_change(stamps.emplace_back(path, FileStamp::of(path)).second);
      return stamps;
    };
    const Places places(places_, given_.rules);
    folders_ = stamps_of(places.folders());
    Variant variant = given_;
    Stamps files = stamps_of(adopt_pieces(variant, places, main_));

    const auto known = std::ranges::find_if(
        by_pieces_, [&](const TablesAtHand& tables) { return have_same_pieces(tables.variant(), variant); });
    const TablesAtHand* next =
        known != by_pieces_.end() ? &*known : &by_pieces_.emplace_back(places_, variant, memory_, main_);
    if (current_ != nullptr && current_ != next) {
      current_->close_files();
      current_->look_again();
    }
    current_ = next;
    files_ = std::move(files);
    ++revision_;
    settled_ = settled;
  }

  std::vector<std::filesystem::path> places_;
  Variant given_;
  std::shared_ptr<TableMemory> memory_;
  Metric main_;
  std::atomic<std::uint64_t> revision_ = 0;
  std::mutex mutex_;  // guards the rest
  bool settled_ = false;
  Stamps folders_;
  Stamps files_;  // those that define pieces
  std::deque<TablesAtHand> by_pieces_;
  const TablesAtHand* current_ = nullptr;
};

LiveTables::LiveTables(const std::vector<std::filesystem::path>& places, const PieceSet& pieces,
                       std::size_t cache_bytes, Metric main) {
  const auto memory = std::make_shared<TableMemory>(cache_bytes);
  for (const Rules rules : {Rules::duck, Rules::orthodox})
    watches_[static_cast<std::size_t>(rules)] = std::make_unique<Watch>(places, Variant{rules, pieces}, memory, main);
}

LiveTables::~LiveTables() = default;

const TablesAtHand& LiveTables::current(Rules rules) const {
  return watches_[static_cast<std::size_t>(rules)]->current();
}

std::uint64_t LiveTables::revision(Rules rules) const { return watches_[static_cast<std::size_t>(rules)]->revision(); }

}  // namespace ducktb
