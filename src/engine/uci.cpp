#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "builder/plan/cure.h"
#include "chess/notation.h"
#include "engine/advisor.h"
#include "engine/protocol.h"
#include "engine/variants.h"

namespace ducktb {
namespace {

// Takes the words before `keyword` off a text, and the keyword too.
std::string take_until(std::string_view& text, std::string_view keyword) {
  std::string taken;
  for (std::string_view word = take_word(text); !word.empty() && word != keyword; word = take_word(text))
    taken += fmt::format("{}{}", taken.empty() ? "" : " ", word);
  return taken;
}

// What `go` asks for. Limits of time and depth mean nothing to a table.
struct GoRequest {
  explicit GoRequest(std::string_view arguments) {
    bool listing = false;
    for (std::string_view word = take_word(arguments); !word.empty(); word = take_word(arguments)) {
      waits |= word == "infinite" || word == "ponder";
      listing = word == "searchmoves" || (listing && word.size() >= 4 && is_digit(word[1]));
      if (listing && word != "searchmoves") only_moves.push_back(word);
    }
  }

  bool waits = false;  // for `stop` or `ponderhit`
  std::vector<std::string_view> only_moves;
};

class UciProtocol final : public Protocol {
 public:
  UciProtocol(const EngineSettings& settings, LineSink say)
      : say_(std::move(say)),
        default_variant_(settings.tables.variant.has_duck() ? "duck" : "chess"),
        variant_name_(default_variant_),
        advisor_(settings, [this](std::string_view text) { inform(text); }) {
    set_position("startpos");
  }

  void handle(std::string_view command, std::string_view arguments) override {
    try {
      dispatch(command, arguments);
    } catch (const Error& error) {
      inform(error.what());
    }
  }

  void refuse(std::string_view reason) override {
    game_.reset();
    inform(reason);
  }

 private:
  void inform(std::string_view text) const { say_(fmt::format("info string {}", text)); }

  void dispatch(std::string_view command, std::string_view arguments) {
    if (command == "uci") return introduce();
    if (command == "isready") return say_("readyok");
    if (command == "setoption") return set_option(arguments);
    if (command == "ucinewgame") return set_position("startpos");
    if (command == "position") return set_position(arguments);
    if (command == "go") return go(GoRequest(arguments));
    if (command == "stop" || command == "ponderhit") return release_move();
    if (command != "debug" && command != "register") inform("unknown command " + excerpt(command));
  }

  void introduce() const {
    say_("id name ducktb " DUCKTB_VERSION);
    say_("id author the ducktb project");
    say_(
        fmt::format("option name UCI_Variant type combo default {} var duck var chess var normal var spartan var egt-D",
                    default_variant_));
    say_(fmt::format("option name MultiPV type spin default 1 min 1 max {}", max_multi_pv));
    std::string piece = "option name piece type combo default Q";
    for (const char kind : egt_pieces(advisor_.variant(Rules::duck).pieces)) piece += fmt::format(" var {}", kind);
    say_(piece);
    say_("uciok");
  }

  void set_option(std::string_view arguments) {
    take_until(arguments, "name");
    const std::string name = lower_case(take_until(arguments, "value"));
    if (name == "multipv") {
      multi_pv_ = parse_multi_pv(arguments);
    } else if (name == "uci_variant") {
      variant_name_ = arguments;
      set_position("startpos");
    } else if (name == "piece") {
      piece_ = parse_egt_piece(advisor_.variant(Rules::duck).pieces, arguments);
    } else {
      throw InputError("unknown option " + excerpt(name));
    }
  }

  // After a fault there is no position, so that `go` cannot answer for the wrong one.
  void set_position(std::string_view arguments) {
    game_.reset();
    const NamedVariant named = find_variant(variant_name_, piece_);
    const std::string_view source = take_word(arguments);
    const std::string fen = take_until(arguments, "moves");
    if (source != "fen" && (source != "startpos" || !fen.empty()))
      throw InputError("write `position startpos` or `position fen FEN`, then `moves` and the moves");
    Game game(advisor_.variant(named.rules), source == "fen" ? fen : named.start_fen);
    while (!arguments.empty()) game.play(take_word(arguments));
    game_ = std::move(game);
  }

  void go(const GoRequest& request) {
    release_move();
    held_move_ = "(none)";
    try {
      if (!game_) throw InputError("no legal position is set");
      think(request);
    } catch (const Error& error) {
      inform(fmt::format("no move from the tables: {}", with_cure(error)));
    }
    if (!request.waits) release_move();
  }

  void think(const GoRequest& request) {
    Advice advice = advisor_.advise(*game_, multi_pv_ > 1 || !request.only_moves.empty());
    auto& [rating, moves] = advice.ranking;
    if (moves.empty()) {
      say_(rating.category == Category::loss  ? "info depth 0 score mate 0"
           : rating.category == Category::win ? "info depth 0 score mate 1"
                                              : "info depth 0 score cp 0");
      return inform("the game is over: " + game_->result()->reason);
    }
    if (!request.only_moves.empty()) keep_only(request.only_moves, moves);
    for (std::size_t rank = 0; rank < std::min(multi_pv_, moves.size()); ++rank) show_line(advice, rank);
    held_move_ = to_uci(moves.front().turn);
  }

  // A listed turn stands for its piece move, with the best Duck square.
  void keep_only(const std::vector<std::string_view>& texts, std::vector<RankedMove>& ranked) const {
    std::vector<Move> moves;
    moves.reserve(texts.size());
    for (const std::string_view text : texts) moves.push_back(parse_move(game_->variant(), game_->position(), text));
    std::erase_if(ranked,
                  [&](const RankedMove& each) { return std::ranges::find(moves, each.turn.move) == moves.end(); });
  }

  void show_line(const Advice& advice, std::size_t rank) const {
    const RankedMove& move = advice.ranking.moves[rank];
    const std::optional<int> mate = advice.mate_in(game_->position(), move);
    std::string line = fmt::format("info depth {} multipv {} score {} {} pv", std::max(1, advice.plies(move)), rank + 1,
                                   mate ? "mate" : "cp", mate ? *mate : advice.centipawns(move));
    for (const Turn& turn : advice.variation(*game_, move)) line += ' ' + to_uci(turn);
    say_(line);
  }

  void release_move() {
    if (held_move_) say_("bestmove " + *held_move_);
    held_move_.reset();
  }

  LineSink say_;
  std::string default_variant_;
  std::string variant_name_;
  char piece_ = 'Q';
  std::size_t multi_pv_ = 1;
  Advisor advisor_;
  std::optional<Game> game_;
  std::optional<std::string> held_move_;
};

}  // namespace

std::string_view from_uci_command(std::string_view line) {
  constexpr std::array<std::string_view, 11> commands{
      "uci", "debug", "isready", "setoption", "register", "ucinewgame", "position", "go", "stop", "ponderhit", "quit"};
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view from_here = rest;
    if (std::ranges::find(commands, take_word(rest)) != commands.end()) return from_here;
  }
  return line;
}

std::unique_ptr<Protocol> make_uci_protocol(const EngineSettings& settings, const LineSink& say) {
  return std::make_unique<UciProtocol>(settings, say);
}

}  // namespace ducktb
