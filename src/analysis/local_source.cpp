#include "analysis/local_source.h"

namespace ducktb {
namespace {

constexpr int route_bits = 8;

}  // namespace

LocalSource::LocalSource(const Tablebase& tables, std::size_t chunk_slots)
    : tables_(tables),
      evaluator_(tables.variant(), tables.metric(), *this),
      touching_(touching_kings(tables.variant().rules)),
      chunk_slots_(chunk_slots),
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

Entry LocalSource::stored_entry(const Position& position) const {
  const Route& route = route_of(position);
  const std::optional<Location> location = route.layout->locate(route.binding, position);
  if (!location) return touching_;
  return location->symmetry.inverse()(entry_at(*route.table, *route.layout, location->index));
}

}  // namespace ducktb
