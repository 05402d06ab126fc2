// Probes through libducktb's C interface, as an engine would.
#include <benchmark/benchmark.h>

#include <cstdlib>

#include "../tests/support/random_positions.h"
#include "../tests/support/tables.h"
#include "chess/fen.h"
#include "ducktb.hpp"
#include "probe/tablebase.h"

namespace ducktb {
namespace {

constexpr int most_threads = 2;

// Open Duck tables, and seeded positions from all over them, in no order. Each thread has positions of its own, or else
// one would fetch the other's entries into the cache that they share.
struct Workload {
  Workload(const std::filesystem::path& dir, const std::vector<Material>& materials, const ducktb_options& options,
           std::size_t positions_each)
      : tables({dir}, options) {
    std::mt19937_64 random(1);
    for (std::vector<ducktb_position>& own : positions) {
      while (own.size() < positions_each) {
        const Position position = testing::random_position({}, materials[random() % materials.size()], random);
        // Touching kings are answered without a look-up.
        if ((neighbours(lowest(position.kings(white))) & position.kings(black)) != 0) continue;
        own.push_back(tables.parse_fen(to_fen(position)));
        if (options.metric == DUCKTB_WDL) tables.entry(own.back());
        if (options.metric != DUCKTB_WDL && options.cache_bytes == 0) tables.value(own.back());
      }
    }
  }
  Workload(std::string_view name, std::size_t cache_bytes)
      : Workload(testing::shared_tables({name}), {Material::parse({}, name)}, {DUCKTB_DUCK, DUCKTB_DTM, cache_bytes},
                 1 << 14) {}

  Tables tables;
  std::array<std::vector<ducktb_position>, most_threads> positions;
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

// All results files in the folder that DUCKTB_RESULTS names, or else those of KRvKP.
const Workload& of_results() {
  static const Workload workload = [] {
    const char* named = std::getenv("DUCKTB_RESULTS");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    const std::filesystem::path dir = named != nullptr ? named : testing::shared_tables({"KRvKP"}, {}, Metric::wdl);
    const std::vector<Material> materials = Tablebase({dir}, {}, Metric::wdl).materials();
    if (materials.empty()) throw InputError("DUCKTB_RESULTS names no folder of Duck results files");
    return Workload(dir, materials, {DUCKTB_DUCK, DUCKTB_WDL, 0}, 1 << 20);
  }();
  return workload;
}

template <class Answer>
void probe(benchmark::State& state, ducktb_status (*call)(const ducktb_tables*, const ducktb_position*, Answer*),
           const Workload& (*prepare)()) {
  const Workload& workload = prepare();
  const std::vector<ducktb_position>& positions = workload.positions[state.thread_index()];
  Answer answer{};
  for (std::size_t next = 0; state.KeepRunning(); ++next) {
    if (call(workload.tables.get(), &positions[next & (positions.size() - 1)], &answer) != DUCKTB_OK)
      state.SkipWithError(ducktb_last_error());
    benchmark::DoNotOptimize(answer);
  }
  state.SetItemsProcessed(state.iterations());
}

void on_one_and_two_threads(benchmark::internal::Benchmark* each) { each->ThreadRange(1, most_threads)->UseRealTime(); }

BENCHMARK_CAPTURE(probe, cached_small_entry, ducktb_probe_entry, small)->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(probe, cached_entry, ducktb_probe_entry, pawnless)->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(probe, cached_pawn_entry, ducktb_probe_entry, with_a_pawn)->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(probe, results_entry, ducktb_probe_entry, of_results)->Apply(on_one_and_two_threads);
BENCHMARK_CAPTURE(probe, cached_value, ducktb_probe_value, pawnless);
BENCHMARK_CAPTURE(probe, cached_best_move, ducktb_best_move, pawnless);
BENCHMARK_CAPTURE(probe, cold_entry, ducktb_probe_entry, uncached)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace ducktb
