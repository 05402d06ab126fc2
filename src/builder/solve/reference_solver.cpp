// Value iteration. Every entry starts as a draw. A forward pass merges each marked position from the last pass's
// entries, and a marking pass un-moves from those that changed. When nothing changes, every entry is what its
// successors imply, and a win or loss is there only because a finite line of play forces it.
#include "builder/solve/reference_solver.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "platform/parallel.h"

namespace ducktb {
namespace {

using AxisOrder = std::array<int, max_table_men>;

// Every way for like men to trade axes.
std::vector<AxisOrder> like_men_orders(std::span<const Axis> axes) {
  std::vector<AxisOrder> orders;
  AxisOrder order{};
  std::iota(order.begin(), order.end(), 0);
  const auto like = [&](Axis axis, int other) { return axis == axes[other]; };
  const auto used = std::span(order).first(axes.size());
  for (bool more = true; more; more = std::ranges::next_permutation(used).found)
    if (std::ranges::equal(axes, used, like)) orders.push_back(order);
  return orders;
}

class ReferenceSolver final : public EntrySource {
 public:
  ReferenceSolver(const Variant& variant, Metric metric, const Layout& layout, const EntrySource& successors)
      : layout_(layout),
        successors_(successors),
        variant_(variant),
        metric_(metric == Metric::wdl ? Metric::dtz : metric),
        orders_(like_men_orders(layout.axes())),
        marks_(layout.size()),
        changes_(layout.size() / task_entries),
        before_en_passant_(changes_.size()) {
    values_.reset(layout.size());
  }

  Values solve(const std::function<void(int, std::uint64_t)>& after_pass) {
    parallel_for(changes_.size(), [&](std::size_t task) { mark_all(task); });
    for (int pass = 1;; ++pass) {
      parallel_for(changes_.size(), [&](std::size_t task) { merge_marked(task); });
      std::uint64_t changed = 0;
      for (const std::vector<Change>& changes : changes_) changed += changes.size();
      after_pass(pass, changed);
      if (changed == 0) return std::move(values_);
      parallel_for(changes_.size(), [&](std::size_t task) { store_and_mark(task); });
    }
  }

  Entry stored_entry(const Position& position) const override {
    const auto pawns = std::ranges::count_if(position.men(), is_pawn, &Man::kind);
    if (position.size != layout_.material().men() || pawns != layout_.pawns())
      return successors_.stored_entry(position);
    const std::optional<Location> location = layout_.locate(position);
    return location ? location->symmetry.inverse()(values_.get(location->index)) : touching_kings(variant_.rules);
  }

 private:
  static constexpr Index task_entries = 256;  // divides every layout's size

  struct Change {
    Index index;
    Entry entry;
  };

  void mark_all(std::size_t task) {
    for (Index index = task * task_entries; index < (task + 1) * task_entries; ++index) {
      const std::optional<Position> position = layout_.position_at(index);
      marks_[index] = position.has_value();
      if (position && layout_.pawns() > 1 && can_give_en_passant(*position)) before_en_passant_[task].push_back(index);
    }
  }

  bool can_give_en_passant(const Position& position) const {
    return std::ranges::any_of(piece_moves(variant_, position), [&](const Move& move) {
      return move.double_step && play(variant_, position, move).passed != no_square;
    });
  }

  // The forward pass. It stores nothing yet, so the result does not depend on the order of the tasks.
  void merge_marked(std::size_t task) {
    // A position with an en passant right has no entry whose change could mark the one before it.
    for (const Index index : before_en_passant_[task]) marks_[index] = true;
    const Evaluator evaluator(variant_, metric_, *this);
    for (Index index = task * task_entries; index < (task + 1) * task_entries; ++index) {
      if (!marks_[index]) continue;
      marks_[index] = false;
      const Entry entry = evaluator.derive(layout_.men_at(index));
      if (entry != values_.get(index)) changes_[task].push_back({index, entry});
    }
  }

  // The marking pass.
  void store_and_mark(std::size_t task) {
    for (const Change& change : std::exchange(changes_[task], {})) {
      values_.set(change.index, change.entry);
      const Position position = layout_.men_at(change.index);
      for (const Move& move : unmoves(variant_, position)) mark(unplay(position, move));
    }
  }

  // The index holds a position more than once if like men can trade axes, or if a symmetry fixes its kings or pawns.
  void mark(const Position& position) {
    const std::optional<Location> location = layout_.locate(position);
    if (!location || marks_[location->index]) return;
    Position image = position;
    for (const Symmetry symmetry : layout_.symmetries())
      for (const AxisOrder& order : orders_) {
        for (int man = 0; man < position.size; ++man)
          image.slots[man].square = static_cast<std::uint8_t>(symmetry(position.slots[order[man]].square));
        if (const std::optional<Location> copy = layout_.locate(image)) marks_[copy->index] = true;
      }
  }

  const Layout& layout_;
  const EntrySource& successors_;
  const Variant& variant_;
  Metric metric_;
  std::vector<AxisOrder> orders_;
  Values values_;
  std::vector<std::atomic<bool>> marks_;
  std::vector<std::vector<Change>> changes_;  // these two by task
  std::vector<std::vector<Index>> before_en_passant_;
};

}  // namespace

Values solve_by_reference(const Variant& variant, Metric metric, const Layout& layout, const EntrySource& successors,
                          const std::function<void(int, std::uint64_t)>& after_pass) {
  return ReferenceSolver(variant, metric, layout, successors).solve(after_pass);
}

}  // namespace ducktb
