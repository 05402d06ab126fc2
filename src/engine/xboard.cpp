#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "builder/plan/cure.h"
#include "chess/notation.h"
#include "engine/advisor.h"
#include "engine/protocol.h"
#include "engine/variants.h"
#include "engine/xboard_betza.h"

namespace ducktb {
namespace {

constexpr int xboard_mate_score = 100000;

// Clocks, pondering and small talk: a table has no use for them.
bool is_ignored_command(std::string_view command) {
  constexpr std::array<std::string_view, 23> ignored{"xboard", "accepted", "rejected", "random", "level",    "st",
                                                     "sd",     "nps",      "time",     "otim",   "?",        "draw",
                                                     "hard",   "easy",     "name",     "rating", "computer", "ics",
                                                     "pause",  "resume",   "memory",   "cores",  "egtpath"};
  return std::ranges::find(ignored, command) != ignored.end();
}

// XBoard's piece images in its fixed order, each with the letter that it gets. The king is last.
std::string piece_images(char piece) {
  const std::string images = fmt::format("PNBRQLEWGCM..A...{}K", is_builtin(piece) ? '.' : piece);
  return images + lower_case(images);
}

class XBoardProtocol final : public Protocol {
 public:
  XBoardProtocol(const EngineSettings& settings, LineSink say)
      : say_(std::move(say)), advisor_(settings, [this](std::string_view text) { say_(fmt::format("# {}", text)); }) {
    new_game();
  }

  void handle(std::string_view command, std::string_view arguments) override {
    try {
      if (!set_up(command, arguments) && !change_game(command, arguments) && !change_mode(command) &&
          !answer(command, arguments) && !is_ignored_command(command))
        say_(fmt::format("Error (unknown command): {}", printable(command)));
    } catch (const Error& error) {
      say_(fmt::format("Error ({}): {}", error.what(), printable(command)));
    }
  }

  void refuse(std::string_view reason) override { say_(fmt::format("Error ({}): ...", reason)); }

 private:
  // Each of these four returns false for a command that is not its own.
  bool set_up(std::string_view command, std::string_view arguments) {
    if (command == "protover") {
      introduce();
    } else if (command == "option") {
      set_option(arguments);
    } else if (command == "post" || command == "nopost") {
      posting_ = command == "post";
    } else {
      return false;
    }
    return true;
  }

  bool change_game(std::string_view command, std::string_view arguments) {
    if (command == "new") {
      new_game();
    } else if (command == "variant") {
      set_variant(arguments);
    } else if (command == "setboard") {
      set_board(arguments);
    } else if (command == "undo" || command == "remove") {
      if (!game_ || !game_->undo(command == "undo" ? 1 : 2)) throw InputError("no move to take back");
    } else if (command == "usermove" || std::ranges::any_of(command, is_digit)) {
      take_move(command == "usermove" ? arguments : command);
      return true;
    } else {
      return false;
    }
    if (analysing_ && command != "new") analyse();
    return true;
  }

  bool change_mode(std::string_view command) {
    if (command == "force" || command == "result") {
      engine_side_.reset();
    } else if (command == "go") {
      engine_side_ = game().position().to_move;
      analysing_ = false;
      move();
    } else if (command == "playother") {
      engine_side_ = ~game().position().to_move;
    } else if (command == "analyze" || command == "exit") {
      engine_side_.reset();
      analysing_ = command == "analyze";
      if (analysing_) analyse();
    } else {
      return false;
    }
    return true;
  }

  bool answer(std::string_view command, std::string_view arguments) {
    if (command == "ping") {
      say_("pong " + printable(arguments));
    } else if (command == "hint") {
      const std::optional<Advice> advice = advise();
      // XBoard reads a hint's first leg alone, so the promotion has to be in that.
      if (advice && !advice->ranking.moves.empty()) say_("Hint: " + to_uci(advice->ranking.moves.front().turn));
    } else if (command == "bk") {
      list_moves();
    } else {
      return command == ".";
    }
    return true;
  }

  void introduce() const {
    say_("feature myname=\"ducktb " DUCKTB_VERSION "\" variants=\"normal,duck,spartan,egt-D\"");
    say_("feature ping=1 setboard=1 usermove=1 playother=1 analyze=1 debug=1 colors=0 time=0 draw=0 sigint=0");
    std::string choices;
    for (const char kind : egt_pieces(advisor_.variant(Rules::duck).pieces))
      choices += fmt::format("{}{}{}", choices.empty() ? "" : " /// ", kind == piece_ ? "*" : "", kind);
    say_(fmt::format("feature option=\"piece -combo {}\"", choices));
    say_(fmt::format("feature option=\"MultiPV -spin {} 1 {}\"", multi_pv_, max_multi_pv));
    say_("feature done=1");
  }

  void set_option(std::string_view setting) {
    const std::size_t equals = std::min(setting.find('='), setting.size());
    const std::string name = lower_case(trimmed(setting.substr(0, equals)));
    const std::string_view value = trimmed(setting.substr(std::min(equals + 1, setting.size())));
    if (name == "piece") {
      piece_ = parse_egt_piece(advisor_.variant(Rules::duck).pieces, value);
    } else if (name == "multipv") {
      multi_pv_ = parse_multi_pv(value);
      if (analysing_) analyse();
    } else {
      throw InputError("unknown option " + excerpt(name));
    }
  }

  Game& game() {
    if (!game_) throw InputError("no legal position is set");
    return *game_;
  }

  void new_game() {
    set_variant("normal");
    engine_side_ = analysing_ ? std::nullopt : std::optional(black);
  }

  void set_variant(std::string_view name) {
    game_.reset();
    const NamedVariant named = find_variant(name, piece_);
    rules_ = named.rules;
    game_.emplace(advisor_.variant(rules_), named.start_fen);
    if (!named.engine_defined) return;
    say_(fmt::format("setup ({}) 8x8+0_duck {}", piece_images(piece_), named.start_fen));
    if (!is_one_of(piece_, "QRBNP"))
      say_(fmt::format("piece {}& {}", piece_, betza_for_xboard(game_->variant().pieces[piece_])));
  }

  void set_board(std::string_view fen) {
    game_.reset();
    try {
      game_.emplace(advisor_.variant(rules_), fen);
    } catch (const InputError& error) {
      say_(fmt::format("tellusererror Illegal position: {}", error.what()));
    }
  }

  void take_move(std::string_view text) {
    try {
      if (!game_) throw IllegalTurn(text, "no legal position is set");
      advisor_.update_pieces(*game_);
      game_->play(text);
    } catch (const IllegalTurn& illegal) {
      return say_(fmt::format("Illegal move ({}): {}", illegal.reason(), printable(text)));
    }
    if (analysing_) return analyse();
    if (engine_side_ == game_->position().to_move) return move();
    // In force mode a game is being replayed, and its players may have let a draw go unclaimed.
    if (game_end(game_->variant(), game_->position()) != GameEnd::none) claim_result();
  }

  std::optional<Advice> advise(bool every_move = false) {
    try {
      return advisor_.advise(game(), every_move);
    } catch (const Error& error) {
      // Analysis follows every move, so there a pop-up would be a nuisance.
      say_(fmt::format("{} No move from the tables: {}", analysing_ ? "1 0 0 0" : "tellusererror", with_cure(error)));
      return std::nullopt;
    }
  }

  bool claim_result() {
    const std::optional<GameResult> result = game_->result();
    if (result) say_(fmt::format("{} {{{}}}", result->score, result->reason));
    return result.has_value();
  }

  void move() {
    advisor_.update_pieces(*game_);
    if (claim_result()) return;
    const std::optional<Advice> advice = advise();
    if (!advice) return engine_side_.reset();
    if (posting_) post(*advice, advice->ranking.moves.front());
    const Turn turn = advice->ranking.moves.front().turn;
    const std::string text = to_xboard(turn);
    const std::size_t second_leg = text.find(',') + 1;
    if (second_leg > 0) say_("move " + text.substr(0, second_leg));
    say_("move " + text.substr(second_leg));
    game_->play(turn);
    claim_result();
  }

  void analyse() {
    const std::optional<Advice> advice = advise(multi_pv_ > 1);
    if (!advice) return;
    if (advice->ranking.moves.empty()) return say_(fmt::format("1 0 0 0 ({})", game_->result()->reason));
    // XBoard takes the last line for the best.
    for (std::size_t rank = std::min(multi_pv_, advice->ranking.moves.size()); rank > 0; --rank)
      post(*advice, advice->ranking.moves[rank - 1]);
  }

  void post(const Advice& advice, const RankedMove& move) const {
    Position position = game_->position();
    const std::optional<int> mate = advice.mate_in(position, move);
    const int score = !mate ? advice.centipawns(move) : *mate + (*mate > 0 ? xboard_mate_score : -xboard_mate_score);
    std::string line = fmt::format("{} {} 0 0", std::max(1, advice.plies(move)), score);
    for (const Turn& turn : advice.variation(*game_, move)) {
      line += ' ' + to_san(game_->variant(), position, turn);
      position = play(game_->variant(), position, turn);
    }
    say_(line);
  }

  // The protocol wants a book's lines indented, and an empty line after them.
  void list_moves() {
    const std::optional<Advice> advice = advise(true);
    if (!advice) return;
    for (const RankedMove& move : advice->ranking.moves) {
      const int plies = advice->plies(move);
      say_(fmt::format(" {} {}{}", to_san(game_->variant(), game_->position(), move.turn), name_of(move.category),
                       plies == 0 ? "" : fmt::format(" in {}", plies)));
    }
    say_("");
  }

  LineSink say_;
  Advisor advisor_;
  Rules rules_ = Rules::orthodox;
  std::optional<Game> game_;
  std::optional<Color> engine_side_;  // empty in force mode
  char piece_ = 'Q';
  std::size_t multi_pv_ = 1;
  bool posting_ = false;
  bool analysing_ = false;
};

}  // namespace

std::unique_ptr<Protocol> make_xboard_protocol(const EngineSettings& settings, const LineSink& say) {
  return std::make_unique<XBoardProtocol>(settings, say);
}

}  // namespace ducktb
