#include "io/deflate/plane_deflate.h"

#include <libdeflate.h>

#include <bit>

#include "io/deflate/plane_tokens.h"

// The numbers in this file are those of RFC 1950 and RFC 1951.

namespace ducktb {
namespace {

constexpr unsigned end_of_block = 256;
constexpr unsigned shortest_match = 3;
constexpr unsigned longest_word = 13;  // so that a whole match fits 32 bits
constexpr std::array<int, 19> length_code_order{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

struct Symbol {
  unsigned number;
  Codeword extra;
};

// Lengths and distances are both coded by their leading bits, 3 and 2 of them, with the rest sent as they are.
Symbol by_leading_bits(unsigned value, unsigned leading, unsigned first_symbol) {
  const unsigned width = std::bit_width(value);
  const unsigned rest = width > leading ? width - leading : 0;
  return {first_symbol + (rest << (leading - 1)) + (value >> rest), {value & ((1U << rest) - 1), rest}};
}

Symbol symbol_of(unsigned token) {
  return token < 256 ? Symbol{token, {}} : by_leading_bits(token % 256 - shortest_match, 3, end_of_block + 1);
}

Symbol distance_of(unsigned token) { return by_leading_bits(match_distances[token / 256] - 1, 2, 0); }

std::vector<Symbol> code_length_symbols(const std::vector<Codeword>& words) {
  std::vector<Symbol> symbols;
  symbols.reserve(words.size());
  for (std::size_t at = 0; at < words.size();) {
    unsigned zeros = 0;
    while (at + zeros < words.size() && words[at + zeros].length == 0 && zeros < 138) ++zeros;
    symbols.push_back(zeros >= 11  ? Symbol{18, {zeros - 11, 7}}
                      : zeros >= 3 ? Symbol{17, {zeros - 3, 3}}
                                   : Symbol{words[at].length, {}});
    at += zeros >= 3 ? zeros : 1;
  }
  return symbols;
}

void write_block_header(std::vector<Codeword> words, const std::vector<Codeword>& distances, bool last,
                        BitWriter& out) {
  out.put({last ? 5U : 4U, 3});
  out.put({static_cast<std::uint32_t>(words.size() - 257), 5});
  out.put({static_cast<std::uint32_t>(distances.size() - 1), 5});
  out.put({length_code_order.size() - 4, 4});
  words.insert(words.end(), distances.begin(), distances.end());
  const std::vector<Symbol> symbols = code_length_symbols(words);
  std::array<std::uint32_t, length_code_order.size()> counts{};
  for (const Symbol& symbol : symbols) ++counts[symbol.number];
  const std::vector<Codeword> code = huffman_code(counts, 7);
  for (const int symbol : length_code_order) out.put({code[symbol].length, 3});
  for (const Symbol& symbol : symbols) out.put(code[symbol.number].followed_by(symbol.extra));
}

using TokenCounts = std::array<std::uint32_t, token_kinds>;

// Neighbours are often equal, and counting them in one place would make each wait for the last.
TokenCounts count_tokens(std::span<const Token> tokens) {
  TokenCounts even{};
  TokenCounts odd{};
  for (; tokens.size() >= 4; tokens = tokens.subspan(4)) {
    ++even[tokens[0]];
    ++odd[tokens[1]];
    ++even[tokens[2]];
    ++odd[tokens[3]];
  }
  for (const Token token : tokens) ++even[token];
  for (std::size_t token = 0; token < token_kinds; ++token) even[token] += odd[token];
  return even;
}

void write_block(std::span<const Token> tokens, bool last, BitWriter& writer) {
  const TokenCounts uses = count_tokens(tokens);
  std::vector<unsigned> used;
  used.reserve(token_kinds);
  std::array<std::uint32_t, 286> symbol_counts{};
  std::array<std::uint32_t, 24> distance_counts{};
  symbol_counts[end_of_block] = 1;
  for (unsigned token = 0; token < token_kinds; ++token) {
    if (uses[token] == 0) continue;
    used.push_back(token);
    symbol_counts[symbol_of(token).number] += uses[token];
    if (token >= 256) distance_counts[distance_of(token).number] += uses[token];
  }
  const std::vector<Codeword> symbols = huffman_code(symbol_counts, longest_word);
  const std::vector<Codeword> distances = huffman_code(distance_counts, longest_word);
  write_block_header(symbols, distances, last, writer);

  std::array<Codeword, token_kinds> words;
  for (const unsigned token : used) {
    words[token] = symbols[symbol_of(token).number].followed_by(symbol_of(token).extra);
    if (token >= 256)
      words[token] =
          words[token].followed_by(distances[distance_of(token).number]).followed_by(distance_of(token).extra);
  }
  put_tokens(tokens, words, writer);
  writer.put(symbols[end_of_block]);
}

}  // namespace

Bytes deflate_planes(ByteSpan bytes, std::size_t plane_size) {
  thread_local Bytes buffer;
  const std::size_t room = 2 * bytes.size() + 1024 * (bytes.size() / plane_size);
  if (buffer.size() < room) buffer.resize(room);
  BitWriter out(buffer.data());
  out.put({0x0178, 16});
  for (std::size_t at = 0; at < bytes.size(); at += plane_size)
    write_block(tokenize(bytes.subspan(at, plane_size)), at + plane_size == bytes.size(), out);
  out.pad_to_byte();
  out.put({__builtin_bswap32(libdeflate_adler32(1, bytes.data(), bytes.size())), 32});
  return {buffer.data(), out.end()};
}

}  // namespace ducktb
