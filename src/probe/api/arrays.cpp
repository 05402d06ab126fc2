#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "base/text.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "probe/api/calls.h"
#include "probe/api/ducktb_arrays.h"
#include "probe/best_moves.h"

namespace ducktb {
namespace {

template <std::size_t Size>
void put_text(std::string_view text, std::span<char, Size> field) {
  std::ranges::fill(field, '\0');
  text.copy(field.data(), field.size() - 1);
}

Position parse_item(const Variant& variant, std::span<const char* const> fens, std::size_t item) {
  try {
    const Position position = parse_fen(variant, fens[item]);
    if (position.has_both_kings()) Material::of(position).check(variant);
    return position;
  } catch (const InputError& error) {
    if (fens.size() == 1) throw;
    throw InputError(fmt::format("position {} of the array: {}", item, error.what()));
  }
}

// A probe reads dozens of chunks, which its neighbours in the table have just put in the cache.
std::vector<std::size_t> in_table_order(const Tablebase& tables, std::span<const char* const> fens) {
  std::vector<std::tuple<std::uintptr_t, Index, std::size_t>> places(fens.size());
  for (std::size_t item = 0; item < fens.size(); ++item) {
    const Position position = parse_item(tables.variant(), fens, item);
    const Layout* layout = position.has_both_kings() ? &tables.table(Material::of(position)).layout() : nullptr;
    const std::optional<Location> location = layout != nullptr ? layout->locate(position) : std::nullopt;
    places[item] = {reinterpret_cast<std::uintptr_t>(layout), location ? location->index : 0, item};
  }
  std::ranges::sort(places);
  std::vector<std::size_t> order(fens.size());
  std::ranges::transform(places, order.begin(), [](const auto& place) { return std::get<2>(place); });
  return order;
}

class WholeBoard {
 public:
  WholeBoard(const Tablebase& tables, const ducktb_array_grid& grid) : tables_(tables) {
    for (const char letter : std::string_view(grid.men))
      men_.add(to_upper(letter), is_upper(letter) ? white : black, 0);
  }

  // Moves the men to the index. Empty if that is no position.
  std::optional<Entry> go_to(std::uint64_t index) {
    Bitboard pawns = 0;
    for (int axis = men_.size - 1; axis >= 0; --axis, index >>= 6) {
      men_.slots[axis].square = index & 63;
      if (is_pawn(men_.slots[axis].kind)) pawns |= bit(men_.slots[axis].square);
    }
    men_.to_move = index == 0 ? white : black;
    constexpr Bitboard back_ranks = 0xff000000000000ff;
    if (count(men_.occupied()) < men_.size || (pawns & back_ranks) != 0) return std::nullopt;
    const Entry entry = tables_.stored_entry(men_);
    if (entry.score.is_illegal()) return std::nullopt;
    return tables_.metric() == Metric::wdl ? entry.reset() : entry;
  }

  std::string fen_at(std::uint64_t index) {
    const std::optional<Entry> entry = go_to(index);
    if (!entry) return {};
    Position position = men_;
    position.duck = entry->square;
    if (tables_.variant().has_duck() && !entry->has_exception()) {
      const Merge merge = tables_.evaluator().merge(men_);
      for (const Square duck : SquaresOf(merge.empty()))
        if (position.duck == no_square || merge.at(duck) < merge.at(position.duck)) position.duck = duck;
    }
    return to_fen(position);
  }

  // Like men take their axes in rising order of square.
  std::uint64_t index_of(Position position) const {
    if (Material::of(position) != Material::of(men_))
      throw InputError(fmt::format("{} is a position of {}, and this table is {}", to_fen(position),
                                   Material::of(position).name(), Material::of(men_).name()));
    std::ranges::sort(position.men(), {}, &Man::square);
    std::uint64_t index = position.to_move;
    for (const Man& axis : men_.men()) {
      const auto man = std::ranges::find_if(
          position.men(), [&](const Man& each) { return each.kind == axis.kind && each.color == axis.color; });
      index = index << 6 | man->square;
      man->kind = 0;
    }
    return index;
  }

 private:
  const Tablebase& tables_;
  Position men_;
};

}  // namespace
}  // namespace ducktb

ducktb_status ducktb_array_probe(const ducktb_tables* tables, const char* const* fens, size_t count,
                                 ducktb_array_answer* answers) {
  using namespace ducktb;
  return with_status([&] {
    const Tablebase& base = tables->now();
    for (const std::size_t item : in_table_order(base, {fens, count})) {
      const Position position = parse_fen(base.variant(), fens[item]);
      const std::optional<RatedTurn> best = best_turn(base, position);
      answers[item].score = to_c(best ? best->score : value_of(base, position));
      put_text(best ? to_uci(best->turn) : "", std::span(answers[item].uci));
    }
    return DUCKTB_OK;
  });
}

ducktb_status ducktb_array_open(const ducktb_tables* tables, const char* material, ducktb_array_grid* grid) {
  using namespace ducktb;
  return with_status([&] {
    const Material typed = Material::parse(tables->now().variant(), material);
    const TableFile& table = tables->now().table(typed);
    std::string men;
    for (const Axis axis : table.layout().axes())
      men += (axis.color == white) == typed.is_canonical() ? axis.kind : to_lower(axis.kind);
    put_text(men, std::span(grid->men));
    put_text(typed.name(), std::span(grid->material));
    grid->checksum = table.info().checksum;
    return DUCKTB_OK;
  });
}

ducktb_status ducktb_array_entries(const ducktb_tables* tables, const ducktb_array_grid* grid, const uint64_t* indices,
                                   size_t count, ducktb_entry* entries) {
  using namespace ducktb;
  return with_status([&] {
    WholeBoard board(tables->now(), *grid);
    for (std::size_t item = 0; item < count; ++item) {
      const std::optional<Entry> entry = board.go_to(indices[item]);
      entries[item] = entry ? to_c(*entry) : ducktb_entry{{}, {}, -1};
    }
    return DUCKTB_OK;
  });
}

ducktb_status ducktb_array_fens(const ducktb_tables* tables, const ducktb_array_grid* grid, const uint64_t* indices,
                                size_t count, char* fens) {
  using namespace ducktb;
  return with_status([&] {
    WholeBoard board(tables->now(), *grid);
    for (std::size_t item = 0; item < count; ++item)
      put_text(board.fen_at(indices[item]), std::span(fens + item * DUCKTB_ARRAY_FEN_BYTES, DUCKTB_ARRAY_FEN_BYTES));
    return DUCKTB_OK;
  });
}

ducktb_status ducktb_array_indices(const ducktb_tables* tables, const ducktb_array_grid* grid, const char* const* fens,
                                   size_t count, uint64_t* indices) {
  using namespace ducktb;
  return with_status([&] {
    const WholeBoard board(tables->now(), *grid);
    for (std::size_t item = 0; item < count; ++item)
      indices[item] = board.index_of(parse_item(tables->now().variant(), {fens, count}, item));
    return DUCKTB_OK;
  });
}
