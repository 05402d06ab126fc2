#include "io/results/tree_growing.h"

#include <algorithm>
#include <memory_resource>
#include <optional>
#include <queue>
#include <utility>

#include "io/results/answer_sheet.h"
#include "io/results/label_runs.h"

namespace ducktb::results {
namespace {

constexpr std::size_t most_leaf_labels = 12;
constexpr std::size_t most_tree_nodes = 255 - most_leaf_labels;
constexpr int node_bits = 8 * sizeof(TreeNode);
// These were found by trial. A miss in the sample stands for several corrections of 10 bits, but a small one misleads.
constexpr int correction_bits = 14;
constexpr int least_misses_to_split = 6;
constexpr float least_gain = 2;

// The entries of one label that reach a node.
struct Group {
  Label label = 0;
  int size = 0;
  std::span<Cell> cells;
  std::uint16_t* yes = nullptr;  // how many answer so, by question
};

struct Branch {
  explicit Branch(std::span<Group> reaching) : groups(reaching) {
    const Group& largest = *std::ranges::max_element(groups, {}, &Group::size);
    label = largest.label;
    for (const Group& group : groups) misses += group.size;
    misses -= largest.size;
  }

  std::span<Group> groups;  // until it is split
  Label label;              // these two as a leaf
  int misses = 0;
  std::size_t question = 0;
  std::size_t first_child = 0;  // for no; 0 in a leaf
  bool kept = false;            // whether the split pays
};

// The one that lowers Gini's impurity most, if that is worth a node. IEEE 754 fixes each step, so all machines agree.
std::optional<std::size_t> best_question(std::span<const Group> groups, std::size_t questions) {
  using ByQuestion = std::array<float, Question::most>;
  ByQuestion yes;
  ByQuestion yes_squared;
  ByQuestion no_squared;
  for (ByQuestion* sums : {&yes, &yes_squared, &no_squared}) std::fill_n(sums->begin(), questions, 0.0F);
  float size = 0;
  float size_squared = 0;
  for (const Group& group : groups) {
    const auto whole = static_cast<float>(group.size);
    const std::uint16_t* const counts = group.yes;
    size += whole;
    size_squared += whole * whole;
#pragma omp simd
    for (std::size_t question = 0; question < questions; ++question) {
      const auto part = static_cast<float>(counts[question]);
      yes[question] += part;
      yes_squared[question] += part * part;
      no_squared[question] += (whole - part) * (whole - part);
    }
  }
  constexpr float tiny = 1e-9F;  // it changes no count but 0
  ByQuestion purity;
  float most = 0;
#pragma omp simd reduction(max : most)
  for (std::size_t question = 0; question < questions; ++question) {
    const float each =
        yes_squared[question] / (yes[question] + tiny) + no_squared[question] / (size - yes[question] + tiny);
    purity[question] = each;
    most = each > most ? each : most;
  }
  if (most < size_squared / size + least_gain) return std::nullopt;
  return std::find(purity.data(), purity.data() + questions, most) - purity.data();
}

// Holds the groups of one tree's branches.
class Splitter {
 public:
  explicit Splitter(const AnswerSheet& sheet)
      : sheet_(sheet), counts_((sheet.questions() / AnswerSheet::at_once + 2) * AnswerSheet::at_once) {}

  void count_answers(Group& group) {
    group.yes = memory_.allocate_object<std::uint16_t>(counts_);
    sheet_.count_answers(group.cells, group.yes);
  }

  // For no and for yes. Only the lesser part of each group is counted anew.
  std::array<std::span<Group>, 2> split(std::span<Group> groups, std::size_t question) {
    const std::array parts = {groups.data(), memory_.allocate_object<Group>(groups.size())};
    std::array ends = parts;
    for (Group group : groups) {
      const int yes = group.yes[question];
      const bool yes_is_less = 2 * yes < group.size;
      if (yes != 0 && yes != group.size) *ends[yes_is_less ? 1 : 0]++ = take_out(group, question, yes_is_less);
      *ends[yes_is_less ? 0 : 1]++ = group;
    }
    return {std::span(parts[0], ends[0]), std::span(parts[1], ends[1])};
  }

 private:
  Group take_out(Group& group, std::size_t question, bool answer) {
    Cell* const first = memory_.allocate_object<Cell>(group.cells.size());
    Cell* taken = first;
    Cell* left = group.cells.data();
    for (const auto [lanes, row] : group.cells) {
      const Bitboard leaving = lanes & (sheet_.answers(question, row) ^ (answer ? 0 : all_squares));
      *taken = {leaving, row};
      taken += leaving != 0 ? 1 : 0;
      *left = {lanes ^ leaving, row};
      left += leaving != lanes ? 1 : 0;
    }
    Group part{group.label, answer ? group.yes[question] : group.size - group.yes[question], {first, taken}};
    count_answers(part);
    group.cells = {group.cells.data(), left};
    group.size -= part.size;
    std::uint16_t* const kept = group.yes;
    const std::uint16_t* const gone = part.yes;
    const std::size_t questions = sheet_.questions();
#pragma omp simd
    for (std::size_t each = 0; each < questions; ++each) kept[each] -= gone[each];
    return part;
  }

  const AnswerSheet& sheet_;
  std::size_t counts_;
  std::pmr::monotonic_buffer_resource arena_{std::size_t{64} << 10};
  std::pmr::polymorphic_allocator<> memory_{&arena_};
};

// Splits the branch with the most misses first, since the nodes may run out. Children come after their parents.
void split_branches(std::vector<Branch>& branches, const AnswerSheet& sheet) {
  Splitter splitter(sheet);
  for (Group& group : branches[0].groups) splitter.count_answers(group);
  std::priority_queue<std::pair<int, std::size_t>> waiting;
  waiting.emplace(branches[0].misses, 0);
  while (!waiting.empty() && branches.size() / 2 < most_tree_nodes) {
    const std::size_t at = waiting.top().second;
    waiting.pop();
    const std::optional<std::size_t> question = best_question(branches[at].groups, sheet.questions());
    if (!question) continue;
    branches[at].question = *question;
    branches[at].first_child = branches.size();
    for (const std::span<Group> part : splitter.split(branches[at].groups, *question)) {
      const int misses = branches.emplace_back(part).misses;
      if (misses >= least_misses_to_split) waiting.emplace(misses, branches.size() - 1);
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

// A larger sample gives smaller files, and takes longer. Each square of the last man but one is taken once or twice,
// and in no pattern that a piece's moves could follow.
bool is_in_sample(std::size_t row, std::size_t rows) {
  return rows < 512 || ((row % 64 * 0x9e3779b1U >> 16) + row / 64 * 3) % 16 < 3;
}

struct LabelledCell {
  Label label;
  Cell cell;
};

// The groups of the commonest labels, the largest first. `cells` gets their cells.
std::vector<Group> groups_of(std::span<const LabelledCell> labelled, std::vector<Cell>& cells) {
  std::array<std::uint16_t, label_count> sizes{};
  std::array<std::uint16_t, label_count> lengths{};
  std::vector<Label> present;
  for (const auto& [label, cell] : labelled) {
    if (lengths[label]++ == 0) present.push_back(label);
    sizes[label] += count(cell.lanes);
  }
  std::ranges::sort(present, std::greater(), [&](Label label) { return sizes[label] << 16 | label; });
  cells.resize(labelled.size());
  std::array<std::uint16_t, label_count> ends{};
  std::vector<Group> groups;
  for (std::uint16_t first = 0; const Label label : present) {
    if (groups.size() < most_leaf_labels) groups.push_back({label, sizes[label], {&cells[first], lengths[label]}});
    ends[label] = std::exchange(first, first + lengths[label]);
  }
  for (const auto& [label, cell] : labelled) cells[ends[label]++] = cell;
  return groups;
}

}  // namespace

Tree grow_tree(std::span<const Question> questions, int men, std::span<const Row> rows, std::span<const Label> labels) {
  std::vector<Row> sample;
  std::vector<LabelledCell> labelled;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!is_in_sample(row, rows.size()) || rows[row].positions == 0) continue;
    for (Bitboard rest = rows[row].positions; rest != 0; rest ^= labelled.back().cell.lanes) {
      const Label label = labels[64 * row + lowest(rest)];
      labelled.push_back(
          {label, {rest & lanes_with(&labels[64 * row], label), static_cast<std::uint32_t>(sample.size())}});
    }
    sample.push_back(rows[row]);
  }
  if (sample.empty()) return {{}, {0}};

  std::vector<Cell> cells;
  std::vector<Group> groups = groups_of(labelled, cells);
  std::vector branches = {Branch(groups)};
  if (branches[0].misses >= least_misses_to_split) split_branches(branches, AnswerSheet(questions, men, sample));
  prune_branches(branches);
  return tree_of(branches);
}

}  // namespace ducktb::results
