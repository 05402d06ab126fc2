#include "builder/output/straight_packing.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "builder/output/unfinished_table.h"
#include "chess/fen.h"
#include "probe/longest_win.h"
#include "table/folded_slice.h"

namespace ducktb {
namespace {

constexpr Journal::Key model_key{Stages::spool, 0};

// Those that the moves from this position can lead to.
std::vector<Index> pairs_after(const Layout& layout, const Position& position) {
  std::set<Index> pairs;
  const auto add = [&](const Position& men) {
    if (const std::optional<Location> location = layout.locate(men)) pairs.insert(layout.cell_of(location->index).pair);
  };
  add(position);
  for (int man = 0; man < position.size; ++man) {
    if (position.slots[man].kind != 'K' || position.slots[man].color != position.to_move) continue;
    Position after = position;
    for (const Square to : SquaresOf(neighbours(position.slots[man].square))) {
      after.slots[man].square = static_cast<std::uint8_t>(to);
      add(after);
    }
  }
  return {pairs.begin(), pairs.end()};
}

}  // namespace

class StraightPacking::Output final : public TableOutput {
 public:
  Output(const std::filesystem::path& path, Remains remains, StraightPacking& packing)
      : packing_(packing), writer_(path, packing.scenery_, packing.stored_, packing.model_, remains) {
    checksums_.reserve(packing.layout_.chunks());
  }

  Receipt::Places place(const Receipt& receipt) override {
    const Layout& layout = packing_.layout_;
    Index original = packing_.groups_.first_entry(packing_.original_of(group_++)) >> layout.chunk_bits();
    const bool repeats = original != checksums_.size();
    const bool is_stored = layout.cell_of(original << layout.chunk_bits()).to_move == packing_.stored_;
    Receipt::Places places;
    for (const Receipt::Item& chunk : receipt.items) {
      checksums_.push_back(repeats ? checksums_[original++] : chunk.checksum);
      if (!is_stored) continue;
      const std::uint64_t offset = writer_.reserve(chunk.sizes[0]);
      if (chunk.sizes[0] != 0) places.push_back(offset);
    }
    return places;
  }

  const Descriptor& file() const override { return writer_.file(); }
  void keep() override { writer_.keep(); }

  Statistics commit(Statistics statistics, const EntrySource& smaller_tables) override {
    TableInfo info = packing_.groups_.info();
    for (const Color side : {white, black}) {
      if (!info.variant.has_duck() || statistics[side].longest_win_fen.empty()) continue;
      const Position longest = parse_fen(info.variant, statistics[side].longest_win_fen);
      packing_.assembly_.hold(~side, pairs_after(packing_.layout_, longest), [] { return false; });
      const UnfinishedTable table(
          info, [this](Index number) { return packing_.assembly_.chunk(number); }, smaller_tables);
      add_duck_to_longest_win(statistics[side], info.variant, info.metric, table);
    }
    info.statistics = statistics;
    writer_.commit(info, checksums_);
    return statistics;
  }

 private:
  StraightPacking& packing_;
  PackedWriter writer_;
  std::uint64_t group_ = 0;
  std::vector<std::uint64_t> checksums_;
};

StraightPacking::StraightPacking(const ChunkGroups& groups, Assembly& assembly, const Workshop& workshop, Pace& pace)
    : groups_(groups),
      layout_(groups.layout()),
      assembly_(assembly),
      workshop_(workshop),
      scenery_(groups.info().variant, layout_) {
  workshop.focus([](auto& keys) { keys = {model_key}; });
  Bytes saved = workshop.journal.read(model_key);
  if (saved.empty()) {
    saved = train(pace);
    if (workshop.team.leads()) workshop.journal.append(model_key, saved);
  }
  stored_ = static_cast<Color>(saved.back());
  saved.pop_back();
  model_checksum_ = checksum_of(saved);
  if (!model_.load(saved)) throw_damaged_journal(workshop.journal.folder());
}

// Returns the model, and then the side that it is for. Every rank comes to the same one.
Bytes StraightPacking::train(Pace& pace) {
  const auto hold_sample = [&](Color side) {
    pace.report(0, groups_.size(), 0);
    std::vector<Index> pairs;
    for (const Layout::Cell& cell : packed::sampled_cells(layout_, side)) pairs.push_back(cell.pair);
    std::ranges::sort(pairs);
    assembly_.hold(side, pairs, workshop_.must_stop);
  };
  const packed::ChunkReader read = [this](Index number) {
    workshop_.heed_stop();
    return std::make_shared<const Chunk>(assembly_.chunk(number));
  };
  Bytes saved;
  try {
    std::array trainings = {packed::Training(scenery_, white, read), packed::Training(scenery_, black, read)};
    std::array<double, 2> bits{};
    for (const Color side : {white, black}) {
      hold_sample(side);
      bits[side] = trainings[side].try_out();
    }
    const Color stored = packed::cheaper_side(bits);
    if (stored == white) hold_sample(white);
    saved = trainings[stored].finish().serialize();
    saved.push_back(stored);
  } catch (const Interrupted&) {  // the ranks stop together
  }
  if (workshop_.team.any(saved.empty())) pace.save_and_stop();
  return saved;
}

std::unique_ptr<TableOutput> StraightPacking::open(const std::filesystem::path& path, Remains remains) {
  return std::make_unique<Output>(path, remains, *this);
}

// A group has all squares of the last three pieces, and at most two come before them.
std::uint64_t StraightPacking::original_of(std::uint64_t group) const {
  const std::span<const Axis> pieces = layout_.axes().last(layout_.pieces());
  if (pieces.size() < 5 || pieces[0] != pieces[1]) return group;
  return std::min(group, group / 4096 * 4096 + group % 64 * 64 + group / 64 % 64);
}

void StraightPacking::list_keys(std::uint64_t group, std::vector<Journal::Key>& keys) const {
  assembly_.list_keys(group, keys);
}

EncodedGroup StraightPacking::encode(std::uint64_t group) const {
  EncodedGroup encoded{std::vector<DeflatedChunk>(ChunkGroups::chunks_per_group), {}};
  if (original_of(group) != group) return encoded;
  const ChunkShape shape = chunk_shape(groups_.info(), layout_);
  const Index first = groups_.first_entry(group);
  Values& values = assembly_.values_of(group);
  for (Index offset = 0; DeflatedChunk & coded : encoded.chunks) {
    const Chunk chunk(shape, values, offset);
    const Index number = (first + std::exchange(offset, offset + shape.entries)) / shape.entries;
    coded.checksum = chunk.checksum();
    if (layout_.cell_of(first).to_move != stored_) continue;
    std::optional<Bytes> record = encode_packed_record(scenery_, model_, model_checksum_, number, chunk);
    if (!record)
      throw Error(fmt::format("chunk {} of {} does not follow from the rules: check this machine's memory", number,
                              layout_.material().name()));
    coded.streams[0] = std::move(*record);
  }
  encoded.census = count_rising(first, values);
  return encoded;
}

// Each entry in which like pieces rise counts for all their orders. It spoils the others.
Census StraightPacking::count_rising(Index first, Values& values) const {
  constexpr Index block = Index{64} * block_rows;
  Census census;
  for (Index offset = 0; offset < values.score.size(); offset += block) {
    if (!scenery_.has_rising(first + offset, block)) continue;
    for (Index row = offset; row < offset + block; row += 64) {
      const int falling = lowest(scenery_.rising_lanes(first + row));
      std::fill_n(&values.score[row], falling, code::draw);
      std::fill_n(&values.second[row], falling, code::draw);
    }
    census.add(layout_, first + offset, values, offset, block, orders_of_like_pieces(layout_));
  }
  return census;
}

}  // namespace ducktb
