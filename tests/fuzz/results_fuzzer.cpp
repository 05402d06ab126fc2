#include "fuzz_target.h"
#include "io/results/coded_chunk.h"

// The first byte picks a table and a chunk. The rest is that chunk, with checks that are forged to fit.
void ducktb::fuzz::test_one(const Variant& variant, std::string_view text) {
  static const std::array layouts = {Layout(variant, {"K", "K"}), Layout(variant, {"KP", "KP"}),
                                     Layout(variant, {"KX", "K"}), Layout(variant, {"KRP", "KR"})};
  if (text.empty()) return;
  const auto pick = static_cast<std::uint8_t>(text[0]);
  const Layout& layout = layouts[pick % layouts.size()];
  const Index number = pick / layouts.size() % layout.chunks();
  const results::Coding coding{layout, variant.has_duck(), results::questions_for(variant, layout)};
  Bytes bytes(text.size() - 1 + 8);
  text.copy(reinterpret_cast<char*>(bytes.data()), text.size() - 1, 1);
  results::seal_chunk(coding, number, std::span(bytes).first(text.size() - 1));
  const results::CodedChunk coded(coding, number, ByteSpan(bytes).first(text.size() - 1));

  const std::optional<Chunk> whole = coded.chunk();
  for (Index offset = text.size() % 64; offset < layout.chunk_entries(); offset += layout.chunk_entries() / 16 + 1) {
    const Index index = number * layout.chunk_entries() + offset;
    if (!layout.position_at(index)) continue;
    const std::optional<Entry> entry = coded.entry(index);
    require(!whole || entry == (*whole)[offset], "an entry is the same alone as in its chunk");
    require(!entry || (entry->score <= entry->second && entry->square <= no_square), "an entry is well formed");
  }
}
