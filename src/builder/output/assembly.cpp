#include "builder/output/assembly.h"

namespace ducktb {
namespace {

void mark_illegal(const Variant& variant, const TileShape& shape, std::uint16_t* score) {
  for (int block = 0; block < shape.blocks(); ++block) {
    if (!shape.has_positions(block)) continue;
    const BlockRows checked = checked_lanes(variant, shape, block, ~shape.to_move);
    for (int line = 0; line < block_rows; ++line) {
      const int row = block * block_rows + line;
      for (const Square lane : SquaresOf(checked[line] & shape.positions(row))) score[row * 64 + lane] = code::illegal;
    }
  }
}

void assemble_tiles(const Tiling& tiling, const Journal& journal, Index first, Values& values) {
  const Layout& layout = tiling.layout();
  const Layout::Cell cell = layout.cell_of(first);
  const Index tile_entries = Index{64} * tiling.rows();
  TileId id{static_cast<std::uint32_t>(cell.placement),
            static_cast<std::uint32_t>(first % layout.entries_per_placement() / tile_entries), cell.to_move};
  for (Index at = 0; at < values.score.size() && id.tile < tiling.tiles_per_placement();
       at += tile_entries, ++id.tile) {
    for (const Color attacker : {white, black})
      paint(journal.read(solved_key(id, attacker)), role_of(id.to_move, attacker), tiling.variant().rules, values, at);
    if (!tiling.variant().has_duck()) mark_illegal(tiling.variant(), tiling.shape(id), &values.score[at]);
  }
  if (!tiling.variant().has_duck()) values.second = values.score;
}

}  // namespace

void assemble(const Tiling& tiling, const Journal& journal, const Layout& stored, Index first, Values& values) {
  const Layout& solved = tiling.layout();
  if (solved.pairs().size() == stored.pairs().size()) return assemble_tiles(tiling, journal, first, values);

  // The smallest tables are solved on the whole board, in one tile a side, and folded here.
  const Color to_move = stored.cell_of(first).to_move;
  Values whole;
  whole.reset(solved.entries_per_side());
  assemble_tiles(tiling, journal, solved.first_of(to_move, 0, 0), whole);
  for (Index at = 0; at < values.score.size(); ++at) {
    const Index pair = stored.cell_of(first + at).pair;
    if (pair >= stored.pairs().size()) break;
    const KingPair kings = stored.pairs()[pair];
    const Index cell = solved.first_of(white, 0, solved.pair_of(kings.white_king, kings.black_king).pair);
    values.set(at, whole.get(cell + (first + at) % stored.entries_per_pair()));
  }
}

}  // namespace ducktb
