#include <algorithm>
#include <bit>

#include "io/deflate/bit_writer.h"
#include "io/results/coded_chunk.h"

namespace ducktb::results {
namespace {

// Exponential Golomb codes.
unsigned golomb_bits(unsigned number, unsigned order) {
  return 2 * (static_cast<unsigned>(std::bit_width(number + (1U << order))) - 1) + 1 - order;
}

void put_golomb(BitWriter& out, unsigned number, unsigned order) {
  const unsigned shifted = number + (1U << order);
  const unsigned width = static_cast<unsigned>(std::bit_width(shifted)) - 1;
  out.put(std::uint64_t{1} << (width - order), width - order + 1);
  out.put(shifted - (1U << width), width);
}

unsigned best_order(std::span<const unsigned> numbers) {
  std::array<unsigned, 11> bits{};
  for (const unsigned number : numbers)
    for (unsigned order = 0; order < bits.size(); ++order) bits[order] += golomb_bits(number, order);
  return static_cast<unsigned>(std::ranges::min_element(bits) - bits.begin());
}

// A probe reads half a block, so blocks are as short as their few bytes of overhead allow.
unsigned block_bits_for(std::size_t corrections, std::size_t entries) {
  constexpr std::size_t most_on_average = 32;
  unsigned bits = std::min<unsigned>(most_block_bits, std::countr_zero(entries));
  while (bits > least_block_bits && corrections << bits > most_on_average * entries) --bits;
  return bits;
}

// The labels that occur, the most common first.
std::vector<Label> palette_of(std::span<const Correction> corrections) {
  std::array<unsigned, label_count> counts{};
  for (const Correction correction : corrections) ++counts[correction.label];
  std::vector<Label> palette;
  for (std::size_t label = 0; label < counts.size(); ++label)
    if (counts[label] > 0) palette.push_back(static_cast<Label>(label));
  std::ranges::stable_sort(palette, std::greater(), [&](Label label) { return counts[label]; });
  return palette;
}

}  // namespace

Bytes write_coded_chunk(const Tree& tree, std::span<const Correction> corrections, std::size_t entries) {
  const std::vector<Label> palette = palette_of(corrections);
  std::array<unsigned, label_count> rank_of_label;
  rank_of_label.fill(label_count);
  for (unsigned rank = 0; rank < palette.size(); ++rank) rank_of_label[palette[rank]] = rank;
  const unsigned block_bits = block_bits_for(corrections.size(), entries);
  const std::size_t block_entries = std::size_t{1} << block_bits;
  std::vector<unsigned> gaps;
  std::vector<unsigned> ranks;
  for (unsigned next = 0; const Correction correction : corrections) {
    gaps.push_back(std::min<unsigned>(correction.offset - next, correction.offset & (block_entries - 1)));
    const unsigned rank = rank_of_label[correction.label];
    ranks.push_back(rank - (rank_of_label[correction.predicted] < rank ? 1 : 0));
    next = correction.offset + 1;
  }
  const unsigned gap_order = best_order(gaps);
  const unsigned rank_order = best_order(ranks);

  Bytes out;
  for (const std::size_t number :
       {tree.nodes.size(), tree.leaves.size(), std::size_t{gap_order | rank_order << 4}, std::size_t{block_bits}})
    out.push_back(static_cast<std::uint8_t>(number));
  put(out, static_cast<std::uint16_t>(palette.size()));
  for (const TreeNode& node : tree.nodes) put(out, node);
  for (const Label label : tree.leaves) put(out, label);
  for (const Label label : palette) put(out, label);
  if (corrections.empty()) return out;

  Bytes blocks(6 * corrections.size() + 4 * (entries >> block_bits) + 8);  // no code has more than 25 bits
  BitWriter bits(blocks.data());
  std::size_t done = 0;
  for (std::size_t end = block_entries; end <= entries; end += block_entries) {
    const std::uint8_t* start = bits.end();
    for (; done < corrections.size() && corrections[done].offset < end; ++done) {
      put_golomb(bits, gaps[done], gap_order);
      put_golomb(bits, ranks[done], rank_order);
      if (done + 1 < corrections.size() && corrections[done + 1].offset < end) continue;
      put_golomb(bits, static_cast<unsigned>(end - corrections[done].offset - 1), gap_order);
      bits.pad_to_byte();
    }
    put(out, static_cast<std::uint16_t>(bits.end() - start));
  }
  out.insert(out.end(), blocks.data(), bits.end());
  return out;
}

}  // namespace ducktb::results
