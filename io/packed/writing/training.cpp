#include "io/packed/writing/training.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "io/packed/interview.h"
#include "io/packed/writing/learner.h"
#include "io/packed/writing/sample.h"

namespace ducktb::packed {
namespace {

// A lesson is several blocks, shuffled, since entries that lie together are too much alike.
constexpr std::size_t positions_per_lesson = 10 * std::size_t{4096};
constexpr std::size_t most_lessons = 96;

float positions_of_a_side(const Layout& layout) {
  const Index positions = layout.entries_per_side() / layout.repeats();
  return static_cast<float>(positions);
}

// A larger table repays more of them. With five men, twice as many would save 2 % of the size.
std::size_t lessons_for(const Layout& layout) {
  const float positions = positions_of_a_side(layout);
  const float lessons = std::min(std::sqrt(positions) / 256, 4 + positions / 7e6F);
  return std::clamp<std::size_t>(static_cast<std::size_t>(lessons), 2, most_lessons);
}

}  // namespace

class Training::State {
 public:
  State(const Scenery& scenery, Color to_move, ChunkReader read)
      : sample_(scenery, to_move, std::move(read)), lessons_(lessons_for(scenery.layout())) {}

  double try_out() {
    distances_ = choose_distances(sample_, 16 + 4 * lessons_);
    double bits = 0;
    while (done_ < lessons_ / 7 + 1) bits += take_lesson();
    return bits;
  }

  Model finish() {
    while (done_ < lessons_ * 5 / 8) take_lesson();
    const std::size_t seen = done_ * positions_per_lesson;
    learner_.prune(positions_of_a_side(sample_.scenery().layout()) / static_cast<float>(seen));
    while (done_ < lessons_) take_lesson();
    return learner_.model(distances_);
  }

 private:
  // Returns the count of its positions.
  std::size_t write_down(const Sample::Block& block) {
    std::size_t positions = 0;
    const bool duck = sample_.scenery().has_duck();
    Cells cells(sample_.entries_per_block());
    for (std::size_t row = 0; row < sample_.entries_per_block(); row += 64) {
      const Scene scene = sample_.scenery().scene(block.first + row);
      Interview(transcript_, scene, distances_, duck).run(cells.at(row), Truths(*block.chunk, block.offset + row));
      positions += count(scene.positions);
    }
    return positions;
  }

  double take_lesson() {
    transcript_.clear();
    for (std::size_t positions = 0; positions < positions_per_lesson;) positions += write_down(sample_.next_block());
    std::vector<std::span<const std::uint16_t>> order(transcript_.entries());
    for (std::size_t entry = 0; entry < order.size(); ++entry) order[entry] = transcript_[entry];
    // Not std::shuffle, which differs between libraries.
    for (std::size_t left = order.size(); left > 1; --left) std::swap(order[left - 1], order[sample_.random(left)]);
    const float pace = std::min(1.0F, 2 * static_cast<float>(lessons_ - done_++) / static_cast<float>(lessons_));
    double bits = 0;
    for (std::size_t at = 0; at < order.size(); ++at) {
      const std::span<const std::uint16_t> soon = order[std::min(at + 4, order.size() - 1)];
      for (std::size_t word = 0; word < soon.size(); word += 32) __builtin_prefetch(&soon[word]);
      __builtin_prefetch(&soon.back());
      bits += learner_.learn(order[at], pace);
    }
    return bits;
  }

  Sample sample_;
  std::size_t lessons_;
  std::size_t done_ = 0;
  Distances distances_{};
  Transcript transcript_;
  Learner learner_;
};

Training::Training(const Scenery& scenery, Color to_move, ChunkReader read)
    : state_(std::make_unique<State>(scenery, to_move, std::move(read))) {}
Training::~Training() = default;

double Training::try_out() { return state_->try_out(); }
Model Training::finish() { return state_->finish(); }

}  // namespace ducktb::packed
