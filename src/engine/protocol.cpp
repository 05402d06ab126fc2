#include "engine/protocol.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace ducktb {

std::size_t parse_multi_pv(std::string_view text) {
  const int lines = parse_count(text, max_multi_pv).value_or(0);
  if (lines == 0) throw InputError(fmt::format("MultiPV is a number from 1 to {}", max_multi_pv));
  return lines;
}

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trimmed(text.substr(word.size()));
  return word;
}

}  // namespace ducktb
