#include <array>

#include "fuzz_target.h"
#include "io/packed/block_coder.h"
#include "io/packed/record.h"

// A file's checksums keep damage from the decoder, but a forged one passes them. So the input goes straight to it:
// a byte for the material, two for the block, one for the model's rows, the model, and the block's bytes.
void ducktb::fuzz::test_one(const Variant& variant, std::string_view text) {
  constexpr std::size_t head_bytes = 4;
  constexpr std::size_t entries = 256;
  const ByteSpan input(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  if (input.size() < head_bytes) return;
  constexpr std::array names = {"KvK", "KRvK", "KPvK", "KBBvKN", "KQPvKXX", "KRRRvKQN"};
  const Layout layout(variant, Material::parse(variant, names[input[0] % names.size()]).canonical());
  const packed::Scenery scenery(variant, layout);
  const Index block = (input[1] * 256 + input[2]) * Index{65599} % (layout.size() / packed::block_entries(layout));
  const Index first = block * packed::block_entries(layout);

  const std::size_t model_bytes = sizeof(packed::Distances) + input[3] * (2 + packed::model_width);
  const ByteSpan rest = input.subspan(head_bytes);
  packed::Model model;
  const bool has_model = rest.size() >= model_bytes && model.load(rest.first(model_bytes));
  const ByteSpan bytes = has_model ? rest.subspan(model_bytes) : rest;

  const Values values = packed::decode_block(model, scenery, first, entries, bytes);
  for (std::size_t offset = 0; offset < entries; ++offset) {
    require(values.square[offset] < 64, "a square is on the board");
    require(std::max(values.score[offset], values.second[offset]) <= code::loss(Score::max_plies), "a code is a score");
  }

  if (bytes.size() < sizeof(std::uint64_t)) return;
  const std::uint64_t seal = ByteReader(bytes).get<std::uint64_t>() ^ checksum_of(bytes.subspan(sizeof seal));
  if (const auto part = packed::block_in_record(bytes, seal, 8, input[1] % 8))
    require(part->data() + part->size() <= bytes.data() + bytes.size(), "a block lies inside its record");
}
