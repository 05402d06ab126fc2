#include <algorithm>
#include <bit>
#include <utility>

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
  const std::uint64_t one_and_rest = 2 * (shifted - (1U << width)) + 1;
  out.put(one_and_rest << (width - order), 2 * width - order + 1);
}

// Numbers of one width are all taken for the middle one.
unsigned best_order(std::span<const unsigned> numbers) {
  std::array<unsigned, most_block_bits + 1> by_width{};
  for (const unsigned number : numbers) ++by_width[std::bit_width(2 * number + 1) - 1];
  std::array<unsigned, 11> bits{};
  for (unsigned order = 0; order < bits.size(); ++order)
    for (unsigned width = 0; width < by_width.size(); ++width)
      bits[order] += by_width[width] * golomb_bits(((3U << width) - 1) / 4, order);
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
  std::vector<Label> palette;
  for (const Correction correction : corrections)
    if (counts[correction.label]++ == 0) palette.push_back(correction.label);
  std::ranges::sort(palette, std::greater(), [&](Label label) { return counts[label] << 16 | label; });
  return palette;
}

void set_word(Bytes& out, std::size_t at, std::size_t number) {
  out[at] = static_cast<std::uint8_t>(number);
  out[at + 1] = static_cast<std::uint8_t>(number >> 8);
}

// The corrections as gaps and ranks, which it writes a section at a time.
class SectionWriter {
 public:
  SectionWriter(std::span<const Correction> corrections, std::span<const Label> palette, std::size_t block_entries)
      : corrections_(corrections), block_entries_(block_entries), gaps_(corrections.size()), ranks_(gaps_.size()) {
    std::array<unsigned, label_count> rank_of_label;
    rank_of_label.fill(label_count);
    for (unsigned rank = 0; rank < palette.size(); ++rank) rank_of_label[palette[rank]] = rank;
    for (unsigned at = 0, next = 0; const Correction correction : corrections) {
      gaps_[at] = std::min<unsigned>(correction.offset - next, correction.offset & (block_entries - 1));
      const unsigned rank = rank_of_label[correction.label];
      ranks_[at++] = rank - (rank_of_label[correction.predicted] < rank ? 1 : 0);
      next = correction.offset + 1;
    }
    gap_order_ = best_order(gaps_);
    rank_order_ = best_order(ranks_);
  }

  std::size_t orders() const { return gap_order_ | rank_order_ << 4; }

  // Takes the sections in order.
  void put_section(Bytes& out, std::size_t first, std::size_t entries) {
    const std::size_t last = end_of_those_before(first + entries);
    if (last == done_) return;
    const std::size_t blocks = entries / block_entries_;
    const std::size_t ends_at = out.size();
    const std::size_t blocks_at = ends_at + 2 * (blocks - 1);
    out.resize(blocks_at + 6 * (last - done_) + 4 * blocks + 8);  // no code has more than 25 bits
    BitWriter bits(&out[blocks_at]);
    for (std::size_t block = 0; block < blocks; ++block) {
      if (block > 0) set_word(out, ends_at + 2 * (block - 1), bits.end() - &out[blocks_at]);
      put_block(bits, first + (block + 1) * block_entries_);
    }
    out.resize(bits.end() - out.data());
    put(out, PartCheck{});
  }

 private:
  std::size_t end_of_those_before(std::size_t offset) const {
    return std::ranges::lower_bound(corrections_, offset, {}, &Correction::offset) - corrections_.begin();
  }

  void put_block(BitWriter& out, std::size_t end) {
    // Copies, which the bytes that it writes cannot change.
    BitWriter bits = out;
    const unsigned gap_order = gap_order_;
    const unsigned rank_order = rank_order_;
    std::size_t at = done_;
    for (; at < corrections_.size() && corrections_[at].offset < end; ++at) {
      put_golomb(bits, gaps_[at], gap_order);
      put_golomb(bits, ranks_[at], rank_order);
    }
    if (std::exchange(done_, at) == at) return;
    put_golomb(bits, static_cast<unsigned>(end - corrections_[at - 1].offset - 1), gap_order);
    bits.pad_to_byte();
    out = bits;
  }

  std::span<const Correction> corrections_;
  std::size_t block_entries_;
  std::vector<unsigned> gaps_;
  std::vector<unsigned> ranks_;
  unsigned gap_order_ = 0;
  unsigned rank_order_ = 0;
  std::size_t done_ = 0;
};

}  // namespace

Bytes write_coded_chunk(const Tree& tree, std::span<const Correction> corrections, std::size_t entries) {
  const std::vector<Label> palette = palette_of(corrections);
  const std::size_t block_bits = block_bits_for(corrections.size(), entries);
  SectionWriter writer(corrections, palette, std::size_t{1} << block_bits);

  Bytes out;
  for (const std::size_t number : {tree.nodes.size(), tree.leaves.size(), writer.orders(), block_bits})
    out.push_back(static_cast<std::uint8_t>(number));
  put(out, static_cast<std::uint16_t>(palette.size()));
  for (const TreeNode& node : tree.nodes) put(out, node);
  for (const Label label : tree.leaves) put(out, label);
  for (const Label label : palette) put(out, label);
  const std::size_t section_entries = std::min(entries, most_blocks_in_a_section << block_bits);
  const std::size_t sections = corrections.empty() ? 0 : entries / section_entries;
  const std::size_t lengths_at = out.size();
  out.resize(lengths_at + 2 * sections + sizeof(PartCheck));
  for (std::size_t section = 0; section < sections; ++section) {
    const std::size_t start = out.size();
    writer.put_section(out, section * section_entries, section_entries);
    set_word(out, lengths_at + 2 * section, out.size() - start);
  }
  return out;
}

}  // namespace ducktb::results
