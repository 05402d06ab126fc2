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
  LocalSource(const LocalSource&) = delete;
  LocalSource& operator=(const LocalSource&) = delete;

  Entry stored_entry(const Position& position) const override;
  Entry entry_at(const TableFile& table, const Layout& layout, Index index) const {
    const Index number = index >> layout.chunk_bits();
    const std::uint64_t hash = scrambled(number + reinterpret_cast<std::uintptr_t>(&table));
    HeldChunk& held = chunks_[(hash >> 32) * chunk_slots_ >> 32];
    if (held.table != &table || held.number != number) held = {&table, number, tables_.chunk(table, number)};
    return (*held.chunk)[index & (layout.chunk_entries() - 1)];
  }
  const Evaluator& evaluator() const { return evaluator_; }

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

  // Fibonacci hashing: the product's high bits depend on every bit of the number.
  static constexpr std::uint64_t scrambled(std::uint64_t number) { return number * 0x9e3779b97f4a7c15; }
  const Route& route_of(const Position& position) const;

  const Tablebase& tables_;
  Evaluator evaluator_;
  Entry touching_;
  std::size_t chunk_slots_;
  mutable std::vector<Route> routes_;
  mutable std::vector<HeldChunk> chunks_;
};

}  // namespace ducktb
