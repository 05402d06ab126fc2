#pragma once

#include <span>

#include "kernels/pass/move_plan.h"
#include "kernels/state/tile_start.h"
#include "table/chunk.h"
#include "table/symmetry.h"

// The merge for one ply, 64 positions to a word. docs/algorithm.md derives it.

namespace ducktb {

// A move of an outer man. It leads from every entry of a tile to the matching entry of another.
struct OuterMove {
  Bitboard path = 0;
  std::uint8_t to = 0;
  std::uint8_t man = 0;
  std::uint8_t group = 0;
  Symmetry symmetry;  // from this tile's squares to the target's
  // One bit for each inner man who forbids the move by standing on `to`: 1 the lane man, 2 the line man, 4 the block
  // man.
  std::uint8_t stopped_by = 0;
  bool needs_inner_victim = false;

  static constexpr std::uint8_t any_inner_man = 7;
};

// Such a move, bound to its target in memory.
struct BoundLink {
  const OuterMove* move;
  const Tile* target;
  bool changed;  // whether the target's changed rows are those of the last ply
};

struct TilePass {
  const Variant& variant;
  std::span<const MovePlan> inner_men;
  const TileShape& shape;
  Role role;
  const Tile& own;
  const Tile& across;  // the same tile with the other side to move: where the inner men's moves lead
  bool across_changed;
  std::span<const BoundLink> links;  // sorted by man, then group
  std::span<const Stalemate> stalemates;
  int ply;
  bool mark_all;
  Bitboard blocks = all_squares;  // those to merge
};

// A thread's scratch memory for the functions below.
class Workspace {
 public:
  Workspace();
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  Changes changes;
  struct Scratch;
  std::unique_ptr<Scratch> scratch;
};

// Marks the predecessors of the last ply's changes and merges them, leaving the outcome in workspace.changes.
// It writes to no tile.
void run_pass(const TilePass& pass, Workspace& workspace);

// Both take workspace.changes.
void apply_changes(const Workspace& workspace, Tile& tile);
// The rows must be in rising order. Returns how many entries change.
std::size_t record_changes(Workspace& workspace, int ply, Role role, Rules rules, Bytes& track);

// Writes a track's scores and squares into `values`, where the tile's entries start at `first`.
void paint(ByteSpan track, Role role, Rules rules, Values& values, std::size_t first);

// The instruction set that they use on this machine.
const char* instruction_set();

}  // namespace ducktb
