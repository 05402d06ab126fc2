// These replies are the server's hot path, and hold only numbers, fixed words and move notation, which need no
// escaping. So they are printed directly instead of through a JSON tree.
#include "web/lichess_api.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "chess/notation.h"
#include "web/rating.h"

namespace ducktb::web {
namespace {

std::string_view category_name(Category category) {
  constexpr std::array<std::string_view, 6> names{"loss", "unknown", "blessed-loss", "draw", "cursed-win", "win"};
  return names[static_cast<std::size_t>(category)];
}

std::string signed_plies(const std::optional<Score>& score) {
  if (!score) return "null";
  return std::to_string(score->is_loss() ? -score->plies() : score->plies());
}

// As in Syzygy's tables, only a draw has a dtz of 0. Ours do not keep the length of a win of over 100 plies.
std::string dtz_plies(const Rating& rating) {
  if (!rating.dtz || (rating.dtz->is_draw() && rating.category != Category::draw)) return "null";
  if (rating.dtz->plies() == 0 && !rating.dtz->is_draw()) return rating.dtz->is_win() ? "1" : "-1";
  return signed_plies(rating.dtz);
}

// No sequence of moves can mate: bare kings, one knight, or bishops that all stand on one colour.
bool insufficient_material(const Variant& variant, const Position& position) {
  if (variant.has_duck() || count(position.kings(white) | position.kings(black)) != 2) return false;
  std::array<bool, 2> bishop_on{};
  for (const Man& man : position.men()) {
    if (man.kind == 'N') return position.size == 3;
    if (man.kind == 'B') bishop_on[is_light(man.square) ? 1 : 0] = true;
    if (man.kind != 'B' && man.kind != 'K') return false;
  }
  return !(bishop_on[0] && bishop_on[1]);
}

void append_depths(std::string& out, const Rating& rating) {
  const std::string dtz = dtz_plies(rating);
  out += fmt::format(FMT_COMPILE(R"("dtz":{},"precise_dtz":{},"dtm":{})"), dtz, dtz, signed_plies(rating.dtm));
}

void append_rating(std::string& out, const Variant& variant, const Position& position, const Rating& rating) {
  const bool stalemate = rating.end == GameEnd::stalemate;
  const bool dead = insufficient_material(variant, position);
  out += fmt::format(
      FMT_COMPILE(R"("checkmate":{},"stalemate":{},"variant_win":{},"variant_loss":{},"insufficient_material":{},)"),
      rating.end == GameEnd::checkmate, stalemate, stalemate && variant.has_duck(),
      rating.end == GameEnd::king_captured, dead);
  append_depths(out, rating);
  out += fmt::format(FMT_COMPILE(R"(,"dtw":null,"dtc":{},"category":"{}")"), signed_plies(rating.dtc),
                     category_name(dead ? Category::draw : rating.category));
}

void open_turn(std::string& out, const Variant& variant, const Position& position, const Turn& turn) {
  if (out.back() != '[') out += ',';
  out += fmt::format(FMT_COMPILE(R"({{"uci":"{}","san":"{}",)"), to_uci(turn), to_san(variant, position, turn));
}

std::string_view winner_of(const Position& position, const Rating& rating) {
  if (rating.end == GameEnd::none || !rating.dtm || rating.dtm->is_draw()) return "null";
  return rating.dtm->is_win() == (position.to_move == white) ? R"("w")" : R"("b")";
}

}  // namespace

std::string probe_json(const TableSet& tables, const Position& position, ReplyCache& cache) {
  const Variant& variant = tables.variant();
  const Rater rater(tables, position);
  const std::string key = rater.key();
  if (std::optional<std::string> kept = cache.find(key)) return std::move(*kept);
  const std::vector<RatedMove> moves = rater.moves();
  const Rating rating = rater.root(moves);
  std::string out = "{";
  out.reserve(300 * (moves.size() + 1));
  append_rating(out, variant, position, rating);
  out += R"(,"moves":[)";
  for (const RatedMove& rated : moves) {
    const Move& move = rated.turn.move;
    open_turn(out, variant, position, rated.turn);
    out += fmt::format(FMT_COMPILE(R"("zeroing":{},"conversion":{},)"), resets_count(Metric::dtz, move),
                       resets_count(Metric::dtc, move));
    append_rating(out, variant, rated.after, rated.rating);
    out += '}';
  }
  out += "]}";
  const auto is_final = [&](const Rating& each) { return rater.is_final(each); };
  if (is_final(rating) && std::ranges::all_of(moves, is_final, &RatedMove::rating)) cache.keep(key, out);
  return out;
}

std::string mainline_json(const TableSet& tables, const Position& position) {
  if (position.size > max_table_men) throw MissingTable(fmt::format("no table has more than {} men", max_table_men));
  const Rater rater(tables, position);
  Position current = position;
  Rating rating = rater.rate(current, current.clock - 1);
  std::string out = "{";
  append_depths(out, rating);
  out += R"(,"mainline":[)";
  for (const Turn& turn : best_line(has_table(tables.dtz, position) ? tables.dtz : tables.dtm, position)) {
    open_turn(out, tables.variant(), current, turn);
    const int clock_before = current.clock;
    current = play(tables.variant(), current, turn);
    rating = rater.rate(current, clock_before);
    append_depths(out, rating);
    out += '}';
  }
  return out + fmt::format(R"(],"winner":{}}})", winner_of(current, rating));
}

}  // namespace ducktb::web
