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

// Where the 50-move rule changes the metric's result, or may.
std::string_view fifty_move_note(Score score, Category category) {
  if (score.is_draw() || category == Category::win || category == Category::loss) return "";
  return is_maybe(category) ? "not certain under the 50-move rule" : "a draw by the 50-move rule";
}

std::string move_list(const ProbeReport& report) {
  const Variant& variant = report.variant;
  const auto row = [&](std::string_view san, std::string_view duck, std::string_view value, std::string_view uci) {
    return fmt::format("{:<9}{:<{}}{:<14}{}", san, duck, variant.has_duck() ? 6 : 0, value, uci);
  };
  std::string text = row("Move", variant.has_duck() ? "Duck" : "", "Value (plies)", "UCI") + '\n';
  for (const RankedMove& move : report.moves.value()) {
    const Score score = report.score_of(move);
    const std::optional<int> plies = report.plies_of(score);
    text +=
        row(to_san(variant, report.position, {move.turn.move}), variant.has_duck() ? square_name(move.turn.duck) : "",
            fmt::format("{}{}", result_name(score), plies ? fmt::format(" in {}", *plies) : ""), to_uci(move.turn));
    const std::string_view note = fifty_move_note(score, move.category);
    text += note.empty() ? "\n" : fmt::format("  {}\n", note);
  }
  return text;
}

std::string duck_diagram(const ProbeReport& report) {
  const Move& move = report.duck_map.front().turn.move;
  Position after = play(report.variant, report.position, move);
  after.duck = report.position.duck;
  const auto better = [&](const RankedMove& a, const RankedMove& b) {
    return ranks_before(a, b, aim_of(report.metric));
  };
  const RankedMove best = std::ranges::min(report.duck_map, better);
  const auto cell = [&](Square square) {
    const auto here = std::ranges::find(report.duck_map, square, [](const RankedMove& each) { return each.turn.duck; });
    if (here == report.duck_map.end()) return std::string(1, symbol_on(after, square));
    const Score score = report.score_of(*here);
    std::string value = score.is_draw() ? "=" : score.is_win() ? "+" : "-";
    if (const std::optional<int> plies = report.plies_of(score)) value += std::to_string(*plies);
    return here->category == best.category && score == report.score_of(best) ? '[' + value + ']' : value;
  };
  return fmt::format("Duck squares after {}, for {} (+ win, - loss, in plies; = draw; [ ] best):\n{}",
                     to_san(report.variant, report.position, {move}), name_of(report.position.to_move),
                     board_diagram(7, cell));
}

}  // namespace

std::string probe_text(const ProbeReport& report) {
  const Variant& variant = report.variant;
  const Position& position = report.position;
  if (report.line) return to_pgn(variant, position, *report.line) + '\n';
  std::string verdict = verdict_in_words(variant, position, report.rating, report.metric) + '.';
  if (report.best) verdict += " Best move: " + to_san(variant, position, *report.best);
  std::string text;
  if (report.moves)
    text = board_diagram(2, [&](Square square) { return std::string(1, symbol_on(position, square)); }) + '\n';
  text += fmt::format("{}{}{}\n", to_fen(position), report.moves ? "\n" : "  ", verdict);
  if (report.moves && !report.moves->empty()) text += '\n' + move_list(report);
  if (!report.duck_map.empty()) text += '\n' + duck_diagram(report);
  return text;
}

}  // namespace ducktb
