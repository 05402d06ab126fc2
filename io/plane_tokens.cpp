#include "io/plane_tokens.h"

#include "chess/types.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace ducktb {
namespace {

// One bit for each byte of a plane, with a clear word at either end.
using ByteSet = std::array<std::uint64_t, longest_plane / 64 + 2>;

// Of 64 bytes, those that equal the byte `distance` before them.
std::uint64_t equal_bytes(const std::uint8_t* bytes, std::size_t distance) {
  std::uint64_t equal = 0;
#ifdef __SSE2__
  for (int at = 0; at < 64; at += 16) {
    const __m128i here = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    const __m128i before = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at - distance));
    equal |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(here, before))) << at;
  }
#else
  const std::uint8_t* const before = bytes - distance;
  for (int at = 0; at < 64; ++at) equal |= static_cast<std::uint64_t>(bytes[at] == before[at]) << at;
#endif
  return equal;
}

// Finds the matches of a whole plane with shifts and masks, where a parser would go byte by byte.
class Matches {
 public:
  explicit Matches(ByteSpan plane) : words_(plane.size() / 64) {
    for (std::size_t kind = 1; kind < match_distances.size(); ++kind) {
      const std::size_t distance = match_distances[kind];
      // Every 256th byte stays a literal, which keeps each length within a byte.
      for (std::size_t word = (distance + 63) / 64; word < words_; ++word)
        equal_[kind][word + 1] = equal_bytes(&plane[word * 64], distance) & ~static_cast<std::uint64_t>(word % 4 == 0);
    }
    for (int at = 1; at < 64; ++at) equal_[1][1] |= static_cast<std::uint64_t>(plane[at] == plane[at - 1]) << at;
  }

  // Takes the runs of at least `least` bytes that match at this distance and are not taken yet.
  void take(unsigned kind, int least) {
    ByteSet runs{};
    for (std::size_t word = 1; word <= words_; ++word) runs[word] = equal_[kind][word] & ~(low_[word] | high_[word]);
    for (int shift = 1; shift < least; shift *= 2)
      for (std::size_t word = 1; word <= words_; ++word)
        runs[word] &= runs[word] >> shift | runs[word + 1] << (64 - shift);
    for (int shift = 1; shift < least; shift *= 2) {
      const ByteSet seeds = runs;
      for (std::size_t word = 1; word <= words_; ++word)
        runs[word] |= seeds[word] << shift | seeds[word - 1] >> (64 - shift);
    }
    for (std::size_t word = 1; word <= words_; ++word) {
      low_[word] |= (kind & 1) != 0 ? runs[word] : 0;
      high_[word] |= (kind & 2) != 0 ? runs[word] : 0;
    }
  }

  // The two bits of each byte's index into match_distances.
  std::uint64_t low(std::size_t word) const { return low_[word + 1]; }
  std::uint64_t high(std::size_t word) const { return high_[word + 1]; }

  std::uint64_t token_starts(std::size_t word) const {
    const auto changes = [word](const ByteSet& set) { return set[word + 1] ^ (set[word + 1] << 1 | set[word] >> 63); };
    return ~(low(word) | high(word)) | changes(low_) | changes(high_);
  }

 private:
  std::size_t words_;
  std::array<ByteSet, match_distances.size()> equal_{};
  ByteSet low_{};
  ByteSet high_{};
};

struct MatchPass {
  unsigned kind;
  int least;  // a power of two
};

// Long matches first, so that short ones do not cut them up. Chosen by the sizes of the four- and five-man tables.
constexpr std::array<MatchPass, 7> match_passes{{{1, 64}, {3, 32}, {2, 32}, {1, 16}, {3, 8}, {2, 8}, {1, 4}}};

}  // namespace

std::span<const Token> tokenize(ByteSpan plane) {
  Matches matches(plane);
  for (const MatchPass pass : match_passes) matches.take(pass.kind, pass.least);

  thread_local std::vector<Token> token_buffer(longest_plane);
  thread_local std::vector<std::uint16_t> start_buffer(longest_plane + 1);
  Token* const tokens = token_buffer.data();
  std::uint16_t* const starts = start_buffer.data();
  std::size_t size = 0;
  for (std::size_t word = 0; word < plane.size() / 64; ++word) {
    const std::uint64_t low = matches.low(word);
    const std::uint64_t high = matches.high(word);
    const std::uint8_t* const bytes = &plane[word * 64];
    for (const int at : SquaresOf(matches.token_starts(word))) {
      tokens[size] = static_cast<Token>((high >> at & 1) << 9 | (low >> at & 1) << 8 | bytes[at]);
      starts[size++] = static_cast<std::uint16_t>(word * 64 + at);
    }
  }
  starts[size] = static_cast<std::uint16_t>(plane.size());
#pragma omp simd
  for (std::size_t i = 0; i < size; ++i) {
    const auto match = static_cast<Token>((tokens[i] & 0xff00) | static_cast<Token>(starts[i + 1] - starts[i]));
    tokens[i] = tokens[i] > 0xff ? match : tokens[i];
  }
  return {tokens, size};
}

}  // namespace ducktb
