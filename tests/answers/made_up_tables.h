#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "builder/set_up/successor_chunks.h"
#include "kernels/merge.h"

namespace ducktb::testing {

// Tables of any size, whose entries are a hash of the position. One colour mostly wins, and the other sometimes loses,
// so that a merge over them gives wins and losses, with exceptions.
class MadeUpTables final : public EntrySource, public ChunkFiles {
 public:
  static constexpr int most_plies = 7;

  MadeUpTables(const Variant& variant, Material largest, Color winner)
      : variant_(variant), largest_(std::move(largest)), winner_(winner) {}

  // The men stand as the index has them. Like men may trade places.
  Entry at(const Position& position, Color winner) const { return at(position, winner, sum_of(position.men())); }

  Entry at(const Position& position, Color winner, std::uint64_t sum) const {
    if (!variant_.has_duck() && in_check(variant_, position, ~position.to_move))
      return Entry::uniform(Score::illegal());
    std::uint64_t hash = mixed(sum);
    const auto dice = [&hash](unsigned sides) { return static_cast<int>(std::exchange(hash, hash >> 8) % sides); };
    const bool wins = position.to_move == winner;
    if (wins ? dice(64) == 0 : dice(16) != 0) return Entry::uniform(Score::draw());
    const int plies = 2 + 2 * dice(2);
    const Score worse = wins ? Score::win(plies + 3) : Score::loss(plies);
    const Score better = wins ? Score::win(plies + 1) : Score::loss(plies + 2);
    const Square square = dice(64);
    if (!variant_.has_duck() || contains(position.occupied(), square) || dice(2) == 0) return Entry::uniform(better);
    if (dice(4) != 0) return Entry::of(worse, better, square);
    return wins ? Entry::of(Score::draw(), better, square) : Entry::of(worse, Score::draw(), square);
  }

  Entry stored_entry(const Position& position) const override {
    const Layout& layout = layout_of(Material::of(position));
    const std::optional<Location> location = layout.locate(position);
    return location ? location->symmetry.inverse()(at(layout.men_at(location->index), winner_in(layout)))
                    : touching_kings(variant_.rules);
  }

  const Layout& layout_of(const Material& material) const override {
    return layouts_.try_emplace(material.canonical(), variant_, material.canonical()).first->second;
  }

  Chunk read_chunk(const Layout& layout, Index number) const override {
    const Color winner = winner_in(layout);
    Values values;
    values.reset(layout.chunk_entries());
    for (Index row = 0; row < layout.chunk_entries(); row += 64) {
      const Index first = number * layout.chunk_entries() + row;
      if (layout.cell_of(first).pair >= layout.pairs().size()) break;
      Position position = layout.men_at(first);
      Man& last = position.slots[position.size - 1];
      const std::span<const Man> others = position.men().first(position.size - 1);
      Bitboard taken = 0;
      for (const Man& man : others) taken |= bit(man.square);
      const std::uint64_t sum = sum_of(others);
      for (const Square lane : SquaresOf(count(taken) == position.size - 1 ? ~taken : 0)) {
        last.square = lane;
        if (const Entry entry = at(position, winner, sum + sum_of({&last, 1})); entry != Entry())
          values.set(row + lane, entry);
      }
    }
    return {{layout.chunk_entries(), 1, variant_.has_duck()}, values};
  }

 private:
  // A smaller table may have the colours swapped.
  Color winner_in(const Layout& layout) const {
    const auto keeps_its_men = [&](Color color) {
      const std::string& men = layout.material().side(color);
      return std::ranges::all_of(men, [&](char kind) {
        return std::ranges::count(men, kind) <= std::ranges::count(largest_.side(color), kind);
      });
    };
    return keeps_its_men(white) && keeps_its_men(black) ? winner_ : ~winner_;
  }

  static std::uint64_t sum_of(std::span<const Man> men) {
    std::uint64_t sum = 0;
    for (const Man& man : men) sum += mixed(man.kind * 128 + man.color * 64 + man.square);
    return sum;
  }

  static std::uint64_t mixed(std::uint64_t number) {
    number = (number ^ number >> 31) * 0x9e3779b97f4a7c15;
    return (number ^ number >> 29) * 0x9e3779b97f4a7c15 >> 7;
  }

  const Variant& variant_;
  Material largest_;
  Color winner_;
  mutable std::map<Material, Layout> layouts_;
};

}  // namespace ducktb::testing
