#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ducktb {

// Reads a text by lines, in constant memory. It takes LF, CRLF or CR, drops byte-order marks, and turns UTF-16 into
// UTF-8. Other bytes pass as they are.
class LineReader {
 public:
  struct Line {
    std::string text;  // cut at the limit
    bool too_long = false;
    std::uint64_t number = 0;
  };

  // "-" is standard input. Throws InputError if the file cannot be opened.
  // `before_reading` can flush the answers so far, so that another program may converse with this one.
  LineReader(const std::filesystem::path& file, std::size_t max_bytes, std::function<void()> before_reading = {});
  // The bytes must outlive the reader.
  static LineReader of_bytes(std::string_view bytes, std::size_t max_bytes);
  LineReader(LineReader&& other) noexcept;
  ~LineReader();

  // Empty at the end of the input. Throws InputError if it cannot be read.
  std::optional<Line> next();

 private:
  struct State;
  explicit LineReader(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace ducktb
