#include "builder/output/longest_win.h"

#include <fmt/format.h>

#include <map>

#include "chess/fen.h"

namespace ducktb {
namespace {

// Serves the table that has no name yet from its writer.
class UnfinishedSource final : public EntrySource {
 public:
  UnfinishedSource(const Layout& layout, const TableWriter& table, const Tablebase& successors)
      : layout_(layout), table_(table), successors_(successors) {}

  Entry stored_entry(const Position& position) const override {
    if (Material::of(position).canonical() != layout_.material()) return successors_.stored_entry(position);
    const std::optional<Location> location = layout_.locate(position);
    if (!location) return touching_kings(Rules::duck);
    const Index number = location->index / layout_.chunk_entries();
    if (!chunks_.contains(number)) chunks_.emplace(number, table_.read_chunk(number));
    return location->symmetry.inverse()(chunks_.at(number)[location->index % layout_.chunk_entries()]);
  }

 private:
  const Layout& layout_;
  const TableWriter& table_;
  const Tablebase& successors_;
  mutable std::map<Index, Chunk> chunks_;
};

}  // namespace

void place_ducks(Statistics& statistics, const Layout& layout, const TableWriter& table, const Tablebase& successors) {
  const UnfinishedSource source(layout, table, successors);
  const Evaluator evaluator(successors.variant(), successors.metric(), source);
  for (SideStatistics& side : statistics) {
    if (side.longest_win_fen.empty()) continue;
    Position position = parse_fen(successors.variant(), side.longest_win_fen);
    const Merge merged = evaluator.merge(position);
    for (const Square duck : SquaresOf(merged.empty()))
      if (position.duck == no_square && merged.at(duck) == Score::win(side.longest_win)) position.duck = duck;
    if (position.duck == no_square)
      throw Error(fmt::format("the longest win of {}, {}, does not follow from its moves: check this machine's memory",
                              layout.material().name(), side.longest_win_fen));
    side.longest_win_fen = to_fen(position);
  }
}

}  // namespace ducktb
