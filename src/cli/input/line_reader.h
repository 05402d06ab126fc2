#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace ducktb {

// Reads standard input by lines, in constant memory. It takes UTF-8 or UTF-16, with or without a byte-order
// mark, and LF, CRLF or CR. Standard output is flushed before each wait, so another program can converse with it.
class LineReader {
 public:
  struct Line {
    std::string text;  // UTF-8, cut at the limit
    bool too_long = false;
    std::uint64_t number = 0;
  };

  explicit LineReader(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // Empty at the end of the input. Throws Error if it cannot be read.
  std::optional<Line> next();

 private:
  enum class Encoding : std::uint8_t { unknown, utf8, utf16_little, utf16_big };

  bool fill(std::size_t bytes);
  Encoding detect_encoding();
  std::optional<unsigned> next_unit();
  void append(std::string& text, unsigned unit) const;

  std::size_t max_bytes_;
  std::array<unsigned char, 1 << 16> buffer_{};
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool exhausted_ = false;
  Encoding encoding_ = Encoding::unknown;
  bool after_return_ = false;
  std::uint64_t lines_ = 0;
};

}  // namespace ducktb
