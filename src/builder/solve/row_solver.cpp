#include "builder/solve/row_solver.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "builder/solve/batch.h"
#include "builder/solve/sweep_runner.h"
#include "builder/solve/wave_runner.h"

namespace ducktb {
namespace {

// Takes one batch from ply to ply, and pauses between them.
class BatchSolver {
 public:
  BatchSolver(const Tiling& tiling, std::span<const std::uint32_t> placements, TileBudget budget, SavedWork& work)
      : work_(work),
        last_ply_(tiling.metric() == Metric::dtz ? fifty_move_plies : no_ply),
        batch_(tiling, placements, budget, work),
        sweeps_(batch_, work.tasks(), tiling.rows() == most_tile_rows) {
    // Waves leave no moment at which to page tiles or to exchange them.
    if (budget.ample && work.team().size() == 1 && tiling.rows() == most_tile_rows &&
        has_few_tasks_for_many_threads(batch_.graph().own_nodes() / 2))
      waves_.emplace(batch_, work.tasks());
  }

  // Finds the attacker's wins, and so the other side's losses.
  void solve(Color attacker, const std::function<void(std::uint64_t)>& after_ply) {
    Milestone& milestone = work_.milestone();
    int ply = milestone.ply;
    batch_.start(attacker, ply);
    const int last_swept_ply = waves_ ? std::max(0, batch_.last_feed_out_of_turn()) : no_ply;
    for (Outlook outlook = look_ahead(ply); outlook.unfinished && ply < last_ply_;) {
      if (ply >= Score::max_plies) throw Error(fmt::format("a win takes more than {} plies", Score::max_plies));
      if (ply >= last_swept_ply && !outlook.has_pass[~batch_.side_in_turn(ply + 1)])
        ply = waves_->play(ply + 1, std::min(last_ply_, Score::max_plies));
      else
        sweeps_.play(++ply, outlook.has_pass);
      outlook = look_ahead(ply);
      milestone.ply = ply;
      milestone.deepest = std::max(milestone.deepest, outlook.last_solved);
      after_ply(batch_.take_settled());
      work_.pause_point([this] { batch_.flush_logs(); });
    }
    batch_.flush_logs();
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

  Outlook look_ahead(int ply) {
    std::vector<std::int64_t> seen{0, 0, batch_.last_solved(),
                                   static_cast<int>(batch_.has_open_feeds() || ply < Batch::last_forced_ply)};
    for (const Color side : {white, black}) {
      const bool changed = batch_.last_change(side) == ply;
      seen[~side] = static_cast<int>(changed || batch_.has_forced_pass(~side, ply + 1));
      seen[3] |= static_cast<int>(changed);
    }
    seen = work_.team().maxima(seen);
    return {{seen[white] != 0, seen[black] != 0}, static_cast<int>(seen[2]), seen[3] != 0};
  }

  SavedWork& work_;
  int last_ply_;
  Batch batch_;
  SweepRunner sweeps_;
  std::optional<WaveRunner> waves_;
};

}  // namespace

std::uint64_t solve_by_rows(const Tiling& tiling, TileBudget budget, SavedWork& work) {
  const std::vector<std::vector<std::uint32_t>> batches = tiling.batches();
  Milestone& milestone = work.milestone();
  std::uint64_t paged = 0;
  std::uint64_t settled = 0;
  while (milestone.done < 2 * batches.size()) {
    BatchSolver solver(tiling, batches[milestone.done / 2], budget, work);
    do {
      solver.solve(milestone.done % 2 == 0 ? white : black,
                   [&](std::uint64_t changes) { work.report(milestone.done, 2 * batches.size(), settled += changes); });
      milestone.ply = initial_ply;
    } while (++milestone.done % 2 != 0);
    paged += solver.finish();
    work.share();
  }
  return paged;
}

}  // namespace ducktb
