#include "io/results/encoding.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "io/results/tree_growing.h"
#include "table/value_runs.h"

namespace ducktb::results {
namespace {

// as_result() of a score's code.
constexpr std::uint8_t result_code(std::uint8_t score) {
  const auto without_plies = std::min<std::uint8_t>(score, code::win(0) | (score & 1));
  const std::uint8_t result = score >= code::win(fifty_move_plies) ? score : without_plies;
  return score > code::loss(fifty_move_plies) ? code::draw : result;
}

template <class Number>
std::uint64_t word_at(const Number* numbers) {
  std::uint64_t word = 0;
  std::memcpy(&word, numbers, sizeof word);
  return word;
}

// A Duck often has to block a capture over one square.
class DuckPlaces {
 public:
  DuckPlaces(const Variant& variant, const Layout& layout, Color to_move) : men_(layout.material().men()) {
    for (int later = men_ - 1; later >= std::max(men_ - 3, 0); --later) {
      for (int man = 0; man < later; ++man) {
        const Axis first = layout.axes()[man];
        const Axis second = layout.axes()[later];
        const Axis mover = first.color == to_move ? first : second;
        const auto rays = variant.pieces[mover.kind].rays(mover.color);
        if (first.color != second.color && std::ranges::any_of(rays, [](const Ray& ray) { return ray.range > 1; }))
          pairs_.emplace_back(man, later);
      }
    }
  }

  int place_of(Square duck, const Squares& squares) const {
    for (const auto& [man, later] : pairs_)
      if (squares[man] + squares[later] == 2 * duck && squares_between(squares[man], squares[later]) == bit(duck))
        return midway_between(man, later, men_);
    return duck;
  }

 private:
  int men_;
  std::vector<std::pair<int, int>> pairs_;
};

std::vector<Label> labels_of(const Chunk& results, std::span<const Row> rows, int men, const DuckPlaces& places) {
  // Most labels are their scores' codes, so it looks for the others eight at a time.
  const ByteSpan scores = results.bytes(score_dataset);
  std::vector<Label> labels(scores.begin(), scores.end());
  for (std::size_t first = 0; first < labels.size(); first += 8) {
    std::uint64_t others = word_at(&scores[first]) & 0xfcfcfcfcfcfcfcfc;
    if (results.shape().duck) others |= word_at(&results.bytes(gap_dataset)[first]);
    for (; others != 0; others &= ~(std::uint64_t{0xff} << (lowest(others) & 56))) {
      const std::size_t offset = first + lowest(others) / 8;
      Squares squares = rows[offset / 64].squares;
      squares[men - 1] = offset % 64;
      const Entry entry = results[offset];
      labels[offset] = label_of(entry, places.place_of(entry.square % 64, squares));
    }
  }
  return labels;
}

}  // namespace

Chunk without_depths(const Chunk& solved, std::span<const Row> rows) {
  if (solved.shape().score_bytes != 1) throw std::logic_error("a dtz table's scores take one byte");
  const std::size_t entries = solved.shape().entries;
  Chunk results = solved;
  Bytes no_gaps(solved.shape().duck ? 0 : entries);
  std::uint8_t* scores = results.bytes(score_dataset).data();
  std::uint8_t* gaps = solved.shape().duck ? results.bytes(gap_dataset).data() : no_gaps.data();
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (const Square lane : SquaresOf(~rows[row].positions)) scores[64 * row + lane] = gaps[64 * row + lane] = 0;
      // code::second and code::gap, in bytes and without branches.
#pragma omp simd
  for (std::size_t at = 0; at < entries; ++at) {
    const std::uint8_t gap = gaps[at];
    const std::uint8_t same_result = (scores[at] & 1) != 0 ? scores[at] + gap : scores[at] - gap;
    const std::uint8_t second = result_code((gap & 1) != 0 ? gap - 1 : same_result);
    const std::uint8_t score = result_code(scores[at]);
    const std::uint8_t apart = std::max(score, second) - std::min(score, second);
    const bool results_differ = (apart & 1) != 0 || std::min(score, second) == code::draw;
    scores[at] = score;
    gaps[at] = apart != 0 && results_differ ? second + 1 : apart;
  }
  if (solved.shape().duck)
    store_squares(results.bytes(gap_dataset), solved.bytes(square_dataset).data(), results.bytes(square_dataset));
  return results;
}

Bytes encode_chunk(const Variant& variant, const Layout& layout, Index number, std::span<const Row> rows,
                   const Chunk& results) {
  const int men = layout.material().men();
  const DuckPlaces places(variant, layout, layout.cell_of(number << layout.chunk_bits()).to_move);
  const std::vector<Label> labels = labels_of(results, rows, men, places);
  const std::vector<Question> questions = questions_for(variant, layout);
  const Tree tree = grow_tree(questions, men, rows, labels);
  const std::vector<Label> predicted = tree.predict(questions, men, rows);

  std::vector<Correction> corrections;
  for (std::size_t first = 0; first < labels.size(); first += 4) {
    if (word_at(&labels[first]) == word_at(&predicted[first])) continue;
    for (std::size_t offset = first; offset < first + 4; ++offset)
      if (labels[offset] != predicted[offset])
        corrections.push_back({static_cast<std::uint16_t>(offset), labels[offset], predicted[offset]});
  }
  return write_coded_chunk(tree, corrections, labels.size());
}

}  // namespace ducktb::results
