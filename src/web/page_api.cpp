#include "web/page_api.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "chess/fen.h"
#include "chess/notation.h"
#include "web/rating.h"

namespace ducktb::web {
namespace {

using Json = nlohmann::json;

// A path in an error message need not be UTF-8.
std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// Under Duck rules a win in an even number of plies ends with the winner stalemated.
bool ends_in_stalemate(const Variant& variant, Score score) {
  return variant.has_duck() && !score.is_draw() && score.is_win() == (score.plies() % 2 == 0);
}

Json value_json(const Variant& variant, const std::optional<Score>& score) {
  if (!score) return nullptr;
  const bool stalemate = ends_in_stalemate(variant, *score);
  const int plies = score->plies();
  const int moves = variant.has_duck() && !stalemate ? std::max(plies - 1, 0) / 2 : (plies + 1) / 2;
  return {{"result", result_name(*score)}, {"plies", plies}, {"moves", moves}, {"stalemate", stalemate}};
}

Json turn_json(const Variant& variant, const Position& position, const Turn& turn) {
  return {{"uci", to_uci(turn)},
          {"san", to_san(variant, position, turn)},
          {"from", square_name(turn.move.from)},
          {"to", square_name(turn.move.to)},
          {"duck", turn.duck == no_square ? Json() : Json(square_name(turn.duck))}};
}

Json end_json(GameEnd end) {
  constexpr std::array<const char*, 4> names{"", "king-captured", "checkmate", "stalemate"};
  return end == GameEnd::none ? Json() : Json(names[static_cast<std::size_t>(end)]);
}

// What a turn gave away: a better result, or so many moves of the same one.
Json mistake_json(const Rating& before, const Rating& after) {
  if (!before.dtm || !after.dtm) return nullptr;
  const bool too_late = before.category == Category::win && after.category == Category::blessed_loss;
  const Score best = *before.dtm;
  const Score played = too_late ? Score::draw() : after.dtm->step_back();
  if (played == best) return nullptr;
  return {{"had", result_name(best)},
          {"has", result_name(played)},
          {"moves", (std::abs(played.plies() - best.plies()) + 1) / 2}};
}

// What the rule of repetition compares: the FEN without its two counters.
std::string repetition_key(Position position) {
  position.clock = 0;
  position.move_number = 1;
  return to_fen(position);
}

Json ply_json(const Variant& variant, const Position& position, const Rating& rating, int times_seen) {
  const bool playing = rating.end == GameEnd::none;
  const Json claim = position.clock >= fifty_move_plies ? Json("fifty") : times_seen >= 3 ? Json("repetition") : Json();
  return {{"fen", to_fen(position)},
          {"material", Material::of(position).name()},
          {"side", position.to_move == white ? "w" : "b"},
          {"number", position.move_number},
          {"value", value_json(variant, rating.dtm)},
          {"end", end_json(rating.end)},
          {"claim", playing ? claim : Json()},
          {"turn", nullptr},
          {"mistake", nullptr}};
}

Json move_json(const Variant& variant, const Position& position, const RatedMove& rated) {
  const Move& move = rated.turn.move;
  Json json = turn_json(variant, position, rated.turn);
  json["piece_uci"] = to_uci({move});
  json["piece_san"] = to_san(variant, position, {move});
  json["promotion"] = move.promotion == 0 ? Json() : Json(std::string(1, move.promotion));
  json["takes_king"] = rated.rating.end == GameEnd::king_captured;
  json["value"] = rated.rating.dtm ? value_json(variant, rated.rating.dtm->step_back()) : Json();
  return json;
}

// Whether the 50-move rule spoils the fastest win and, if a dtz table can tell, every other.
Json fifty_json(const Rating& rating, bool line_too_long) {
  if (rating.category == Category::cursed_win || rating.category == Category::blessed_loss) return "drawn";
  if (!line_too_long) return nullptr;
  return rating.dtz ? "slower" : "too-long";
}

Move piece_move(const Variant& variant, const Position& position, std::string_view text) {
  for (const Move& move : legal_moves(variant, position))
    if (to_uci({move}) == text) return move;
  throw InputError("the move is not legal here: give the piece's half alone, as in e2e4");
}

Json piece_json(const PieceType& piece) {
  constexpr std::array<const char*, 3> modes{"move", "capture", "both"};
  const Square from = is_pawn(piece.letter()) ? square_at(3, 1) : square_at(3, 3);
  std::map<std::string, Mode> reached;
  for (const Step& step : piece.steps_from(white, from)) {
    Mode& mode = reached.try_emplace(square_name(step.to), step.mode).first->second;
    if (mode != step.mode) mode = Mode::move_or_capture;
  }
  Json targets = Json::object();
  for (const auto& [square, mode] : reached) targets[square] = modes[static_cast<std::size_t>(mode)];
  return {{"letter", std::string(1, piece.letter())},
          {"betza", piece.betza()},
          {"from", square_name(from)},
          {"targets", targets}};
}

}  // namespace

std::string game_json(const TableSet& tables, const Position& start, std::string_view moves) {
  const Variant& variant = tables.variant();
  std::string spaced(moves);
  std::ranges::replace(spaced, '_', ' ');
  std::istringstream words(spaced);
  const Rater rater(tables, start);
  Position position = start;
  Rating rating = rater.rate(position, 0);
  std::map<std::string, int> times_seen;
  Json plies = Json::array({ply_json(variant, position, rating, ++times_seen[repetition_key(position)])});
  std::vector<Turn> turns;
  for (std::string word; words >> word;) {
    turns.push_back(parse_turn(variant, position, word));
    const Position after = play(variant, position, turns.back());
    const Rating target = rater.rate(after, position.clock);
    Json ply = ply_json(variant, after, target, ++times_seen[repetition_key(after)]);
    ply["turn"] = turn_json(variant, position, turns.back());
    ply["mistake"] = mistake_json(rating, target);
    plies.push_back(std::move(ply));
    position = after;
    rating = target;
  }
  return text_of({{"plies", plies}, {"pgn", to_pgn(variant, start, turns)}});
}

std::string position_json(const TableSet& tables, const Position& position) {
  const Variant& variant = tables.variant();
  Material::of(position).check(variant);
  Json line = Json::array();
  bool too_long = false;
  Position current = position;
  for (const Turn& turn : best_line(tables.dtm, position)) {
    too_long = too_long || current.clock >= fifty_move_plies;
    line.push_back(turn_json(variant, current, turn));
    current = play(variant, current, turn);
  }
  const Rater rater(tables, position);
  const std::vector<RatedMove> rated_moves = rater.moves();
  Json moves = Json::array();
  for (const RatedMove& rated : rated_moves) moves.push_back(move_json(variant, position, rated));
  return text_of({{"moves", moves}, {"line", line}, {"fifty", fifty_json(rater.root(rated_moves), too_long)}});
}

std::string duck_map_json(const TableSet& tables, const Position& position, std::string_view move_text) {
  const Variant& variant = tables.variant();
  if (!variant.has_duck()) throw InputError("there is no Duck under orthodox rules");
  const Move move = piece_move(variant, position, move_text);
  const DuckMap map = rate_duck_squares(tables.dtm, position, move);
  const std::set<std::optional<Score>, std::greater<>> levels(map.begin(), map.end());
  Json squares = Json::array();
  for (const Square square : SquaresOf(duck_squares(variant, position, move)))
    squares.push_back({{"square", square_name(square)},
                       {"uci", to_uci({move, square})},
                       {"value", value_json(variant, map[square])},
                       {"rank", std::distance(levels.begin(), levels.find(map[square])) + 1}});
  Position after = play(variant, position, move);
  after.duck = position.duck;
  return text_of({{"fen", to_fen(after)}, {"squares", squares}});
}

std::string fen_json(const Position& position) {
  return text_of({{"fen", to_fen(position)}, {"side", position.to_move == white ? "w" : "b"}});
}

std::string variant_json(const Variant& variant) {
  Json pieces = Json::array();
  for (char kind = 'A'; kind <= 'Z'; ++kind)
    if (variant.pieces.has(kind)) pieces.push_back(piece_json(variant.pieces[kind]));
  return text_of({{"rules", name_of(variant.rules)}, {"pieces", pieces}});
}

std::string table_list_json(const TableSet& tables) {
  Json list = Json::array();
  for (const Material& material : tables.dtm.materials())
    list.push_back({{"material", material.name()}, {"men", material.men()}});
  return text_of(list);
}

std::string build_json(const TableSet& tables, const Material& material, const BuildStatus& status, bool may_build) {
  constexpr std::array<const char*, 5> states{"none", "waiting", "building", "done", "failed"};
  constexpr std::array<const char*, 4> phases{"setting up", "solving", "compressing", "writing"};
  return text_of({{"material", material.canonical().name()},
                  {"buildable", may_build && material.men() <= BuildQueue::most_men},
                  {"command", tables.dtm.build_command(material)},
                  {"state", states[static_cast<std::size_t>(status.state)]},
                  {"table", status.table},
                  {"phase", phases[static_cast<std::size_t>(status.progress.phase)]},
                  {"ply", status.progress.ply},
                  {"done", status.progress.done},
                  {"total", status.progress.total},
                  {"tables_done", status.tables_done},
                  {"tables_left", status.tables_left},
                  {"error", status.error}});
}

}  // namespace ducktb::web
