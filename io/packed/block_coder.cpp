#include "io/packed/block_coder.h"

#include <cstdlib>
#include <utility>

#include "io/packed/interview.h"
#include "io/packed/range_coder.h"

namespace ducktb::packed {
namespace {

// The respondent that passes the model's chances to a range coder.
template <class RangeCoder>
class Predictor {
 public:
  Predictor(const Model& model, RangeCoder coder) : weights_(model.weights.data()), coder_(std::move(coder)) {}
  RangeCoder& coder() { return coder_; }

  void begin_row() { row_ = Lanes{}; }
  void begin_entry() { entry_ = row_; }
  void tell_of_row(Feature fact) { row_ += weights_of(fact); }
  void tell(auto... facts) { entry_ += (weights_of(facts) + ...); }

  [[gnu::always_inline]] bool ask(Question question, bool truth, auto... facts) {
    return answer(question, truth, (weights_of(facts) + ...));
  }
  [[gnu::always_inline]] bool ask_with_men(Question question, bool truth, int men, auto fact_of_man, auto... facts) {
    Lanes sums = (weights_of(facts) + ...);
    for (int man = 0; man < men; ++man) sums += weights_of(fact_of_man(man));
    return answer(question, truth, sums);
  }

 private:
  Lanes weights_of(Feature fact) const { return std::bit_cast<Lanes>(weights_[fact]); }

  [[gnu::always_inline]] bool answer(Question question, bool truth, Lanes sums) {
    sums += entry_ + weights_of(feature(group::bias, question));
    const Lanes hidden = sums > 0 ? sums : Lanes{};
    return coder_.code(chance_of(dot_product(hidden, weights_of(feature(group::output, question)))), truth);
  }

  const Model::Weights* weights_;
  RangeCoder coder_;
  Lanes row_{};
  Lanes entry_{};
};

// code::of without its branches, which would often be guessed wrong.
std::uint16_t flat_code(Score score) {
  const int rank = rank_of_score(score);
  const int plies = rank_of_score(Score::win(0)) - std::abs(rank);
  return static_cast<std::uint16_t>((code::win(plies) + (rank < 0 ? 1 : 0)) * (rank != 0 ? 1 : 0));
}

void keep_row(const Scene& scene, unsigned decided_code, const Cell* cells, std::size_t row, Values& values) {
  std::uint16_t* const score = &values.score[row];
  std::uint16_t* const second = &values.second[row];
  std::uint8_t* const square = &values.square[row];
#pragma omp simd
  for (Square lane = 0; lane < 64; ++lane) {
    score[lane] = flat_code(cells[lane].score);
    second[lane] = flat_code(cells[lane].second);
    square[lane] = cells[lane].square & 63;
  }
  for (const Square lane : SquaresOf(~scene.coded())) {
    score[lane] = second[lane] = contains(scene.decided, lane) ? decided_code : code::draw;
    square[lane] = 0;
  }
}

// What an interview makes of a row with no position, as most are where like pieces end the index.
void pass_over(Cell* row, const Distances& distances) {
  for (Cell* cell = row; cell < row + 64; ++cell) cell->stand_in_for(*(cell - distances[0]));
}

// Fills `values`, which are draws, from `offset` on.
template <class RangeCoder, class TruthsOf>
void code_block(const Model& model, const Scenery& scenery, Index first, std::size_t entries,
                Predictor<RangeCoder>& predictor, TruthsOf truths_of, Values& values, std::size_t offset) {
  Cells cells(entries);
  for (std::size_t row = 0; row < entries; row += 64) {
    const Scene scene = scenery.scene(first + row);
    if (scene.positions == 0) {
      pass_over(cells.at(row), model.distances);
      continue;
    }
    Interview(predictor, scene, model.distances, scenery.has_duck()).run(cells.at(row), truths_of(offset + row));
    keep_row(scene, code::of(scenery.decided_entry().score), cells.at(row), offset + row, values);
  }
}

}  // namespace

Bytes encode_block(const Model& model, const Scenery& scenery, Index first, const Chunk& chunk, Values& values) {
  Predictor encoder(model, RangeEncoder());
  const auto truths_of = [&](std::size_t row) { return Truths(chunk, row); };
  code_block(model, scenery, first, block_entries(scenery.layout()), encoder, truths_of, values,
             first % chunk.shape().entries);
  return encoder.coder().finish();
}

Values decode_block(const Model& model, const Scenery& scenery, Index first, std::size_t entries, ByteSpan bytes) {
  Predictor decoder(model, RangeDecoder(bytes));
  Values values;
  values.reset(entries);
  code_block(
      model, scenery, first, entries, decoder, [](std::size_t /*row*/) { return Truths(); }, values, 0);
  return values;
}

}  // namespace ducktb::packed
