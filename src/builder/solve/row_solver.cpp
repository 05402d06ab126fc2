#include "builder/solve/row_solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "builder/solve/batch.h"
#include "builder/solve/sweep_runner.h"

namespace ducktb {
namespace {

// Guesses how far one attacker's plies have come. Their number is not known, but they thin out towards the end.
class PlyForecast {
 public:
  double after(int ply, std::uint64_t changes) {
    const double cost = std::sqrt(static_cast<double>(changes));
    spent_ += cost;
    const double recent = (cost + std::exchange(last_cost_, cost)) / 2;
    return std::min(spent_ / (1 + spent_ + recent * (ply + 20) / 2), ply / (ply + 15.0));
  }

 private:
  double spent_ = 0;
  double last_cost_ = 0;
};

// Takes one batch from ply to ply, and pauses between them.
class BatchSolver {
 public:
  BatchSolver(const Tiling& tiling, std::span<const std::uint32_t> placements, TileBudget budget,
              const Workshop& workshop, Pace& pace)
      : workshop_(workshop),
        pace_(pace),
        last_ply_(counts_fifty_moves(tiling.metric()) ? fifty_move_plies : no_ply),
        batch_(tiling, placements, budget, workshop),
        sweeps_(batch_, workshop.tasks, tiling.rows() == most_tile_rows) {
    workshop.focus([&](auto& keys) { keys = batch_.keys(); });
  }

  // Finds the attacker's wins, and so the other side's losses.
  void solve(Color attacker, Milestone& milestone, const std::function<void(std::uint64_t)>& after_ply) {
    batch_.start(attacker, milestone.ply);
    for (Outlook outlook = look_ahead(milestone.ply); outlook.unfinished && milestone.ply < last_ply_;) {
      if (milestone.ply >= Score::max_plies)
        throw Error(fmt::format("a win takes more than {} plies", Score::max_plies));
      sweeps_.play(milestone.ply + 1, outlook.has_pass);
      outlook = look_ahead(milestone.ply + 1);
      ++milestone.ply;
      milestone.deepest = std::max(milestone.deepest, outlook.last_solved);
      after_ply(batch_.take_settled());
      pace_.pause_point([this] { batch_.store().flush_logs(); });
    }
    batch_.store().flush_logs();
    batch_.store().drop_all();
  }

  // Ends the batch. Returns the bytes that it paged out.
  std::uint64_t finish() {
    batch_.store().release_planes();
    return batch_.store().paged_bytes();
  }

 private:
  struct Outlook {
    std::array<bool, 2> has_pass;
    int last_solved;
    bool unfinished;
  };

  // Stops the build instead if a rank may have left this ply half done.
  Outlook look_ahead(int ply) {
    std::vector<std::int64_t> seen{0, 0, batch_.last_solved(),
                                   static_cast<int>(batch_.has_open_replays() || ply < Batch::last_forced_ply),
                                   static_cast<int>(pace_.must_stop())};
    for (const Color side : {white, black}) {
      const bool changed = batch_.last_change(side) == ply;
      seen[~side] = static_cast<int>(changed || batch_.has_forced_pass(~side, ply + 1));
      seen[3] |= static_cast<int>(changed);
    }
    seen = workshop_.team.maxima(seen);
    if (seen[4] != 0) {
      batch_.store().flush_logs();
      pace_.save_and_stop();
    }
    return {{seen[white] != 0, seen[black] != 0}, static_cast<int>(seen[2]), seen[3] != 0};
  }

  const Workshop& workshop_;
  Pace& pace_;
  int last_ply_;
  Batch batch_;
  SweepRunner sweeps_;
};

}  // namespace

std::uint64_t solve_by_rows(const Tiling& tiling, TileBudget budget, const Workshop& workshop, SavedWork& work,
                            Pace& pace) {
  Milestone& milestone = work.milestone;
  const std::vector<std::span<const std::uint32_t>> batches = workshop.stages.batches(milestone.stage);
  const std::span<const Color> attackers = tiling.attackers();
  const std::uint64_t runs = attackers.size() * batches.size();
  const double whites_part = attackers.size() == 1 ? 1 : 0.8;
  std::uint64_t paged = 0;
  std::uint64_t settled = 0;
  while (milestone.done < runs) {
    const std::uint64_t batch = milestone.done / attackers.size();
    BatchSolver solver(tiling, batches[batch], budget, workshop, pace);
    do {
      const Color attacker = attackers[milestone.done % attackers.size()];
      PlyForecast forecast;
      solver.solve(attacker, milestone, [&](std::uint64_t changes) {
        const double part = forecast.after(milestone.ply, changes);
        const double of_batch = attacker == white ? whites_part * part : std::lerp(whites_part, 1.0, part);
        pace.report(milestone.done, runs, (static_cast<double>(batch) + of_batch) / static_cast<double>(batches.size()),
                    settled += changes);
      });
      milestone.ply = initial_ply;
    } while (++milestone.done % attackers.size() != 0);
    paged += solver.finish();
    work.pool();
  }
  return paged;
}

}  // namespace ducktb
