// Finds the matches of a whole plane with shifts and masks, where a parser would go byte by byte. Highway compiles this
// once for each instruction set.
#if defined(DUCKTB_IO_PLANE_MATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DUCKTB_IO_PLANE_MATCHES_INL
#undef DUCKTB_IO_PLANE_MATCHES_INL
#else
#define DUCKTB_IO_PLANE_MATCHES_INL
#endif

#include <hwy/highway.h>

#include "io/deflate/plane_tokens.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Of 64 bytes, those that equal the byte `distance` before them.
HWY_INLINE std::uint64_t equal_bytes(const std::uint8_t* bytes, std::size_t distance) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  std::uint64_t equal = 0;
  for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, bytes + at), hn::LoadU(tag, bytes + at - distance)), bits.data());
    equal |= std::bit_cast<std::uint64_t>(bits) << at;
  }
  return equal;
}

class Matches {
 public:
  explicit Matches(ByteSpan plane) : words_(plane.size() / 64) {
    for (std::size_t kind = 1; kind < match_distances.size(); ++kind) {
      const std::size_t distance = match_distances[kind];
      // Every 256th byte stays a literal, which keeps each length within a byte.
      for (std::size_t word = (distance + 63) / 64; word < words_; ++word)
        equal_[kind][margin + word] =
            equal_bytes(&plane[word * 64], distance) & ~static_cast<std::uint64_t>(word % 4 == 0);
    }
    for (int at = 1; at < 64; ++at) equal_[1][margin] |= static_cast<std::uint64_t>(plane[at] == plane[at - 1]) << at;
  }

  // Takes the runs of at least `least` bytes that match at this distance and are not taken yet.
  template <unsigned kind, int least>
  HWY_INLINE void take() {
    static_assert(std::has_single_bit(unsigned{least}) && least <= 64);
    const auto free = [&](std::size_t at) HWY_ATTR {
      return hn::AndNot(hn::Or(load(low_, at), load(high_, at)), load(equal_[kind], at));
    };
    for_words([&](std::size_t at)
                  HWY_ATTR { hn::StoreU(run_starts<least>(free(at), free(at + 1)), Words(), &starts_[at]); });
    for_words([&](std::size_t at) HWY_ATTR {
      const auto runs = runs_from<least>(load(starts_, at), load(starts_, at - 1));
      if ((kind & 1) != 0) hn::StoreU(hn::Or(load(low_, at), runs), Words(), &low_[at]);
      if ((kind & 2) != 0) hn::StoreU(hn::Or(load(high_, at), runs), Words(), &high_[at]);
    });
  }

  // The two bits of each byte's index into match_distances.
  std::uint64_t low(std::size_t word) const { return low_[margin + word]; }
  std::uint64_t high(std::size_t word) const { return high_[margin + word]; }

  std::uint64_t token_starts(std::size_t word) const {
    const auto changes = [at = margin + word](const ByteSet& set) {
      return set[at] ^ (set[at] << 1 | set[at - 1] >> 63);
    };
    return ~(low(word) | high(word)) | changes(low_) | changes(high_);
  }

 private:
  // One bit for each byte of a plane, with a vector of clear words at either end.
  static constexpr std::size_t margin = 8;
  struct alignas(64) ByteSet : std::array<std::uint64_t, longest_plane / 64 + 2 * margin> {};
  using Words = hn::CappedTag<std::uint64_t, margin>;

  static HWY_INLINE hn::Vec<Words> load(const ByteSet& set, std::size_t at) { return hn::LoadU(Words(), &set[at]); }

  template <class Visit>
  HWY_INLINE void for_words(Visit&& visit) const {
    for (std::size_t at = margin, end = margin + words_; at < end; at += hn::Lanes(Words())) visit(at);
  }

  // Only the low bits of `next` matter, so it needs nothing of the word after it.
  template <int length, int reach = 1>
  static HWY_INLINE hn::Vec<Words> run_starts(hn::Vec<Words> here, hn::Vec<Words> next) {
    if constexpr (reach == length)
      return here;
    else
      return run_starts<length, 2 * reach>(
          hn::And(here, hn::Or(hn::ShiftRight<reach>(here), hn::ShiftLeft<64 - reach>(next))),
          hn::And(next, hn::ShiftRight<reach>(next)));
  }

  template <int length, int reach = 1>
  static HWY_INLINE hn::Vec<Words> runs_from(hn::Vec<Words> here, hn::Vec<Words> last) {
    if constexpr (reach == length)
      return here;
    else
      return runs_from<length, 2 * reach>(hn::Or3(here, hn::ShiftLeft<reach>(here), hn::ShiftRight<64 - reach>(last)),
                                          hn::Or(last, hn::ShiftLeft<reach>(last)));
  }

  std::size_t words_;
  std::array<ByteSet, match_distances.size()> equal_{};
  ByteSet low_{};
  ByteSet high_{};
  ByteSet starts_{};
};

// Long matches first, so that short ones do not cut them up. Chosen by the sizes of the four- and five-man tables.
HWY_INLINE void choose(Matches& matches) {
  matches.take<1, 64>();
  matches.take<3, 32>();
  matches.take<2, 32>();
  matches.take<1, 16>();
  matches.take<3, 8>();
  matches.take<2, 8>();
  matches.take<1, 4>();
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
