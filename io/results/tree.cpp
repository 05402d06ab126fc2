#include "io/results/tree.h"

#include <algorithm>

namespace ducktb::results {

std::vector<Label> Tree::predict(std::span<const Question> questions, int men, std::span<const Row> rows) const {
  // The first leaf is the most common, so it is the ground on which the others are painted.
  std::vector<Label> labels(64 * rows.size(), leaves[0]);
  const auto paint = [&](Cell cell, Label label) {
    for (const Square lane : SquaresOf(cell.lanes)) labels[64 * cell.row + lane] = label;
  };
  std::vector<std::vector<Cell>> reaching(nodes.size() + 1);
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    reaching[0].push_back({rows[row].positions, row});
    paint({~rows[row].positions, row}, 0);
  }

  std::array<std::vector<Cell>, 2> parts;
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const RowQuestion question(questions[nodes[at].question], men);
    for (std::vector<Cell>& part : parts) part.resize(std::max(part.size(), reaching[at].size()));
    Cell* no = parts[0].data();
    Cell* yes = parts[1].data();
    for (const auto [lanes, row] : reaching[at]) {
      const Bitboard answers = lanes & question.ask(rows[row]);
      *no = {lanes ^ answers, row};
      no += lanes != answers ? 1 : 0;
      *yes = {answers, row};
      yes += answers != 0 ? 1 : 0;
    }
    for (const int answer : {0, 1}) {
      const std::span<const Cell> part(parts[answer].data(), answer == 0 ? no : yes);
      const std::size_t next = nodes[at].next[answer];
      if (next < nodes.size())
        reaching[next].insert(reaching[next].end(), part.begin(), part.end());
      else if (next > nodes.size())
        for (const Cell cell : part) paint(cell, leaves[next - nodes.size()]);
    }
  }
  return labels;
}

}  // namespace ducktb::results
