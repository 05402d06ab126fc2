// Probes through libducktb's C interface, as an engine would.
#include <benchmark/benchmark.h>

#include "chess/fen.h"
#include "ducktb.hpp"
#include "tests/support/random_positions.h"
#include "tests/support/tables.h"

namespace ducktb {
namespace {

constexpr std::size_t positions_in_a_workload = 1 << 14;

// Open Duck tables, and seeded positions from all over one of them, in no order.
struct Workload {
  Workload(std::string_view name, std::size_t cache_bytes)
      : tables({testing::shared_tables({name})}, {DUCKTB_DUCK, DUCKTB_DTM, cache_bytes}) {
    const Variant variant;
    std::mt19937_64 random(1);
    while (positions.size() < positions_in_a_workload) {
      const Position position = testing::random_position(variant, Material::parse(variant, name), random);
      // Touching kings are answered without a look-up.
      if ((neighbours(lowest(position.kings(white))) & position.kings(black)) == 0)
        positions.push_back(tables.parse_fen(to_fen(position)));
    }
    if (cache_bytes == 0)
      for (const ducktb_position& position : positions) tables.value(position);
  }

  Tables tables;
  std::vector<ducktb_position> positions;
};

// Small enough for the processor's own cache.
const Workload& small() {
  static const Workload workload("KRvK", 0);
  return workload;
}

const Workload& pawnless() {
  static const Workload workload("KQvKR", 0);
  return workload;
}

const Workload& with_a_pawn() {
  static const Workload workload("KRvKP", 0);
  return workload;
}

// No chunk fits the cache, so each probe reads, inflates and checks one. The file is in the system's page cache.
const Workload& uncached() {
  static const Workload workload("KQvKR", 1);
  return workload;
}

template <class Answer>
void probe(benchmark::State& state, ducktb_status (*call)(const ducktb_tables*, const ducktb_position*, Answer*),
           const Workload& (*prepare)()) {
  const Workload& workload = prepare();
  std::size_t next = state.thread_index() * positions_in_a_workload / state.threads();
  Answer answer{};
  while (state.KeepRunning()) {
    if (call(workload.tables.get(), &workload.positions[next++ % positions_in_a_workload], &answer) != DUCKTB_OK)
      state.SkipWithError(ducktb_last_error());
    benchmark::DoNotOptimize(answer);
  }
  state.SetItemsProcessed(state.iterations());
}

BENCHMARK_CAPTURE(probe, cached_small_entry, ducktb_probe_entry, small)->Threads(1)->Threads(2)->UseRealTime();
BENCHMARK_CAPTURE(probe, cached_entry, ducktb_probe_entry, pawnless)->Threads(1)->Threads(2)->UseRealTime();
BENCHMARK_CAPTURE(probe, cached_pawn_entry, ducktb_probe_entry, with_a_pawn)->Threads(1)->Threads(2)->UseRealTime();
BENCHMARK_CAPTURE(probe, cached_value, ducktb_probe_value, pawnless);
BENCHMARK_CAPTURE(probe, cached_best_move, ducktb_best_move, pawnless);
BENCHMARK_CAPTURE(probe, cold_entry, ducktb_probe_entry, uncached)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace ducktb
