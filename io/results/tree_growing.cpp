#include "io/results/tree_growing.h"

#include <algorithm>
#include <bit>
#include <queue>
#include <utility>

namespace ducktb::results {
namespace {

constexpr std::size_t most_leaf_labels = 16;
constexpr std::size_t most_tree_nodes = 255 - most_leaf_labels;
constexpr int node_bits = 8 * sizeof(TreeNode);
// What a miss costs, and what a question must tell, in a sample of three rows in eight. Both were found by trial: a
// miss stands for several corrections of 10 bits, but a small sample misleads.
constexpr int correction_bits = 18;
constexpr int gain_bits = 14;
constexpr int entropy_unit = 256;  // to a bit

// n log2 n, for each count that a chunk can have.
const std::vector<int>& entropy_terms() {
  static const std::vector<int> terms = [] {
    constexpr int fraction_bits = 24;
    std::vector<int> all(32768 + 1);
    for (std::uint64_t n = 1; n < all.size(); ++n) {
      std::uint64_t log = std::bit_width(n) - 1;
      std::uint64_t rest = n << (30 - log);  // from 1 to 2, in 30 bits
      for (int digit = 0; digit < fraction_bits; ++digit) {
        rest = rest * rest >> 30;
        log = 2 * log + (rest >> 31);
        rest >>= rest >> 31;
      }
      all[n] = static_cast<int>(n * log * entropy_unit >> fraction_bits);
    }
    return all;
  }();
  return terms;
}

// The entries of one label that reach a node.
struct Group {
  Label label = 0;
  int size = 0;
  std::vector<Cell> cells;
  std::vector<std::uint16_t> yes;  // how many answer so, by question
};

// Every question's answers for every row.
class AnswerSheet {
 public:
  AnswerSheet(std::span<const Question> questions, int men, std::span<const Row> rows)
      : by_lane_(std::ranges::count_if(questions, [=](const Question& each) { return !each.is_of_whole_rows(men); })),
        by_row_(questions.size() - by_lane_) {
    std::vector<RowQuestion> of_lanes;
    for (const Question& question : questions.first(by_lane_)) of_lanes.emplace_back(question, men);
    lanes_.resize(rows.size() * by_lane_ + at_once);
    whole_.resize(rows.size() * by_row_);
    Bitboard* lanes = lanes_.data();
    std::uint16_t* whole = whole_.data();
    for (const Row& row : rows) {
      for (const RowQuestion& question : of_lanes) *lanes++ = question.ask(row);
      for (const Question& question : questions.last(by_row_))
        *whole++ = question.has_offset(row.squares[question.from()], row.squares[question.to()]) ? 0xffff : 0;
    }
  }

  std::size_t questions() const { return by_lane_ + by_row_; }
  Bitboard answers(std::size_t question, std::size_t row) const {
    if (question < by_lane_) return lanes_[row * by_lane_ + question];
    return whole_[row * by_row_ + question - by_lane_] != 0 ? all_squares : 0;
  }

  void count_answers(Group& group) const {
    group.yes.assign(questions(), 0);
    std::uint16_t* yes = group.yes.data();
    for (std::size_t first = 0; first < by_lane_; first += at_once) {
      std::array<int, at_once> sums{};  // they stay in registers
      for (const auto [lanes, row] : group.cells) {
        const Bitboard* of_lanes = &lanes_[row * by_lane_ + first];
#pragma GCC unroll 8
        for (std::size_t each = 0; each < at_once; ++each) sums[each] += count(lanes & of_lanes[each]);
      }
      std::copy_n(sums.begin(), std::min(at_once, by_lane_ - first), yes + first);
    }
    for (const auto [lanes, row] : group.cells) {
      const std::uint16_t* whole = whole_.data() + row * by_row_;
      const auto size = static_cast<std::uint16_t>(count(lanes));
#pragma omp simd
      for (std::size_t question = 0; question < by_row_; ++question) yes[by_lane_ + question] += whole[question] & size;
    }
  }

 private:
  static constexpr std::size_t at_once = 8;

  std::size_t by_lane_;
  std::size_t by_row_;
  std::vector<Bitboard> lanes_;
  std::vector<std::uint16_t> whole_;
};

struct Branch {
  explicit Branch(std::vector<Group> reaching) : groups(std::move(reaching)) {
    const Group& largest = *std::ranges::max_element(groups, {}, &Group::size);
    label = largest.label;
    for (const Group& group : groups) misses += group.size;
    misses -= largest.size;
  }

  std::vector<Group> groups;  // until it is split
  Label label;                // these two as a leaf
  int misses = 0;
  std::size_t question = 0;
  std::size_t first_child = 0;  // for no; 0 in a leaf
  bool kept = false;            // whether the split pays
};

bool may_pay_to_split(int misses) { return misses * correction_bits > 2 * node_bits; }

// The one that tells most about the label, if that is worth a node.
std::optional<std::size_t> best_question(std::span<const Group> groups, std::size_t questions) {
  const int* term = entropy_terms().data();
  int size = 0;
  int before = 0;
  std::array<std::uint16_t, Question::most> yes{};
  for (const Group& group : groups) {
    size += group.size;
    before -= term[group.size];
#pragma omp simd
    for (std::size_t question = 0; question < questions; ++question) yes[question] += group.yes[question];
  }
  int least = before + term[size] - gain_bits * entropy_unit;
  std::optional<std::size_t> best;
  for (std::size_t question = 0; question < questions; ++question) {
    if (yes[question] == 0 || yes[question] == size) continue;
    int after = term[yes[question]] + term[size - yes[question]];
    for (const Group& group : groups) after -= term[group.yes[question]] + term[group.size - group.yes[question]];
    if (after >= least) continue;
    least = after;
    best = question;
  }
  return best;
}

// For no and for yes. Only the lesser part of each group is counted anew.
std::array<std::vector<Group>, 2> split_groups(std::vector<Group> groups, const AnswerSheet& sheet,
                                               std::size_t question) {
  std::array<std::vector<Group>, 2> parts;
  for (Group& group : groups) {
    const bool yes_is_less = 2 * group.yes[question] < group.size;
    Group lesser{group.label, yes_is_less ? group.yes[question] : group.size - group.yes[question], {}, {}};
    if (lesser.size > 0) {
      lesser.cells.resize(group.cells.size());
      std::size_t taken = 0;
      std::size_t left = 0;
      for (const auto [lanes, row] : group.cells) {
        const Bitboard leaving = lanes & (sheet.answers(question, row) ^ (yes_is_less ? 0 : all_squares));
        lesser.cells[taken] = {leaving, row};
        taken += leaving != 0 ? 1 : 0;
        group.cells[left] = {lanes ^ leaving, row};
        left += leaving != lanes ? 1 : 0;
      }
      lesser.cells.resize(taken);
      group.cells.resize(left);
      sheet.count_answers(lesser);
      group.size -= lesser.size;
#pragma omp simd
      for (std::size_t each = 0; each < lesser.yes.size(); ++each) group.yes[each] -= lesser.yes[each];
      parts[yes_is_less ? 1 : 0].push_back(std::move(lesser));
    }
    parts[yes_is_less ? 0 : 1].push_back(std::move(group));
  }
  return parts;
}

// Splits the branch with the most misses first, since the nodes may run out. Children come after their parents.
void split_branches(std::vector<Branch>& branches, const AnswerSheet& sheet) {
  for (Group& group : branches[0].groups) sheet.count_answers(group);
  std::priority_queue<std::pair<int, std::size_t>> waiting;
  waiting.emplace(branches[0].misses, 0);
  while (!waiting.empty() && branches.size() / 2 < most_tree_nodes) {
    const std::size_t at = waiting.top().second;
    waiting.pop();
    const std::optional<std::size_t> question = best_question(branches[at].groups, sheet.questions());
    if (!question) continue;
    branches[at].question = *question;
    branches[at].first_child = branches.size();
    for (std::vector<Group>& part : split_groups(std::exchange(branches[at].groups, {}), sheet, *question)) {
      const int misses = branches.emplace_back(std::move(part)).misses;
      if (may_pay_to_split(misses)) waiting.emplace(misses, branches.size() - 1);
    }
  }
}

// Keeps the splits that save more than they cost.
void prune_branches(std::vector<Branch>& branches) {
  std::vector<int> bits(branches.size());
  for (std::size_t at = branches.size(); at-- > 0;) {
    Branch& branch = branches[at];
    bits[at] = branch.misses * correction_bits;
    if (branch.first_child == 0) continue;
    const int split_bits = node_bits + bits[branch.first_child] + bits[branch.first_child + 1];
    branch.kept = split_bits < bits[at];
    bits[at] = std::min(bits[at], split_bits);
  }
  for (const Branch& branch : branches)
    if (branch.first_child != 0 && !branch.kept)
      branches[branch.first_child].kept = branches[branch.first_child + 1].kept = false;
}

Tree tree_of(std::span<const Branch> branches) {
  Tree tree{{}, {branches[0].label}};
  std::vector<std::size_t> numbers;  // of the branches that are nodes
  std::size_t nodes = 0;
  for (const Branch& branch : branches) numbers.push_back(branch.kept ? nodes++ : 0);
  const auto link_to = [&](std::size_t at) {
    if (branches[at].kept) return static_cast<std::uint8_t>(numbers[at]);
    const std::size_t leaf = std::ranges::find(tree.leaves, branches[at].label) - tree.leaves.begin();
    if (leaf == tree.leaves.size()) tree.leaves.push_back(branches[at].label);
    return static_cast<std::uint8_t>(nodes + leaf);
  };
  for (const Branch& branch : branches)
    if (branch.kept)
      tree.nodes.push_back(
          {static_cast<std::uint8_t>(branch.question), {link_to(branch.first_child), link_to(branch.first_child + 1)}});
  return tree;
}

// Learning from all rows would take twice as long, for files an eighth smaller. Each square of the last man but one is
// taken three times, and in no pattern that a piece's moves could follow.
bool is_in_sample(std::size_t row, std::size_t rows) {
  return rows < 512 || ((row % 64 * 0x9e3779b1U >> 16) + row / 64 * 3) % 8 < 3;
}

// Adds a row's entries to the groups of their labels.
void add_to_groups(std::span<const Label> labels, Cell row, std::vector<Group>& groups) {
  for (Bitboard rest = row.lanes; rest != 0;) {
    const Label label = labels[lowest(rest)];
    Bitboard lanes = 0;
    for (const Square lane : SquaresOf(rest)) lanes |= labels[lane] == label ? bit(lane) : 0;
    rest ^= lanes;
    auto group = std::ranges::find(groups, label, &Group::label);
    if (group == groups.end()) group = groups.insert(group, {label, 0, {}, {}});
    group->cells.push_back({lanes, row.row});
    group->size += count(lanes);
  }
}

}  // namespace

Tree grow_tree(std::span<const Question> questions, int men, std::span<const Row> rows, std::span<const Label> labels) {
  std::vector<Row> sample;
  std::vector<Group> groups;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!is_in_sample(row, rows.size()) || rows[row].positions == 0) continue;
    add_to_groups(labels.subspan(64 * row, 64), {rows[row].positions, static_cast<std::uint32_t>(sample.size())},
                  groups);
    sample.push_back(rows[row]);
  }
  if (groups.empty()) return {{}, {0}};
  std::ranges::stable_sort(groups, std::greater(), &Group::size);
  groups.resize(std::min(groups.size(), most_leaf_labels));

  std::vector<Branch> branches;
  if (may_pay_to_split(branches.emplace_back(std::move(groups)).misses))
    split_branches(branches, AnswerSheet(questions, men, sample));
  prune_branches(branches);
  return tree_of(branches);
}

}  // namespace ducktb::results
