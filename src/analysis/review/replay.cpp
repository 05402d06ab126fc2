#include "analysis/review/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "chess/fen.h"
#include "chess/fen4.h"
#include "chess/fen_fields.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

constexpr std::string_view theta = "\u0398";

// "From Position" is "fromposition".
std::string variant_tag_of(const WrittenGame& written) {
  std::string name = lower_case(written.tag("variant").value_or(""));
  std::erase_if(name, [](char c) { return is_one_of(c, " -_?"); });
  return name;
}

bool any_move_has(const WrittenGame& written, std::string_view sign) {
  return std::ranges::any_of(written.moves,
                             [&](const WrittenMove& move) { return move.text.find(sign) != std::string::npos; });
}

// "Ni9xBj7" is "Nf6xg4", and "d9-k6" is "a6-h3". Empty if a square is off the board.
std::optional<std::string> on_our_board(std::string_view leg) {
  std::string ours;
  while (!leg.empty()) {
    const std::size_t end = std::min(leg.size(), leg.find_first_not_of("0123456789", 1));
    if (is_lower(leg[0]) && end > 1) {
      const std::optional<Square> square = parse_fen4_square(leg.substr(0, end));
      if (!square) return std::nullopt;
      ours += square_name(*square);
    } else if (!(ours.ends_with('x') && is_upper(leg[0])) && leg[0] != '&') {
      ours += leg.substr(0, end);
    }
    leg.remove_prefix(end);
  }
  return ours;
}

Turn parse_pgn4_turn(const Game& game, std::string_view text) {
  if (text == "P") throw IllegalTurn(text, "a side may not pass");
  const std::size_t gap = text.find(theta);
  const std::optional<std::string> piece = on_our_board(text.substr(0, gap));
  std::optional<std::string> duck = gap == std::string_view::npos ? "" : on_our_board(text.substr(gap + theta.size()));
  if (!piece || !duck) throw IllegalTurn(text, "chess.com's squares go from d4 to k11");
  std::erase(*duck, '-');
  try {
    return parse_turn(game.variant(), game.position(), duck->empty() ? *piece : *piece + ',' + *duck);
  } catch (const IllegalTurn& refusal) {
    if (refusal.reason().find("e2e4") == std::string_view::npos) throw;  // its example is not in this notation
    throw IllegalTurn(text, "write a turn as Qg4-g9\u0398h7-i10, and save the file as UTF-8");
  }
}

// A resignation, a loss on time, a stalemate, an agreed draw, or a pass.
bool is_pgn4_ending(const WrittenMove& move) { return move.text.size() == 1 && is_one_of(move.text[0], "RTSDP"); }

std::string shown_move(std::string_view text) {
  const std::size_t gap = text.find(theta);
  if (gap == std::string_view::npos) return printable(text);
  return printable(text.substr(0, gap)) + std::string(theta) + printable(text.substr(gap + theta.size()));
}

}  // namespace

bool is_pgn4(const WrittenGame& written) {
  return written.tag("startfen4") || written.tag("rulevariants") || variant_tag_of(written) == "ffa" ||
         any_move_has(written, theta);
}

Rules rules_of(const WrittenGame& written, Rules if_no_sign) {
  if (is_pgn4(written)) {
    const std::optional<std::string_view> rules = written.tag("rulevariants");
    if (rules && lower_case(*rules).find("duck") == std::string::npos && !any_move_has(written, theta))
      throw InputError(fmt::format("the RuleVariants are {}: of PGN4, only Duck Chess is read", excerpt(*rules)));
    return Rules::duck;
  }
  const std::string name = variant_tag_of(written);
  if (name == "duck" || name == "duckchess") return Rules::duck;
  constexpr std::array<std::string_view, 8> plain{"",         "standard", "chess",   "normal",
                                                  "orthodox", "fairy",    "spartan", "fromposition"};
  if (std::ranges::find(plain, name) == plain.end())
    throw InputError(
        fmt::format("the Variant is {}, not Duck, Standard, Fairy or Spartan", excerpt(*written.tag("variant"))));
  if (any_move_has(written, ",") || any_move_has(written, "@") ||
      written.tag("fen").value_or("").find_first_of("*$@") != std::string_view::npos)
    return Rules::duck;
  return name.empty() && written.moves.empty() ? if_no_sign : Rules::orthodox;
}

Position start_of(const Variant& variant, const WrittenGame& written) {
  if (written.tags.empty() && !written.moves.empty() && looks_like_board(written.moves[0].text))
    throw InputError(R"(this is a position, not a game: probe it, or put it in a tag, as in [FEN "..."])");
  const std::string_view fen = trimmed(written.tag("fen").value_or(written.tag("startfen4").value_or("")));
  if (!fen.empty() && fen != "2PC") return parse_game_fen(variant, fen);
  return parse_game_fen(variant, variant_tag_of(written) == "spartan" ? spartan_start_fen : start_fen);
}

std::string unknown_rules_of(const WrittenGame& written) {
  constexpr std::array<std::string_view, 4> ours{"duckchess", "enpassant", "play4mate", "stalemate=win"};
  std::string unknown;
  for (const std::string_view word : words_of(written.tag("rulevariants").value_or(""), " ,"))
    if (std::ranges::find(ours, lower_case(word)) == ours.end()) unknown += ' ' + std::string(word);
  return printable(trimmed(unknown), 200);
}

Replayed replay(const WrittenGame& written, Game& game) {
  const bool pgn4 = is_pgn4(written);
  std::span<const WrittenMove> moves = written.moves;
  bool gave_up = false;
  for (; pgn4 && !moves.empty() && is_pgn4_ending(moves.back()); moves = moves.first(moves.size() - 1))
    gave_up = is_one_of(moves.back().text[0], "RT");
  for (const WrittenMove& move : moves) {
    try {
      game.play(pgn4 ? parse_pgn4_turn(game, move.text) : parse_turn(game.variant(), game.position(), move.text));
    } catch (const IllegalTurn& refusal) {
      return {fmt::format("illegal move {} {}: {}", move_number_label(game.position()), shown_move(move.text),
                          refusal.reason()),
              move.line};
    }
  }
  return {written.error, written.line, gave_up};
}

}  // namespace ducktb
