#include <benchmark/benchmark.h>

#include <random>

#include "builder/solve/tiling.h"
#include "io/deflate/chunk_codec.h"
#include "kernels/merge.h"
#include "kernels/state/track.h"
#include "platform/system_memory.h"

namespace ducktb {
namespace {

// A tile of KRBvKR with White to move, in which every entry is marked and one target in eight is lost.
class BusyTile {
 public:
  explicit BusyTile(Rules rules)
      : tiling_({rules, {}}, Metric::dtm, {"KRB", "KR"}),
        shape_(tiling_.shape(id)),
        squares_(rules == Rules::duck ? Squares::packed : Squares::none),
        words_(Tile::words_for(most_tile_rows, squares_)),
        memory_(2 * words_ * sizeof(Row)),
        own_(static_cast<Row*>(memory_.data()), most_tile_rows, squares_),
        across_(static_cast<Row*>(memory_.data()) + words_, most_tile_rows, squares_) {
    start_tile(tiling_.variant(), shape_, Role::attacker, own_);
    start_exit_tile(Role::defender, across_);
    std::mt19937 random(1);
    TrackBuilder losses(Role::defender);
    for (int entry = 0; entry < most_tile_rows * 64; entry += 1 + static_cast<int>(random() % 15)) {
      const bool exception = rules == Rules::duck && random() % 2 == 0;
      losses.add(
          entry / 64, entry % 64,
          Entry::of(Score::loss(2), exception ? Score::draw() : Score::loss(2), static_cast<Square>(random() % 64)));
    }
    track = losses.finish();
    decode(TrackReader(track).next(), workspace.changes);
    apply_changes(workspace, across_);
    across_.note_changes(workspace.changes);
    tiling_.list_links(id, shape_, links_);
    for (const Link& link : links_) bound_links_.push_back({&link.move, &across_, true});
  }

  void pass() {
    run_pass({tiling_.variant(),
              tiling_.inner_men(),
              shape_,
              Role::attacker,
              own_,
              across_,
              true,
              bound_links_,
              {},
              3,
              false},
             workspace);
  }

  Workspace workspace;
  Bytes track;

 private:
  static constexpr TileId id{0, 300, white};
  Tiling tiling_;
  TileShape shape_;
  Squares squares_;
  std::size_t words_;
  HugePages memory_;
  Tile own_;
  Tile across_;
  std::vector<Link> links_;
  std::vector<BoundLink> bound_links_;
};

void row_pass(benchmark::State& state, Rules rules) {
  BusyTile tile(rules);
  while (state.KeepRunning()) tile.pass();
  state.SetItemsProcessed(state.iterations() * most_tile_rows * 64);
  state.SetLabel(instruction_set());
}
BENCHMARK_CAPTURE(row_pass, duck, Rules::duck);
BENCHMARK_CAPTURE(row_pass, orthodox, Rules::orthodox);

void reference_merge(benchmark::State& state) {
  std::mt19937 random(1);
  std::vector<MoveValue> moves(30);
  for (MoveValue& move : moves)
    move = {Score::win(static_cast<int>(random() % 50)), Score::draw(), static_cast<Square>(random() % 64),
            bit(static_cast<Square>(random() % 64))};
  while (state.KeepRunning()) {
    Merge merged(all_squares, Score::win(0));
    for (const MoveValue& move : moves) merged.add(move);
    benchmark::DoNotOptimize(merged.entry());
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(reference_merge);

void paint_and_pack(benchmark::State& state, Compression compression) {
  const BusyTile tile(Rules::duck);
  const ChunkShape shape{32768, 1, true};
  Values values;
  while (state.KeepRunning()) {
    values.reset(std::size_t{most_tile_rows} * 64);
    paint(tile.track, Role::defender, Rules::duck, values, 0);
    for (std::size_t first = 0; first < values.score.size(); first += shape.entries)
      benchmark::DoNotOptimize(deflate_chunk(Chunk(shape, values, first), compression));
  }
  state.SetItemsProcessed(state.iterations() * most_tile_rows * 64);
}
BENCHMARK_CAPTURE(paint_and_pack, fast, Compression::fast);
BENCHMARK_CAPTURE(paint_and_pack, best, Compression::best);

}  // namespace
}  // namespace ducktb
