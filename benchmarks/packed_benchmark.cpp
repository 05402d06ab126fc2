// Packed five-man tables, which the first run builds and packs.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>

#include "../tests/support/random_positions.h"
#include "../tests/support/tables.h"
#include "builder/convert/convert.h"
#include "io/packed/block_coder.h"
#include "io/packed/packed_file.h"
#include "platform/resources.h"
#include "probe/best_moves.h"

namespace ducktb {
namespace {

// The folder has the table and all its smaller ones, packed.
std::filesystem::path packed_tables(std::string_view name) {
  ConvertOptions options;
  options.to = DUCKTB_BINARY_DIR "/packed-tables";
  const Material material = Material::parse({}, name);
  if (find_table(options.to, Rules::duck, Metric::dtm, material)) return options.to;
  options.places = {testing::shared_tables({name})};
  run_on_threads(0, [&] { convert_tables({material}, options, [](const Conversion& /*done*/) {}); });
  return options.to;
}

void decode_blocks(benchmark::State& state, std::string_view name) {
  const PackedFile file(find_table(packed_tables(name), Rules::duck, Metric::dtm, Material::parse({}, name)).value());
  const Index entries = packed::block_entries(file.layout());
  std::mt19937_64 random(1);
  while (state.KeepRunningBatch(static_cast<std::int64_t>(entries))) {
    const Index index = file.first_stored() + random() % file.layout().entries_per_side();
    benchmark::DoNotOptimize(file.read_block(index / entries, entries));
  }
}

// With nothing open or decoded, and the files in the system's page cache.
void cold_best_move(benchmark::State& state, std::string_view name) {
  const std::filesystem::path dir = packed_tables(name);
  const Variant variant;
  std::mt19937_64 random(1);
  std::vector<double> milliseconds;
  while (state.KeepRunning()) {
    const Position position = testing::random_position(variant, Material::parse(variant, name), random);
    const std::clock_t start = std::clock();
    benchmark::DoNotOptimize(best_turn(Tablebase({dir}, variant, Metric::dtm), position));
    milliseconds.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::ranges::sort(milliseconds);
  state.counters["median"] = milliseconds[milliseconds.size() / 2];
  state.counters["ninth_decile"] = milliseconds[milliseconds.size() * 9 / 10];
  state.counters["most"] = milliseconds.back();
}

BENCHMARK_CAPTURE(decode_blocks, KRBvKR, "KRBvKR");
BENCHMARK_CAPTURE(decode_blocks, KRNvKR, "KRNvKR");
BENCHMARK_CAPTURE(decode_blocks, KQRvKQ, "KQRvKQ");
BENCHMARK_CAPTURE(decode_blocks, KRPvKR, "KRPvKR");
BENCHMARK_CAPTURE(cold_best_move, KRBvKR, "KRBvKR")->Iterations(100)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(cold_best_move, KRNvKR, "KRNvKR")->Iterations(100)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(cold_best_move, KQRvKQ, "KQRvKQ")->Iterations(100)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(cold_best_move, KRPvKR, "KRPvKR")->Iterations(100)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ducktb
