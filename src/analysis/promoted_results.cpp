#include "analysis/promoted_results.h"

#include <array>
#include <vector>

namespace ducktb {
namespace {

// A byte below 64 is a place among these. Any other is 64 times one of the three changes, plus the Duck's square.
constexpr std::array<Score, 3> results_by_byte{Score::loss(0), Score::draw(), Score::win(0)};
enum ResultChange : std::uint8_t { loss_to_draw = 1, loss_to_win, draw_to_win };

Entry entry_of_result_byte(std::uint8_t byte) {
  const int change = byte / 64;
  if (change == 0) return Entry::uniform(results_by_byte[byte]);
  return Entry::of(change == draw_to_win ? Score::draw() : Score::loss(0),
                   change == loss_to_draw ? Score::draw() : Score::win(0), byte % 64);
}

// It reads the codes themselves, so that the loop is done in vectors. A loss is odd, and so is a change of result.
Chunk as_result_bytes(const Chunk& chunk) {
  const std::size_t entries = chunk.shape().entries;
  const bool wide = chunk.shape().score_bytes == 2;
  const std::vector<std::uint8_t> zeros(wide ? 0 : entries);
  const std::uint8_t* scores = chunk.bytes(score_dataset).data();
  const std::uint8_t* gaps = chunk.bytes(gap_dataset).data();
  const std::uint8_t* high_scores = wide ? scores + entries : zeros.data();
  const std::uint8_t* high_gaps = wide ? gaps + entries : zeros.data();
  const std::uint8_t* squares = chunk.bytes(square_dataset).data();
  Chunk results({entries, 1, false});
  std::uint8_t* bytes = results.bytes(score_dataset).data();
  for (std::size_t at = 0; at < entries; ++at) {
    const bool drawn = (scores[at] | high_scores[at]) == 0;
    const bool to_draw = ((gaps[at] ^ 1) | high_gaps[at]) == 0;
    const std::uint8_t result = drawn ? 1 : scores[at] % 2 == 0 ? 2 : 0;
    const std::uint8_t change = drawn ? draw_to_win : to_draw ? loss_to_draw : loss_to_win;
    const auto changed = static_cast<std::uint8_t>(64 * change + squares[at] % 64);
    bytes[at] = gaps[at] % 2 == 0 ? result : changed;
  }
  return results;
}

}  // namespace

Entry PromotedResults::stored_entry(const Position& position) const {
  if (position.size < men_ || !tables_.variant().has_duck()) return tables_.stored_entry(position);
  const TableFile& table = tables_.table(Material::of(position));
  const Layout& layout = table.layout();
  const std::optional<Location> location = layout.locate(position);
  if (!location || table.kind() != TableKind::dense) return tables_.stored_entry(position);
  const std::shared_ptr<const Chunk> chunk = chunks_of(table).chunk(location->index >> layout.chunk_bits());
  const std::uint8_t byte = chunk->bytes(score_dataset)[location->index % layout.chunk_entries()];
  return location->symmetry.inverse()(entry_of_result_byte(byte));
}

const CachedChunks& PromotedResults::chunks_of(const TableFile& table) const {
  const auto load = [this, &table](Index number) { return as_result_bytes(tables_.read_chunk(table, number)); };
  const std::scoped_lock lock(mutex_);
  return chunks_.try_emplace(&table, tables_.cache(), table.layout().chunks(), load).first->second;
}

}  // namespace ducktb
