#include "engine/advisor.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "builder/builder.h"
#include "chess/fen.h"
#include "probe/verdict.h"

namespace ducktb {
namespace {

// Each ply of a variation may cost cold probes, and the clock is running.
constexpr std::size_t variation_plies = 16;

// For a win that the 50-move rule may undo: better than a draw, but nothing that an interface would adjudicate.
constexpr int uncertain_centipawns = 100;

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

bool lacks_depth(const Rating& rating) {
  return rating.category != Category::draw && !rating.dtm && !rating.dtc && !rating.dtz;
}

}  // namespace

std::vector<Turn> Advice::variation(Game game, const RankedMove& first) const {
  std::vector<Turn> line{first.turn};
  game.play(first.turn);
  if (plies(first) == 0) return line;
  for (const RankedMove& move : ranker.play_out(game, aim_of(metric), variation_plies - 1)) line.push_back(move.turn);
  return line;
}

std::optional<int> Advice::mate_in(const Position& position, const RankedMove& move) const {
  const bool decided = move.category == Category::win || move.category == Category::loss;
  if (!decided || metric != Metric::dtm || !move.after.ends_in_time(play(ranker.variant(), position, move.turn).clock))
    return std::nullopt;
  const int moves = std::max(1, moves_to_mate(ranker.variant().rules, move.score(Metric::dtm).value()));
  return move.category == Category::win ? moves : -moves;
}

int Advice::centipawns(const RankedMove& move) const {
  const int sign = move.category > Category::draw ? 1 : -1;
  if (is_maybe(move.category)) return sign * uncertain_centipawns;
  if (move.category != Category::win && move.category != Category::loss) return 0;
  const Score depth = move.score(aim_of(metric) == Aim::mate && move.after.dtz ? Metric::dtz : metric).value();
  return sign * (20000 - std::min(depth.plies(), 10000));
}

int Advice::plies(const RankedMove& move) const {
  return metric == Metric::wdl ? 0 : move.score(metric).value().plies();
}

Advisor::Advisor(EngineSettings settings, LineSink note)
    : settings_(std::move(settings)),
      note_(std::move(note)),
      tables_({settings_.tables.dir}, settings_.tables.variant.pieces, settings_.cache_bytes, settings_.tables.metric) {
}

Variant Advisor::variant(Rules rules) const {
  Variant own = tables_.current(rules).variant();
  const PieceSet& others = tables_.current(own.has_duck() ? Rules::orthodox : Rules::duck).variant().pieces;
  for (char kind = 'A'; kind <= 'Z'; ++kind)
    if (others.has(kind) && !own.pieces.has(kind)) own.pieces.define(fmt::format("{}={}", kind, others[kind].betza()));
  return own;
}

void Advisor::update_pieces(Game& game) const { game.set_variant(variant(game.variant().rules)); }

// They lack a piece that only the other rule set's tables define, until its table is built.
const TablesAtHand& Advisor::tables_for(const Game& game) const {
  const TablesAtHand& tables = tables_.current(game.variant().rules);
  check_position(tables.variant(), game.position());
  return tables;
}

bool Advisor::may_build(const Position& position) const {
  return settings_.may_build && position.size <= most_men_to_build;
}

void Advisor::build(const Game& game, Metric metric) {
  BuildNotes notes(note_);
  BuildOptions options = settings_.tables;
  options.variant = game.variant();
  options.metric = metric;
  options.observer = &notes;
  const Material material = Material::of(game.position()).canonical();
  build_tables({&material, 1}, options);
}

Advice Advisor::advise_by(const Game& game, Metric metric) {
  const Ranker& ranker = tables_for(game).ranker;
  return {ranker, metric,
          ranker.requiring(metric).rank(game.position(),
                                        aim_of(metric) == Aim::mate ? ranker.aim_in(game) : aim_of(metric))};
}

Advice Advisor::advise_by_any_table(const Game& game) {
  try {
    return advise_by(game, settings_.tables.metric);
  } catch (const MissingTable&) {
    if (may_build(game.position())) {
      build(game, settings_.tables.metric);
      return advise_by(game, settings_.tables.metric);
    }
    for (const Metric metric : {Metric::dtm, Metric::dtz, Metric::dtc, Metric::wdl})
      if (tables_for(game)[metric].has(Material::of(game.position()))) return advise_by(game, metric);
    throw;
  }
}

Advice Advisor::advise(Game& game, bool every_move) {
  update_pieces(game);
  const Position& position = game.position();
  if (game_end(game.variant(), position) != GameEnd::none) {
    const Ranker& ranker = tables_for(game).ranker;
    return {ranker, Metric::dtm, ranker.rank(position)};
  }
  Material::of(position).check(game.variant());
  if (position.castling != 0) throw InputError("tables hold no castling rights");
  const Metric metric = settings_.tables.metric;
  if (may_build(position) && !tables_.current(game.variant().rules)[metric].has(Material::of(position)))
    build(game, metric);
  Advice advice = advise_by_any_table(game);
  const auto is_open = [&] {
    const auto& [rating, moves] = advice.ranking;
    return is_maybe(rating.category) || lacks_depth(rating) ||
           (every_move && std::ranges::any_of(moves, is_maybe, &RankedMove::category));
  };
  if (is_open() && may_build(position)) {
    try {
      build(game, Metric::dtz);
    } catch (const Error& error) {
      note_(error.what());  // a folder that cannot be written to must not stop the game
    }
    advice = advise_by(game, advice.metric);
  }
  const Category category = advice.ranking.rating.category;
  if (is_maybe(category))
    note_(fmt::format("{}: the 50-move rule makes this not certain; a table built with --metric dtz would tell",
                      name_of(category)));
  if (lacks_depth(advice.ranking.rating))
    note_("results tables hold no depths, so the move may make no progress; a table built with --metric dtz would");
  if (category == Category::cursed_win) note_("best defence holds this position to a draw by the 50-move rule");
  return advice;
}

}  // namespace ducktb
