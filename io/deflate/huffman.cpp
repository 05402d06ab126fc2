#include "io/deflate/huffman.h"

#include <algorithm>
#include <array>

namespace ducktb {
namespace {

// The weights rise. Merged nodes are made in rising order too, so the two lightest are always at the two fronts.
std::vector<unsigned> leaf_depths(std::vector<std::uint64_t> weights) {
  const std::size_t leaves = weights.size();
  std::vector<std::size_t> parents(2 * leaves - 1);
  std::size_t next_leaf = 0;
  std::size_t next_merged = leaves;
  const auto take_lightest = [&] {
    const bool leaf =
        next_leaf < leaves && (next_merged == weights.size() || weights[next_leaf] <= weights[next_merged]);
    const std::size_t node = leaf ? next_leaf++ : next_merged++;
    parents[node] = weights.size();
    return weights[node];
  };
  while (weights.size() < parents.size()) {
    const std::uint64_t first = take_lightest();
    weights.push_back(first + take_lightest());
  }
  std::vector<unsigned> depths(parents.size());
  for (std::size_t node = parents.size() - 1; node-- > 0;) depths[node] = depths[parents[node]] + 1;
  depths.resize(leaves);
  return depths;
}

void number_words(std::vector<Codeword>& code) {
  std::array<std::uint32_t, 17> next{};
  for (const Codeword word : code) next[word.length + 1] += word.length > 0 ? 2 : 0;
  for (std::size_t length = 2; length < next.size(); ++length) next[length] += 2 * next[length - 1];
  for (Codeword& word : code) {
    if (word.length == 0) continue;
    const std::uint32_t number = next[word.length]++;
    for (unsigned place = 0; place < word.length; ++place) word.bits = word.bits << 1 | (number >> place & 1);
  }
}

}  // namespace

std::vector<Codeword> huffman_code(std::span<const std::uint32_t> counts, unsigned longest) {
  std::vector<std::uint64_t> used;  // the count, then the symbol in the low 16 bits
  used.reserve(counts.size());
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol)
    if (counts[symbol] > 0) used.push_back(std::uint64_t{counts[symbol]} << 16 | symbol);
  for (std::size_t symbol = 0; used.size() < 2; ++symbol)
    if (counts[symbol] == 0) used.push_back(symbol);
  std::ranges::sort(used);

  std::vector<unsigned> depths;
  // Raising the rarest symbols flattens the tree, and costs next to nothing.
  for (std::uint64_t least = 1; depths.empty() || std::ranges::max(depths) > longest; least *= 4) {
    std::vector<std::uint64_t> weights;
    weights.reserve(2 * used.size());
    for (const std::uint64_t item : used) weights.push_back(std::max(item >> 16, least));
    depths = leaf_depths(std::move(weights));
  }
  std::vector<Codeword> code(counts.size());
  for (std::size_t leaf = 0; leaf < used.size(); ++leaf) code[used[leaf] & 0xffff].length = depths[leaf];
  number_words(code);
  return code;
}

}  // namespace ducktb
