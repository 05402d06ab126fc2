#include "engine/advisor.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "builder/builder.h"
#include "probe/verdict.h"

namespace ducktb {
namespace {

// Each ply of a variation may cost cold probes, and the clock is running.
constexpr std::size_t variation_plies = 16;

class BuildNotes final : public BuildObserver {
 public:
  explicit BuildNotes(const LineSink& note) : note_(note) {}

  void on_start(const Material& material, std::size_t /*tables_left*/) override {
    on_note(fmt::format("building the table {}", material.name()));
  }
  void on_note(std::string_view text) override {
    const std::scoped_lock lock(mutex_);
    note_(text);
  }

 private:
  const LineSink& note_;
  std::mutex mutex_;
};

Advice advice_from(const Tablebase& tables, const Position& position) {
  return {&tables, value_of(tables, position), rate_moves(tables, position)};
}

}  // namespace

std::vector<Turn> Advice::variation(const Position& position, const RatedTurn& first) const {
  std::vector<Turn> line{first.turn};
  Position now = position;
  while (!first.score.is_draw() && line.size() < variation_plies) {
    now = play(tables->variant(), now, line.back());
    const std::optional<RatedTurn> best = best_turn(*tables, now);
    if (!best) break;
    line.push_back(best->turn);
  }
  return line;
}

std::optional<int> Advice::mate_in(Score of_turn) const {
  if (of_turn.is_draw() || tables->metric() != Metric::dtm) return std::nullopt;
  const int moves = std::max(1, moves_to_mate(tables->variant().rules, of_turn));
  return of_turn.is_win() ? moves : -moves;
}

int Advice::centipawns(Score of_turn) {
  const int size = 20000 - std::min(of_turn.plies(), 10000);
  return of_turn.is_draw() ? 0 : of_turn.is_win() ? size : -size;
}

const Tablebase& Advisor::tables(Rules rules, Metric metric) {
  std::unique_ptr<Tablebase>& slot = tables_[{rules, metric}];
  if (slot == nullptr) {
    // One game uses two metrics at most.
    slot =
        std::make_unique<Tablebase>(std::vector{settings_.tables.dir}, Variant{rules, settings_.tables.variant.pieces},
                                    metric, settings_.cache_bytes / 2);
  }
  return *slot;
}

void Advisor::build(Rules rules, const Material& material) {
  BuildNotes notes(note_);
  BuildOptions options = settings_.tables;
  options.variant.rules = rules;
  options.observer = &notes;
  build_tables({&material, 1}, options);
}

Advice Advisor::advise_by_any_table(Rules rules, const Position& position) {
  const Tablebase& preferred = tables(rules, settings_.tables.metric);
  const Material material = Material::of(position).canonical();
  try {
    return advice_from(preferred, position);
  } catch (const MissingTable&) {
    if (settings_.may_build && material.men() <= most_men_to_build) {
      build(rules, material);
      return advice_from(preferred, position);
    }
    for (const Metric metric : {Metric::dtm, Metric::dtz, Metric::dtc})
      if (tables(rules, metric).has(material)) return advice_from(tables(rules, metric), position);
    throw;
  }
}

Advice Advisor::heed_fifty_moves(Advice fastest, const Position& position) {
  const Tablebase& own = *fastest.tables;
  const bool ends_in_time = own.metric() == Metric::dtm && position.clock + fastest.score.plies() <= fifty_move_plies;
  if (ends_in_time || own.metric() == Metric::dtz || fastest.score.is_draw() || fastest.turns.empty()) return fastest;
  const Tablebase& dtz = tables(own.variant().rules, Metric::dtz);
  const bool spoiled = fastest.score.is_win() && passes_fifty_moves(own, position, fastest.score);
  if (!dtz.has(Material::of(position))) {
    if (spoiled) note_("the 50-move rule may spoil this win; a table built with --metric dtz would heed it");
    return fastest;
  }
  Advice safest = advice_from(dtz, position);
  if (fastest.score.is_loss()) return safest.score.is_draw() ? safest : fastest;
  if (!safest.score.is_win()) {
    note_("best defence holds this position to a draw by the 50-move rule");
    return fastest;
  }
  // The defender may leave the longest line for one that the rule saves, so the fastest turn is checked as well.
  const bool keeps_win = value_of(dtz, play(own.variant(), position, fastest.turns.front().turn)).is_loss();
  return !spoiled && keeps_win ? fastest : safest;
}

Advice Advisor::advise(const Game& game) {
  const Position& position = game.position();
  if (game_end(game.variant(), position) == GameEnd::king_captured)
    return {&tables(game.variant().rules, Metric::dtm), Score::loss(0), {}};
  Material::of(position).check(game.variant());
  if (game.may_castle()) throw InputError("tables hold no castling rights");
  return heed_fifty_moves(advise_by_any_table(game.variant().rules, position), position);
}

}  // namespace ducktb
