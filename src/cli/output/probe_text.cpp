#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "cli/output/probe_report.h"
#include "probe/verdict.h"

namespace ducktb {
namespace {

char symbol_on(const Position& position, Square square) {
  const int index = position.index_at(square);
  if (index < 0) return square == position.duck ? '*' : '.';
  const Man& man = position.slots[index];
  return man.color == white ? man.kind : to_lower(man.kind);
}

std::string board_diagram(int width, const std::function<std::string(Square)>& cell) {
  std::string text;
  const auto add_row = [&](char label, const std::function<std::string(int)>& cell_of_file) {
    text += {label, ' '};
    for (int file = 0; file < 8; ++file) text += fmt::format("{:^{}}", cell_of_file(file), width);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  for (int rank = 7; rank >= 0; --rank)
    add_row(static_cast<char>('1' + rank), [&](int file) { return cell(square_at(file, rank)); });
  add_row(' ', [](int file) { return std::string(1, static_cast<char>('a' + file)); });
  return text;
}

std::string move_list(const Variant& variant, const ProbeReport& report) {
  const auto row = [&](std::string_view san, std::string_view duck, std::string_view value, std::string_view uci) {
    return fmt::format("{:<9}{:<{}}{:<14}{}\n", san, duck, variant.has_duck() ? 6 : 0, value, uci);
  };
  std::string text = row("Move", variant.has_duck() ? "Duck" : "", "Value (plies)", "UCI");
  for (const auto& [turn, score] : *report.moves) {
    text += row(to_san(variant, report.position, {turn.move}), variant.has_duck() ? square_name(turn.duck) : "",
                score.is_draw() ? "draw" : fmt::format("{} in {}", result_name(score), score.plies()), to_uci(turn));
  }
  return text;
}

std::string duck_diagram(const Variant& variant, const ProbeReport& report) {
  Position after = play(variant, report.position, *report.mapped_move);
  after.duck = report.position.duck;
  const std::optional<Score> best = std::ranges::max(report.duck_map);
  const auto cell = [&](Square square) {
    const std::optional<Score> score = report.duck_map[square];
    if (!score) return std::string(1, symbol_on(after, square));
    const std::string value = score->is_draw() ? "=" : fmt::format("{}{}", score->is_win() ? '+' : '-', score->plies());
    return score == best ? '[' + value + ']' : value;
  };
  return fmt::format("Duck squares after {}, for {} (+ win, - loss, in plies; = draw; [ ] best):\n{}",
                     to_san(variant, report.position, {*report.mapped_move}), name_of(report.position.to_move),
                     board_diagram(7, cell));
}

}  // namespace

std::string probe_text(const Tablebase& tables, const ProbeReport& report) {
  const Variant& variant = tables.variant();
  const Position& position = report.position;
  if (report.line) return to_pgn(variant, position, *report.line) + '\n';
  std::string verdict = verdict_in_words(tables, position, report.score) + '.';
  if (report.best) verdict += " Best move: " + to_san(variant, position, report.best->turn);
  if (!report.moves) return fmt::format("{}  {}\n", to_fen(position), verdict);

  std::string text = board_diagram(2, [&](Square square) { return std::string(1, symbol_on(position, square)); });
  text += fmt::format("\n{}\n{}\n", to_fen(position), verdict);
  if (!report.moves->empty()) text += '\n' + move_list(variant, report);
  if (report.mapped_move) text += '\n' + duck_diagram(variant, report);
  return text;
}

}  // namespace ducktb
