#include "base/line_reader.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace ducktb {

struct LineReader::State {
  static constexpr std::size_t block_bytes = 1 << 16;

  [[noreturn]] void fail() const {
    throw InputError(fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
  }

  // Adds to `raw`. False at the end of the input.
  bool read_block() {
    if (descriptor < 0) {
      const std::string_view block = unread.substr(0, block_bytes);
      raw += block;
      unread.remove_prefix(block.size());
      return !block.empty();
    }
    if (before_reading) before_reading();
    const std::size_t kept = raw.size();
    raw.resize(kept + block_bytes);
    ssize_t got = 0;
    while ((got = ::read(descriptor, raw.data() + kept, block_bytes)) < 0)
      if (errno != EINTR) fail();
    raw.resize(kept + got);
    return got > 0;
  }

  // UTF-16 shows by its mark, or by the zero byte of a first character that is ASCII.
  void choose_decoder() {
    const bool little = raw.starts_with("\xFF\xFE") || raw[1] == '\0';
    if (!little && !raw.starts_with("\xFE\xFF") && raw[0] != '\0') return;
    iconv_t opened = ::iconv_open("UTF-8", little ? "UTF-16LE" : "UTF-16BE");
    if (reinterpret_cast<std::intptr_t>(opened) == -1) fail();
    decoder.reset(opened);
  }

  // A character that is cut short stays in `raw`, and a broken one becomes '?'.
  void decode() {
    text.resize(2 * raw.size());
    char* from = raw.data();
    char* to = text.data();
    std::size_t left = raw.size();
    std::size_t room = text.size();
    while (::iconv(decoder.get(), &from, &left, &to, &room) == static_cast<std::size_t>(-1) && errno == EILSEQ) {
      *to++ = '?';
      --room;
      from += 2;
      left -= 2;
    }
    text.resize(text.size() - room);
    raw.erase(0, raw.size() - left);
  }

  // False if nothing is left.
  bool fill() {
    while (rest.empty() && !exhausted) {
      exhausted = !read_block();
      if (!started && raw.size() < 2 && !exhausted) continue;
      if (!std::exchange(started, true) && raw.size() >= 2) choose_decoder();
      if (decoder) {
        decode();
      } else {
        text = std::exchange(raw, {});
      }
      rest = text;
    }
    return !rest.empty();
  }

  std::string name;
  std::size_t max_bytes = 0;
  std::function<void()> before_reading;
  int descriptor = -1;
  std::string_view unread;  // in its place, for bytes in memory
  std::unique_ptr<void, int (*)(iconv_t)> decoder{nullptr, ::iconv_close};
  std::string raw;
  std::string text;
  std::string_view rest;  // of `text`
  bool started = false;
  bool exhausted = false;
  bool after_return = false;
  std::uint64_t lines = 0;
};

LineReader::LineReader(std::unique_ptr<State> state) : state_(std::move(state)) {}

LineReader::LineReader(const std::filesystem::path& file, std::size_t max_bytes, std::function<void()> before_reading)
    : state_(std::make_unique<State>()) {
  state_->name = file == "-" ? "standard input" : file.string();
  state_->max_bytes = max_bytes;
  state_->before_reading = std::move(before_reading);
  state_->descriptor = file == "-" ? ::dup(STDIN_FILENO) : ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (state_->descriptor < 0) state_->fail();
}

LineReader LineReader::of_bytes(std::string_view bytes, std::size_t max_bytes) {
  auto state = std::make_unique<State>();
  state->name = "the text";
  state->max_bytes = max_bytes;
  state->unread = bytes;
  return LineReader(std::move(state));
}

LineReader::LineReader(LineReader&& other) noexcept = default;

LineReader::~LineReader() {
  if (state_ && state_->descriptor >= 0) ::close(state_->descriptor);
}

std::optional<LineReader::Line> LineReader::next() {
  State& state = *state_;
  if (std::exchange(state.after_return, false) && state.fill() && state.rest[0] == '\n') state.rest.remove_prefix(1);
  if (!state.fill()) return std::nullopt;
  Line line;
  for (bool ended = false; !ended && state.fill();) {
    const std::string_view part = state.rest.substr(0, state.rest.find_first_of("\r\n"));
    line.too_long |= line.text.size() + part.size() > state.max_bytes;
    line.text += part.substr(0, state.max_bytes - line.text.size());
    ended = part.size() < state.rest.size();
    state.after_return = ended && state.rest[part.size()] == '\r';
    state.rest.remove_prefix(part.size() + (ended ? 1 : 0));
  }
  line.number = ++state.lines;
  // Joined files have a mark on later lines too.
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (line.text.starts_with(byte_order_mark)) line.text.erase(0, byte_order_mark.size());
  return line;
}

}  // namespace ducktb
