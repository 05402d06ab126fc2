#include "io/results/encoding.h"

#include <algorithm>
#include <stdexcept>

#include "io/results/label_runs.h"
#include "io/results/tree_growing.h"
#include "table/value_runs.h"

namespace ducktb::results {
namespace {

std::vector<Rivals> rivals_in(const Variant& variant, const Layout& layout, Color to_move) {
  const int men = layout.material().men();
  std::vector<Rivals> rivals;
  for (int later = std::max(men - 3, 0); later < men; ++later) {
    for (int man = later - 1; man >= 0; --man) {
      const Axis first = layout.axes()[man];
      const Axis second = layout.axes()[later];
      const Axis mover = first.color == to_move ? first : second;
      const auto rays = variant.pieces[mover.kind].rays(mover.color);
      if (first.color != second.color && std::ranges::any_of(rays, [](const Ray& ray) { return ray.range > 1; }))
        rivals.push_back({man, later});
    }
  }
  return rivals;
}

}  // namespace

Chunk without_depths(const Chunk& solved, std::span<const Row> rows) {
  if (solved.shape().score_bytes != 1) throw std::logic_error("a dtz table's scores take one byte");
  Chunk results(solved.shape());
  drop_depths(solved, results);
  std::uint8_t* const scores = results.bytes(score_dataset).data();
  std::uint8_t* const gaps = solved.shape().duck ? results.bytes(gap_dataset).data() : scores;
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (const Square lane : SquaresOf(~rows[row].positions)) scores[64 * row + lane] = gaps[64 * row + lane] = 0;
  if (solved.shape().duck)
    store_squares(results.bytes(gap_dataset), solved.bytes(square_dataset).data(), results.bytes(square_dataset));
  return results;
}

Bytes encode_chunk(const Variant& variant, const Layout& layout, Index number, std::span<const Row> rows,
                   const Chunk& results) {
  const int men = layout.material().men();
  const Color to_move = layout.cell_of(number << layout.chunk_bits()).to_move;
  std::vector<Label> labels(results.shape().entries);
  find_labels(results, rows, men, rivals_in(variant, layout, to_move), labels);
  const Coding coding{layout, variant.has_duck(), questions_for(variant, layout)};
  const Tree tree = grow_tree(coding.questions, men, rows, labels);
  const std::vector<Label> predicted = tree.predict(coding.questions, men, rows);

  std::vector<Bitboard> misses(rows.size());
  std::size_t missed = 0;
  for (std::size_t row = 0; row < rows.size(); ++row)
    missed += count(misses[row] = lanes_that_differ(&labels[64 * row], &predicted[64 * row]));
  std::vector<Correction> corrections(missed);
  Correction* next = corrections.data();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const Square lane : SquaresOf(misses[row])) {
      const auto offset = static_cast<std::uint16_t>(64 * row + lane);
      *next++ = {offset, labels[offset], predicted[offset]};
    }
  }
  Bytes bytes = write_coded_chunk(tree, corrections, labels.size());
  seal_chunk(coding, number, bytes);
  return bytes;
}

}  // namespace ducktb::results
