#include "io/deflate/plane_tokens.h"

#include <bit>

#include "chess/types.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/deflate/plane_tokens.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "io/deflate/plane_matches-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ducktb::HWY_NAMESPACE {

// For each set of eight two-byte lanes, the numbers of their bytes in rising order.
alignas(16) constexpr auto byte_pairs_in_order = [] {
  std::array<std::array<std::uint16_t, 8>, 256> numbers{};
  for (unsigned lanes = 0; lanes < numbers.size(); ++lanes) {
    std::size_t size = 0;
    for (const int lane : SquaresOf(lanes)) numbers[lanes][size++] = static_cast<std::uint16_t>(0x0100 + 0x0202 * lane);
  }
  return numbers;
}();

using WordTokens = std::array<Token, 64>;

// Each byte as a token. A match still has the byte where its length belongs.
HWY_INLINE void widen(const std::uint8_t* bytes, std::uint64_t low, std::uint64_t high, WordTokens& tokens) {
  const hn::CappedTag<Token, 32> tag;
  const auto flag = [&](std::uint64_t set, Token value) HWY_ATTR {
    const auto bits = std::bit_cast<std::array<std::uint8_t, 8>>(set);
    return hn::IfThenElseZero(hn::LoadMaskBits(tag, bits.data()), hn::Set(tag, value));
  };
  for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
    const auto values = hn::PromoteTo(tag, hn::LoadU(hn::Rebind<std::uint8_t, decltype(tag)>(), bytes + at));
    hn::StoreU(hn::Or3(values, flag(low >> at, 0x100), flag(high >> at, 0x200)), tag, &tokens[at]);
  }
}

// Adds the tokens that start at the `chosen` bytes of a word, and their places. Returns the lists' new size.
HWY_INLINE std::size_t list_tokens(const WordTokens& all, std::uint64_t chosen, std::size_t first, Token* tokens,
                                   std::uint16_t* starts, std::size_t size) {
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<Token> tag;
  auto places = hn::Iota(tag, static_cast<Token>(first));
  for (std::size_t at = 0; at < 64; at += 8, places = hn::Add(places, hn::Set(tag, 8))) {
    const auto octet = static_cast<std::uint8_t>(chosen >> at);
    const auto order = hn::Load(tag, byte_pairs_in_order[octet].data());
    hn::StoreU(hn::TableLookupBytes(hn::LoadU(tag, &all[at]), order), tag, tokens + size);
    hn::StoreU(hn::TableLookupBytes(places, order), tag, starts + size);
    size += count(octet);
  }
#else
  for (const int at : SquaresOf(chosen)) {
    tokens[size] = all[at];
    starts[size++] = static_cast<std::uint16_t>(first + at);
  }
#endif
  return size;
}

HWY_FLATTEN inline std::size_t find_tokens(ByteSpan plane, Token* tokens, std::uint16_t* starts) {
  Matches matches(plane);
  choose(matches);
  std::size_t size = 0;
  for (std::size_t word = 0; word < plane.size() / 64; ++word) {
    const std::uint64_t chosen = matches.token_starts(word);
    if (chosen == 0) continue;
    alignas(64) WordTokens all;
    widen(&plane[word * 64], matches.low(word), matches.high(word), all);
    size = list_tokens(all, chosen, word * 64, tokens, starts, size);
  }
  starts[size] = static_cast<std::uint16_t>(plane.size());
#pragma omp simd
  for (std::size_t i = 0; i < size; ++i) {
    const auto match = static_cast<Token>((tokens[i] & 0xff00) | static_cast<Token>(starts[i + 1] - starts[i]));
    tokens[i] = tokens[i] > 0xff ? match : tokens[i];
  }
  return size;
}

// This is here for the shifts of BMI2.
inline void write_tokens(std::span<const Token> tokens, const Codeword* words, BitWriter& writer) {
  BitWriter out = writer;  // a copy, which the bytes written cannot alias, stays in registers
  constexpr std::size_t at_once = 4;
  for (; tokens.size() >= at_once; tokens = tokens.subspan(at_once)) {
    std::uint64_t bits = 0;
    unsigned length = 0;
    for (const Token token : tokens.first<at_once>()) {
      bits |= std::uint64_t{words[token].bits} << length % 64;
      length += words[token].length;
    }
    if (HWY_LIKELY(length <= BitWriter::most_bits))
      out.put(bits, length);
    else
      for (const Token token : tokens.first<at_once>()) out.put(words[token]);
  }
  for (const Token token : tokens) out.put(words[token]);
  writer = out;
}

}  // namespace ducktb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ducktb {

HWY_EXPORT(find_tokens);
HWY_EXPORT(write_tokens);

std::span<const Token> tokenize(ByteSpan plane) {
  constexpr std::size_t room = longest_plane + 8;
  thread_local std::vector<Token> tokens(room);
  thread_local std::vector<std::uint16_t> starts(room);
  return {tokens.data(), HWY_DYNAMIC_DISPATCH(find_tokens)(plane, tokens.data(), starts.data())};
}

void put_tokens(std::span<const Token> tokens, const std::array<Codeword, token_kinds>& words, BitWriter& writer) {
  HWY_DYNAMIC_DISPATCH(write_tokens)(tokens, words.data(), writer);
}

}  // namespace ducktb
#endif
