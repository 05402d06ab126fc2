#include "builder/solve/waves.h"

#include <gtest/gtest.h>

#include <fstream>
#include <thread>
#include <utility>

#include "../support/builds.h"
#include "platform/resources.h"

namespace ducktb::testing {
namespace {

// The even nodes are one side.
Waves ring_of(std::uint32_t nodes) {
  Waves::Neighbours neighbours;
  for (std::uint32_t node = 0; node < nodes; ++node)
    neighbours.push_back({(node + 1) % nodes, (node + nodes - 1) % nodes});
  return Waves(std::move(neighbours));
}

const std::vector<std::uint32_t> even_nodes{0, 2, 4, 6, 8, 10, 12, 14};

TEST(Waves, OnManyThreadsEachStepSeesItsNeighboursAtTheWaveBefore) {
  Waves waves = ring_of(16);
  for (const int count : {1, 40, 7}) {
    std::vector<int> last_wave(16, -1);
    std::vector<std::array<int, 3>> part_runs(16);
    const auto check_neighbours = [&](const Waves::Step& step) {
      for (const std::uint32_t other : waves.neighbours()[step.node]) EXPECT_EQ(last_wave[other], step.wave - 1);
    };
    const auto begin = [&](const Waves::Step& step) {
      check_neighbours(step);
      const int parts = static_cast<int>(step.node / 2 + step.wave) % 4;
      if (parts == 0) last_wave[step.node] = step.wave;
      return parts;
    };
    const auto run_part = [&](const Waves::Step& step) {
      std::this_thread::yield();
      check_neighbours(step);
      ++part_runs[step.node][step.part];
    };
    const auto join = [&](const Waves::Step& step) {
      for (int part = 0; part < 3; ++part)
        EXPECT_EQ(std::exchange(part_runs[step.node][part], 0), part < step.parts ? 1 : 0);
      last_wave[step.node] = step.wave;
    };
    run_on_threads(8, [&] { waves.run(even_nodes, count, {begin, run_part, join}); });
    for (int node = 0; node < 16; ++node) EXPECT_EQ(last_wave[node], count - 1 - (count - 1 + node) % 2);
  }
}

TEST(Waves, PassOnAnException) {
  Waves waves = ring_of(16);
  const auto begin = [](const Waves::Step& step) {
    if (step.node == 5 && step.wave == 3) throw std::range_error("from a step");
    return 0;
  };
  EXPECT_THROW(run_on_threads(8, [&] { waves.run(even_nodes, 9, {begin, {}, {}}); }), std::range_error);
}

ProgramResult simulate(const std::filesystem::path& trace) {
  const std::string script = DUCKTB_SOURCE_DIR "/scripts/simulate-cores";
  return run_program({"python3", "-B", script, trace, "--cores", "2", "4", "--barrier-us", "0", "--steal-us", "0"});
}

// Nodes 0 and 1 are one pair, and 2 and 3 another. With barriers the waves would take 4 s and then 4 s or more.
TEST(Waves, TheSimulationWaitsOnlyForNeighbours) {
  const TempDir dir;
  std::ofstream(dir / "trace") << "phase solving\nneighbours 1 0 3 2\nwave 0,4000000000 2,1000000000\n"
                                  "wave 1,1000000000 3,1000000000,2000000000,2000000000,1000000000\nwaves-end\n";
  const ProgramResult run = simulate(dir / "trace");
  EXPECT_TRUE(mentions(run.out, "12.00 s   0.000 s    7.000 s   86%    5.000 s   60%")) << run.out << run.err;
}

TEST(Waves, ABuildsTraceHasThemAndCanBeReplayed) {
  const Rebuild rebuild("KRvK");
  const TempDir dir;
  ASSERT_EQ(run_program(rebuild.command({"--threads", "8", "--trace", dir / "trace"})).status, 0);
  EXPECT_TRUE(rebuild.is_right());
  EXPECT_TRUE(mentions(read_file(dir / "trace"), "\nwave "));
  const ProgramResult run = simulate(dir / "trace");
  EXPECT_TRUE(mentions(run.out, "\nsolving ")) << run.err;
}

// Under dtc the tracks of earlier placements change the side that is not in turn, and waves must wait for the last.
TEST(Waves, FourMenWithAPawnOnManyThreadsGiveTheSameBytes) {
  for (const auto& [rules, metric] : {std::pair{Rules::duck, Metric::dtm}, {Rules::orthodox, Metric::dtc}}) {
    const Rebuild rebuild("KRvKP", variant_of(rules), metric);
    run_program(rebuild.command({"--threads", "8"}));
    EXPECT_TRUE(rebuild.is_right()) << name_of(rules);
  }
}

}  // namespace
}  // namespace ducktb::testing
