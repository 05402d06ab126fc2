#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "io/results/coded_chunk.h"

namespace ducktb::results {

// Walks through one block.
class CodedChunk::Corrections {
 public:
  Corrections(const CodedChunk& chunk, ByteSpan section, std::size_t block) : orders_(chunk.orders_) {
    if (section.empty()) return;
    const std::size_t last = chunk.section_blocks_ - 1;
    const Words ends{section.first(2 * last)};
    const ByteSpan blocks = section.first(section.size() - sizeof(PartCheck)).subspan(2 * last);
    const std::size_t place = block % most_blocks_in_a_section;
    const std::size_t start = place == 0 ? 0 : ends[place - 1];
    const std::size_t end = place == last ? blocks.size() : ends[place];
    if (start == end) return;
    offset_ = -1;
    if (start < end && end <= blocks.size()) bytes_ = blocks.subspan(start, end - start);
  }

  // Goes on to the first correction at or after `wanted`. False if the block ends too soon.
  bool seek(std::int64_t wanted) {
    while (offset_ < wanted) {
      if (bit_ >= 8 * bytes_.size()) return false;
      std::uint64_t bits = 0;
      std::memcpy(&bits, bytes_.data() + bit_ / 8, sizeof bits);
      bits >>= bit_ % 8;
      offset_ += 1 + take_golomb(bits, orders_ & 15);
      rank_ = take_golomb(bits, orders_ >> 4);
    }
    return true;
  }
  // Beyond the block once there is none left.
  std::int64_t offset() const { return offset_; }
  std::size_t rank() const { return rank_; }

 private:
  unsigned take_golomb(std::uint64_t& bits, unsigned order) {
    const auto zeros = static_cast<unsigned>(std::countr_zero(bits | 1U << 13));
    const unsigned width = zeros + order;
    bits >>= zeros + 1;
    const auto shifted = static_cast<unsigned>(bits & ((1U << width) - 1)) | 1U << width;
    bits >>= width;
    bit_ += zeros + 1 + width;
    return shifted - (1U << order);
  }

  unsigned orders_;
  ByteSpan bytes_;
  std::size_t bit_ = 0;
  std::int64_t offset_ = 1 << most_block_bits;
  unsigned rank_ = 0;
};

CodedChunk::CodedChunk(const Coding& coding, Index number, ByteSpan bytes) : coding_(coding), number_(number) {
  constexpr std::size_t counts = 6;
  if (bytes.size() < counts) return;
  node_count_ = bytes[0];
  orders_ = bytes[2];
  block_bits_ = bytes[3];
  if (block_bits_ < least_block_bits || block_bits_ > std::min<unsigned>(most_block_bits, coding.layout.chunk_bits()))
    return;
  const std::size_t palette_size = Words{bytes.subspan(4)}[0];
  const std::size_t blocks = coding.layout.chunk_entries() >> block_bits_;
  section_blocks_ = std::min(blocks, most_blocks_in_a_section);
  const std::size_t sections = palette_size == 0 ? 0 : std::max<std::size_t>(1, blocks / most_blocks_in_a_section);
  const std::size_t node_bytes = sizeof(TreeNode) * node_count_;
  const std::size_t head_bytes = counts + node_bytes + 2 * (bytes[1] + palette_size + sections) + sizeof(PartCheck);
  if (head_bytes > bytes.size()) return;
  head_ = bytes.first(head_bytes);
  nodes_ = head_.subspan(counts, node_bytes);
  leaves_ = {{nodes_.end(), sizeof(Label) * bytes[1]}};
  palette_ = {{leaves_.bytes.end(), sizeof(Label) * palette_size}};
  lengths_ = {{palette_.bytes.end(), 2 * sections}};
  sections_ = bytes.subspan(head_bytes);
}

std::optional<ByteSpan> CodedChunk::section(std::size_t number) const {
  if (number >= lengths_.size() || lengths_[number] == 0) return ByteSpan();
  std::size_t start = 0;
  for (std::size_t earlier = 0; earlier < number; ++earlier) start += lengths_[earlier];
  const std::size_t length = lengths_[number];
  if (length < 2 * (section_blocks_ - 1) + sizeof(PartCheck) || start + length > sections_.size()) return std::nullopt;
  return sections_.subspan(start, length);
}

PartCheck CodedChunk::check_of(ByteSpan part, std::size_t part_number) const {
  return static_cast<PartCheck>(checksum_of(part.first(part.size() - sizeof(PartCheck))) ^
                                (32 * number_ + part_number));
}

bool CodedChunk::passes(ByteSpan part, std::size_t part_number) const {
  if (part.empty()) return part_number != 0;
  return ByteReader(part.last(sizeof(PartCheck))).get<PartCheck>() == check_of(part, part_number);
}

bool CodedChunk::is_intact() const {
  std::size_t length = 0;
  for (std::size_t number = 0; number < lengths_.size(); ++number) {
    const std::optional<ByteSpan> part = section(number);
    if (!part || !passes(*part, 1 + number)) return false;
    length += part->size();
  }
  return passes(head_, 0) && length == sections_.size();
}

void seal_chunk(const Coding& coding, Index number, std::span<std::uint8_t> bytes) {
  const CodedChunk chunk(coding, number, bytes);
  for (std::size_t part_number = 0; part_number <= chunk.lengths_.size(); ++part_number) {
    const ByteSpan part = part_number == 0 ? chunk.head_ : chunk.section(part_number - 1).value_or(ByteSpan());
    if (part.empty()) continue;
    const PartCheck check = chunk.check_of(part, part_number);
    std::memcpy(&bytes[part.last(sizeof check).data() - bytes.data()], &check, sizeof check);
  }
}

// The predicted label is known to be wrong, so ranks pass over it.
std::optional<Label> CodedChunk::corrected(Label predicted, std::size_t rank) const {
  for (std::size_t at = 0; at < palette_.size(); ++at)
    if (palette_[at] != predicted && rank-- == 0)
      return is_label_of(palette_[at], coding_.duck) ? std::optional(palette_[at]) : std::nullopt;
  return std::nullopt;
}

std::optional<Label> CodedChunk::prediction(const Squares& squares, Bitboard occupied) const {
  unsigned at = 0;
  while (at < node_count_) {
    const std::uint8_t question = node(at).question;
    if (question >= coding_.questions.size()) return std::nullopt;
    const unsigned next = node(at).next[coding_.questions[question].ask(squares, occupied) ? 1 : 0];
    if (next <= std::exchange(at, next)) return std::nullopt;
  }
  if (at - node_count_ >= leaves_.size()) return std::nullopt;
  return leaves_[at - node_count_];
}

std::optional<Entry> CodedChunk::entry(Index index, const Position& men) const {
  if (head_.empty()) return std::nullopt;
  const Index offset = index & (coding_.layout.chunk_entries() - 1);
  const std::size_t block = offset >> block_bits_;
  const std::optional<ByteSpan> part = section(block / most_blocks_in_a_section);
  if (!part) return std::nullopt;
  // It arrives while the head is read.
  prefetch_bytes(*part);
  if (!passes(head_, 0)) return std::nullopt;
  const Squares squares = squares_of(men);
  const std::optional<Label> predicted = prediction(squares, men.occupied());
  if (!predicted || !passes(*part, 1 + block / most_blocks_in_a_section)) return std::nullopt;

  const auto within = static_cast<std::int64_t>(offset & ((Index{1} << block_bits_) - 1));
  Corrections corrections(*this, *part, block);
  if (!corrections.seek(within)) return std::nullopt;
  const std::optional<Label> label =
      corrections.offset() == within ? corrected(*predicted, corrections.rank()) : predicted;
  if (!label || !is_label_of(*label, coding_.duck)) return std::nullopt;
  return entry_of_label(*label, squares, men.size);
}

std::optional<Tree> CodedChunk::tree() const {
  Tree tree;
  for (std::size_t at = 0; at < leaves_.size(); ++at)
    if (!is_label_of(tree.leaves.emplace_back(leaves_[at]), coding_.duck)) return std::nullopt;
  for (unsigned at = 0; at < node_count_; ++at) {
    const auto [question, next] = tree.nodes.emplace_back(node(at));
    const auto [least, most] = std::minmax(next[0], next[1]);
    if (question >= coding_.questions.size() || least <= at || most >= node_count_ + leaves_.size())
      return std::nullopt;
  }
  return tree.leaves.empty() ? std::nullopt : std::optional(std::move(tree));
}

bool CodedChunk::correct(std::span<Label> labels) const {
  const std::size_t block_entries = std::size_t{1} << block_bits_;
  for (std::size_t first = 0; first < labels.size(); first += block_entries) {
    const std::span block = labels.subspan(first, block_entries);
    const std::size_t number = first / block_entries;
    Corrections corrections(*this, section(number / most_blocks_in_a_section).value_or(ByteSpan()), number);
    for (std::int64_t next = 0;; next = corrections.offset() + 1) {
      if (!corrections.seek(next)) return false;
      if (corrections.offset() >= std::ssize(block)) break;
      const std::optional<Label> label = corrected(block[corrections.offset()], corrections.rank());
      if (!label) return false;
      block[corrections.offset()] = *label;
    }
  }
  return true;
}

std::optional<Chunk> CodedChunk::chunk() const {
  const std::optional<Tree> predictor = is_intact() ? tree() : std::nullopt;
  if (!predictor) return std::nullopt;
  const int men = coding_.layout.material().men();
  const std::vector<Row> rows = rows_of(coding_.layout, number_);
  Values values;
  values.score = predictor->predict(coding_.questions, men, rows);
  if (!correct(values.score)) return std::nullopt;
  values.second = values.score;
  values.square.resize(values.score.size());

  // Most labels are their scores' codes already, so it looks for the others four at a time.
  for (std::size_t first = 0; first < values.score.size(); first += 4) {
    std::uint64_t four = 0;
    std::memcpy(&four, &values.score[first], sizeof four);
    for (four &= 0xfffcfffcfffcfffc; four != 0; four &= ~(std::uint64_t{0xffff} << (lowest(four) & 48))) {
      const std::size_t offset = first + lowest(four) / 16;
      Squares squares = rows[offset / 64].squares;
      squares[men - 1] = offset % 64;
      // The bare kings' entries are a list of pairs, which a row does not describe.
      if (men == 2)
        squares = squares_of(coding_.layout.position_at(number_ * values.score.size() + offset).value_or(Position()));
      values.set(offset, entry_of_label(values.score[offset], squares, men));
    }
  }
  return Chunk({values.score.size(), 1, coding_.duck}, values);
}

}  // namespace ducktb::results
