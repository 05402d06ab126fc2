#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace ducktb {

// SplitMix64's output function: a bijection in which every bit depends on every other.
constexpr std::uint64_t well_mixed(std::uint64_t number) {
  number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
  number = (number ^ number >> 27) * 0x94d049bb133111eb;
  return number ^ number >> 31;
}

// Keeps each item of a run with the same chance, whatever became of the others. It draws the gaps between them, so
// the first gap tells whether a run has to be read at all.
class Thinning {
 public:
  // Keeps all.
  Thinning() = default;
  Thinning(double chance, std::uint64_t seed) : log_of_missing_(chance < 1 ? std::log1p(-chance) : 0), state_(seed) {}

  Thinning for_run(std::uint64_t run) const {
    Thinning own = *this;
    own.state_ = well_mixed(well_mixed(state_) + run);
    own.draw_gap();
    return own;
  }

  bool keeps_none_of(std::uint64_t items) const { return gap_ >= items; }
  bool keeps_next() {
    if (gap_-- > 0) return false;
    draw_gap();
    return true;
  }

 private:
  void draw_gap() {
    gap_ = 0;
    if (log_of_missing_ == 0) return;
    state_ += 0x9e3779b97f4a7c15;
    const double uniform = static_cast<double>((well_mixed(state_) >> 11) + 1) * 0x1p-53;
    gap_ = static_cast<std::uint64_t>(std::min(std::log(uniform) / log_of_missing_, 0x1p62));
  }

  double log_of_missing_ = 0;
  std::uint64_t state_ = 0;
  std::uint64_t gap_ = 0;
};

}  // namespace ducktb
