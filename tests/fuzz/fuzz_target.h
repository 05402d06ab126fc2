#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "base/error.h"
#include "chess/variant.h"

namespace ducktb::fuzz {

// Each fuzzer defines it. It is called under both rule sets.
void test_one(const Variant& variant, std::string_view text);

inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", claim);
  std::abort();
}

// Bad input may throw InputError alone, and its message is one line of printable text.
template <class Parse>
bool accepts(Parse parse) {
  try {
    parse();
    return true;
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    require(!message.empty() && message.size() < 1000, "a message is short");
    for (const unsigned char letter : message) require(letter >= ' ', "a message has no control characters");
    return false;
  }
}

inline Variant with_custom_piece(Rules rules) {
  Variant variant;
  variant.rules = rules;
  variant.pieces.define("X=FAmW");
  return variant;
}

}  // namespace ducktb::fuzz

// NOLINTNEXTLINE: libFuzzer names it, and each fuzzer is one source file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ducktb;
  static const std::array variants = {fuzz::with_custom_piece(Rules::duck), fuzz::with_custom_piece(Rules::orthodox)};
  for (const Variant& variant : variants) fuzz::test_one(variant, {reinterpret_cast<const char*>(data), size});
  return 0;
}
