#include "base/line_reader.h"

#include <vector>

#include "chess_support.h"

namespace ducktb::testing {
namespace {

std::vector<std::string> lines_in_bytes(std::string_view bytes) {
  std::vector<std::string> lines;
  LineReader reader = LineReader::of_bytes(bytes, 1 << 20);
  while (const std::optional<LineReader::Line> line = reader.next()) lines.push_back(line->text);
  return lines;
}

std::string little_endian(std::u16string_view text) {
  std::string bytes;
  for (const char16_t unit : text) bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  return bytes;
}

TEST(LineReading, DecodesUtf16AndLeavesOtherBytesAlone) {
  EXPECT_THAT(lines_in_bytes(little_endian(u"\uFEFF\u0398\r\n\U0001F986")), ElementsAre("\u0398", "\U0001F986"));
  EXPECT_THAT(lines_in_bytes(little_endian(std::u16string{u'a', 0xd800, u'b'})), ElementsAre("a?b"));
  EXPECT_THAT(lines_in_bytes("Andr\xE9\r\rb\n"), ElementsAre("Andr\xE9", "", "b"));
  EXPECT_THAT(lines_in_bytes("x"), ElementsAre("x"));
  EXPECT_THAT(lines_in_bytes(""), ElementsAre());
}

TEST(LineReading, ACharacterOrALineEndMaySpanTwoBlocks) {
  const std::string most((1 << 15) - 1, 'a');
  const std::u16string wide(most.begin(), most.end());
  EXPECT_EQ(lines_in_bytes(little_endian(wide + u"\U0001F986")), std::vector{most + "\U0001F986"});
  EXPECT_EQ(lines_in_bytes(little_endian(wide + u"\r\nb")), (std::vector<std::string>{most, "b"}));
}

TEST(LineReading, NamesAFileThatItCannotRead) {
  EXPECT_THAT(refusal([] { LineReader("no such file", 10); }), HasSubstr("cannot read no such file"));
  EXPECT_THAT(refusal([] { LineReader(".", 10).next(); }), HasSubstr("directory"));
}

}  // namespace
}  // namespace ducktb::testing
