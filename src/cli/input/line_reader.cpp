#include "cli/input/line_reader.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string_view>
#include <system_error>

#include "base/error.h"
#include "cli/output/streams.h"

namespace ducktb {

// False if the input ends before that many bytes are at hand.
bool LineReader::fill(std::size_t bytes) {
  while (end_ - begin_ < bytes && !exhausted_) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
    flush_output();
    const ssize_t got = ::read(STDIN_FILENO, buffer_.data() + end_, buffer_.size() - end_);
    if (got < 0 && errno != EINTR) throw Error("cannot read standard input: " + std::generic_category().message(errno));
    if (got > 0) end_ += got;
    exhausted_ = got == 0;
  }
  return end_ - begin_ >= bytes;
}

// Without a mark, UTF-16 shows by the zero byte in its first, ASCII, character.
LineReader::Encoding LineReader::detect_encoding() {
  if (!fill(2)) return Encoding::utf8;
  const unsigned first = buffer_[begin_];
  const unsigned second = buffer_[begin_ + 1];
  if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0)) return Encoding::utf16_little;
  if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0)) return Encoding::utf16_big;
  return Encoding::utf8;
}

std::optional<unsigned> LineReader::next_unit() {
  if (encoding_ == Encoding::unknown) encoding_ = detect_encoding();
  if (!fill(encoding_ == Encoding::utf8 ? 1 : 2)) return std::nullopt;
  const unsigned first = buffer_[begin_++];
  if (encoding_ == Encoding::utf8) return first;
  const unsigned second = buffer_[begin_++];
  return encoding_ == Encoding::utf16_little ? second << 8 | first : first << 8 | second;
}

// Surrogate pairs are not joined: no character beyond 16 bits means anything here.
void LineReader::append(std::string& text, unsigned unit) const {
  if (encoding_ == Encoding::utf8 || unit < 0x80) {
    text += static_cast<char>(unit);
    return;
  }
  if (unit < 0x800) {
    text += static_cast<char>(0xc0 | unit >> 6);
  } else {
    text += static_cast<char>(0xe0 | unit >> 12);
    text += static_cast<char>(0x80 | (unit >> 6 & 0x3f));
  }
  text += static_cast<char>(0x80 | (unit & 0x3f));
}

std::optional<LineReader::Line> LineReader::next() {
  Line line;
  std::optional<unsigned> unit = next_unit();
  if (after_return_ && unit == '\n') unit = next_unit();
  if (!unit) return std::nullopt;
  for (; unit && unit != '\n' && unit != '\r'; unit = next_unit()) {
    line.too_long |= line.text.size() >= max_bytes_;
    if (!line.too_long) append(line.text, *unit);
  }
  after_return_ = unit == '\r';
  line.number = ++lines_;
  // Joined files have a mark on later lines too.
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (line.text.starts_with(byte_order_mark)) line.text.erase(0, byte_order_mark.size());
  return line;
}

}  // namespace ducktb
