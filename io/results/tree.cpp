#include "io/results/tree.h"

#include <algorithm>

#include "io/results/label_runs.h"

namespace ducktb::results {

std::vector<Label> Tree::predict(std::span<const Question> questions, int men, std::span<const Row> rows) const {
  // The first leaf is the most common, so it is the ground on which the others are painted.
  std::vector<Label> labels(64 * rows.size(), leaves[0]);
  std::vector<Cell> cells(4 * rows.size());
  for (std::uint32_t row = 0; row < rows.size(); ++row) cells[row] = {~rows[row].positions, row};
  if (leaves[0] != 0) paint_cells(std::span(cells).first(rows.size()), 0, labels);
  for (Cell& cell : std::span(cells).first(rows.size())) cell.lanes = ~cell.lanes;

  // A stack of links that are still to be followed. Their cells lie in the same order.
  struct Waiting {
    std::size_t link;
    std::size_t first;
    std::size_t size;
  };
  for (std::vector<Waiting> waiting = {{0, 0, rows.size()}}; !waiting.empty();) {
    const auto [link, first, size] = waiting.back();
    waiting.pop_back();
    if (link > nodes.size()) paint_cells(std::span(cells).subspan(first, size), leaves[link - nodes.size()], labels);
    if (link >= nodes.size() || size == 0) continue;
    cells.resize(std::max(cells.size(), first + 2 * size));
    Cell* const reaching = &cells[first];
    Cell* no = reaching;
    Cell* yes = reaching + size;
    RowQuestion(questions[nodes[link].question], men).with_asker([&](auto ask) {
      for (const auto [lanes, row] : std::span(reaching, yes)) {
        const Bitboard answers = lanes & ask(rows[row]);
        *no = {lanes ^ answers, row};
        no += lanes != answers ? 1 : 0;
        *yes = {answers, row};
        yes += answers != 0 ? 1 : 0;
      }
    });
    waiting.push_back({nodes[link].next[0], first, static_cast<std::size_t>(no - reaching)});
    waiting.push_back({nodes[link].next[1], first + size, static_cast<std::size_t>(yes - reaching) - size});
  }
  return labels;
}

}  // namespace ducktb::results
