#include "analysis/local_source.h"

namespace ducktb {
namespace {

constexpr int route_bits = 8;

// Fibonacci hashing: the product's high bits depend on every bit of the number.
constexpr std::uint64_t scrambled(std::uint64_t number) { return number * 0x9e3779b97f4a7c15; }

}  // namespace

LocalSource::LocalSource(const Tablebase& tables, std::size_t chunk_slots)
    : tables_(tables),
      touching_(touching_kings(tables.variant().rules)),
      routes_(std::size_t{1} << route_bits),
      chunks_(chunk_slots) {}

inline const LocalSource::Route& LocalSource::route_of(const Position& position) const {
  Key key{position.to_move, 0};
  for (const Man& man : position.men()) {
    key.men = key.men << 8 | static_cast<unsigned>(man.kind) << 1 | man.color;
    if (is_pawn(man.kind)) key.pawn_squares = key.pawn_squares << 8 | man.square;
  }
  Route& route = routes_[scrambled(key.men + scrambled(key.pawn_squares)) >> (64 - route_bits)];
  if (route.key != key) {
    const TableFile& table = tables_.table(Material::of(position));
    route = {key, &table, &table.layout(), table.layout().bind(position)};
  }
  return route;
}

inline const Chunk& LocalSource::chunk_of(const TableFile& table, Index number) const {
  const std::uint64_t hash = scrambled(number + reinterpret_cast<std::uintptr_t>(&table));
  HeldChunk& held = chunks_[(hash >> 32) * chunks_.size() >> 32];
  if (held.table != &table || held.number != number) held = {&table, number, tables_.chunk(table, number)};
  return *held.chunk;
}

Entry LocalSource::stored_entry(const Position& position) const {
  const Route& route = route_of(position);
  const std::optional<Location> location = route.layout->locate(route.binding, position);
  if (!location) return touching_;
  const Chunk& chunk = chunk_of(*route.table, location->index >> route.layout->chunk_bits());
  return location->symmetry.inverse()(chunk[location->index & (route.layout->chunk_entries() - 1)]);
}

}  // namespace ducktb
