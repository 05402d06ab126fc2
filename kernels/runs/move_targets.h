#pragma once

#include <array>
#include <map>
#include <vector>

#include "kernels/runs/chunk_source.h"
#include "kernels/runs/entry_run.h"

namespace ducktb {

// A merge keeps this many of the chunks that it reads alive, at most.
constexpr std::size_t most_chunks_in_a_merge = 64;

// A move by the places of its men in the position.
struct IndexedMove {
  static constexpr int nobody = -1;

  int mover = 0;
  Square to = 0;
  int victim = nobody;
  char promotion = 0;
};

// Reads where moves lead, for positions that have the same side to move, the same men in the same order, and their
// pawns on the same squares: those of one chunk. Targets come reset if the move resets the count. A move does not take
// its victim's last king.
class MoveTargets {
 public:
  MoveTargets(const Variant& variant, Metric metric, const ChunkSource& source)
      : variant_(variant), metric_(metric), source_(source) {}

  // Where the moves start from.
  Position position;

  Entry entry(const IndexedMove& move);
  // With `man`, who is no pawn, on each square of `lanes` after the move. The other lanes hold anything.
  void read_run(const IndexedMove& move, int man, Bitboard lanes, EntryRun& run);

 private:
  // What moves have in common if they leave the same men, and the pawns on the same squares.
  struct Route {
    int key = 0;
    const Layout* layout = nullptr;
    Layout::Binding binding;  // to the men's places before the move
    bool resets = false;
    bool gives_en_passant = false;
    int lane_man = IndexedMove::nobody;  // the man whose squares are its last axis
  };
  struct RecentChunk {
    Index number = 0;
    const Layout* layout = nullptr;
    const Chunk* chunk = nullptr;
  };

  const Route& route_of(const IndexedMove& move);
  Route find_route(const IndexedMove& move) const;
  const Chunk& chunk_at(const Layout& layout, Index index);
  const Chunk& hold_chunk(const Layout& layout, Index number);
  Entry stored_entry(const Route& route);
  void read_with_en_passant(const IndexedMove& move, int man, Bitboard lanes, EntryRun& run) const;
  void read_stored(const Route& route, int man, Bitboard lanes, EntryRun& run);

  const Variant& variant_;
  Metric metric_;
  const ChunkSource& source_;
  std::vector<Route> routes_;
  std::map<std::pair<Index, const Layout*>, std::shared_ptr<const Chunk>> in_use_;
  std::array<RecentChunk, 251> recent_;  // of those, by number
};

}  // namespace ducktb
