#pragma once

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
// pawns on the same squares: those of one chunk. The last man is the lane man. Targets come reset if the move resets
// the count. A move does not take its victim's last king.
class MoveTargets {
 public:
  MoveTargets(const Variant& variant, Metric metric, const ChunkSource& source)
      : variant_(variant), metric_(metric), source_(source) {}

  Entry entry(const Position& position, const IndexedMove& move);
  // With the lane man on each square of `lanes`, wherever the move leaves him; the other lanes hold anything.
  void read_run(const Position& position, const IndexedMove& move, Bitboard lanes, EntryRun& run);

 private:
  // What moves have in common if they leave the same men, and the pawns on the same squares.
  struct Route {
    int key = 0;
    const Layout* layout = nullptr;
    Layout::Binding binding;  // to the men's places before the move
    bool resets = false;
    bool gives_en_passant = false;
    bool has_runs = false;  // the lane man is the last axis there too
    Index last_number = 0;
    const Chunk* last_chunk = nullptr;
  };

  Route& route_of(const Position& position, const IndexedMove& move);
  Route find_route(const Position& position, const IndexedMove& move) const;
  const Chunk& chunk_at(Route& route, Index index);
  Entry stored_entry(Route& route, const Position& moved);

  const Variant& variant_;
  Metric metric_;
  const ChunkSource& source_;
  std::vector<Route> routes_;
  std::map<std::pair<Index, const Layout*>, std::shared_ptr<const Chunk>> in_use_;
};

}  // namespace ducktb
