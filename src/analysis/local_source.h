#pragma once

#include <vector>

#include "probe/tablebase.h"

namespace ducktb {

// One thread's view of a Tablebase, for walks over related positions. It remembers how recent materials bind to
// their tables and holds on to recent chunks, so that most look-ups take no lock and parse no material.
class LocalSource final : public EntrySource {
 public:
  // It holds at most `chunk_slots` chunks beyond the Tablebase's cache.
  explicit LocalSource(const Tablebase& tables, std::size_t chunk_slots = 256);

  Entry stored_entry(const Position& position) const override;
  Evaluator evaluator() const { return {tables_.variant(), tables_.metric(), *this}; }

 private:
  // All that a Layout::Binding depends on, a byte for each man.
  struct Key {
    std::uint64_t men = 0;
    std::uint64_t pawn_squares = 0;
    bool operator==(const Key&) const = default;
  };
  struct Route {
    Key key;
    const TableFile* table = nullptr;
    const Layout* layout = nullptr;
    Layout::Binding binding;
  };
  struct HeldChunk {
    const TableFile* table = nullptr;
    Index number = 0;
    std::shared_ptr<const Chunk> chunk;
  };

  const Route& route_of(const Position& position) const;
  const Chunk& chunk_of(const TableFile& table, Index number) const;

  const Tablebase& tables_;
  Entry touching_;
  mutable std::vector<Route> routes_;
  mutable std::vector<HeldChunk> chunks_;
};

}  // namespace ducktb
