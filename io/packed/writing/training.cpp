#include "io/packed/writing/training.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/packed/interview.h"
#include "io/packed/writing/learner.h"
#include "io/packed/writing/sample.h"

namespace ducktb::packed {
namespace {

// A lesson is several blocks, shuffled, since entries that lie together are too much alike.
constexpr std::size_t entries_per_lesson = 12 * std::size_t{4096};
constexpr std::size_t most_lessons = 96;

// A larger table repays more of them.
std::size_t lessons_for(const Layout& layout) {
  const double root = std::sqrt(static_cast<double>(layout.entries_per_side()));
  return std::clamp<std::size_t>(static_cast<std::size_t>(root / 256), 2, most_lessons);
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
    const std::size_t seen = done_ * entries_per_lesson;
    learner_.prune(static_cast<float>(sample_.scenery().layout().entries_per_side()) / static_cast<float>(seen));
    while (done_ < lessons_) take_lesson();
    return learner_.model(distances_);
  }

 private:
  void write_down(const Sample::Block& block) {
    const bool duck = sample_.scenery().has_duck();
    Cells cells(sample_.entries_per_block());
    for (std::size_t row = 0; row < sample_.entries_per_block(); row += 64) {
      const Scene scene = sample_.scenery().scene(block.first + row);
      Interview(transcript_, scene, distances_, duck).run(cells.at(row), Truths(*block.chunk, block.offset + row));
    }
  }

  double take_lesson() {
    transcript_.clear();
    for (std::size_t entries = 0; entries < entries_per_lesson; entries += sample_.entries_per_block())
      write_down(sample_.next_block());
    std::vector<std::size_t> order(transcript_.entries());
    std::iota(order.begin(), order.end(), 0);
    // Not std::shuffle, which differs between libraries.
    for (std::size_t left = order.size(); left > 1; --left) std::swap(order[left - 1], order[sample_.random(left)]);
    const float pace = std::min(1.0F, 2 * static_cast<float>(lessons_ - done_++) / static_cast<float>(lessons_));
    double bits = 0;
    for (const std::size_t entry : order) bits += learner_.learn(transcript_[entry], pace);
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
