#include "probe/api/ducktb.h"

#include <algorithm>

#include "chess/fen.h"
#include "probe/api/bitboards.h"
#include "probe/api/calls.h"
#include "probe/best_moves.h"

namespace ducktb {
namespace {

static_assert(DUCKTB_MOST_MOVES >= MoveList::capacity);

using Listing = ducktb_tables::Listing;

// A call that fails may have met a table or a piece that is newer than the listing.
template <class Call>
ducktb_status with_listing(const ducktb_tables& tables, bool might_be_listed, Call call) {
  const Listing& recent = tables.recent();
  const ducktb_status status = with_status([&] { return call(recent); });
  if (status == DUCKTB_OK || !might_be_listed || (status == DUCKTB_MISSING_TABLE && !tables.may_list_again()))
    return status;
  return with_status([&] {
    const Listing& now = tables.list_again();
    return &now == &recent ? status : call(now);
  });
}

template <class Answer, class LookUp>
ducktb_status probe_in_search(const ducktb_tables* tables, const ducktb_position* boards, Answer* answer,
                              LookUp look_up) {
  if (tables == nullptr || boards == nullptr || answer == nullptr) return fail_on_null();
  return with_listing(*tables, count(boards->white | boards->black) <= max_table_men, [&](const Listing& listing) {
    const Variant& variant = listing.base->variant();
    const Position position = from_bitboards(variant, *boards);
    if (!listing.materials.contains(key_of(position))) {
      if (position.size <= max_table_men) check_position(variant, position);
      const bool over = position.size <= max_table_men && !position.has_both_kings();
      if (!over) return fail(DUCKTB_MISSING_TABLE, "the folders have no table of this material");
    }
    *answer = to_c(look_up(*listing.base, position));
    return DUCKTB_OK;
  });
}

Entry entry_of(const Tablebase& tables, const Position& men) {
  const Entry entry = tables.evaluator().entry(men);
  return tables.metric() == Metric::wdl ? entry.reset() : entry;
}

ducktb_status open_tables(std::span<const char* const> folders, const ducktb_options& options, ducktb_tables*& tables) {
  if (options.rules != DUCKTB_DUCK && options.rules != DUCKTB_ORTHODOX)
    return fail(DUCKTB_BAD_ARGUMENT, "the rules must be DUCKTB_DUCK or DUCKTB_ORTHODOX");
  if (options.metric < DUCKTB_DTM || options.metric > DUCKTB_WDL)
    return fail(DUCKTB_BAD_ARGUMENT, "the metric must be DUCKTB_DTM, DUCKTB_DTC, DUCKTB_DTZ or DUCKTB_WDL");
  if (folders.empty()) return fail(DUCKTB_BAD_ARGUMENT, "give one folder or more");

  std::vector<std::filesystem::path> dirs;
  for (const char* folder : folders) {
    if (folder == nullptr) return fail_on_null();
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored))
      return fail(DUCKTB_BAD_ARGUMENT, std::string("there is no folder ") + folder);
    // Tables are opened later, when the program may have another working directory.
    dirs.push_back(std::filesystem::absolute(folder));
  }
  static_assert(static_cast<Metric>(DUCKTB_DTZ) == Metric::dtz && static_cast<Metric>(DUCKTB_WDL) == Metric::wdl);
  tables = new ducktb_tables(dirs, options.rules == DUCKTB_DUCK ? Rules::duck : Rules::orthodox,
                             static_cast<Metric>(options.metric),
                             options.cache_bytes == 0 ? Tablebase::default_cache_bytes : options.cache_bytes);
  return DUCKTB_OK;
}

Position root_of(const Variant& variant, const ducktb_position& boards) {
  const Position root = from_bitboards(variant, boards);
  check_position(variant, root);
  return root;
}

ducktb_status fail_on_no_move() { return fail(DUCKTB_GAME_OVER, "the game is over: there is no legal move"); }

ducktb_ranked_move to_ranked_move(const RankedMove& move, int rank) {
  static_assert(static_cast<Category>(DUCKTB_CATEGORY_LOSS) == Category::loss &&
                static_cast<Category>(DUCKTB_CATEGORY_UNKNOWN) == Category::unknown);
  const auto category = static_cast<int>(move.category);
  for (const Metric metric : {Metric::dtm, Metric::dtz, Metric::dtc, Metric::wdl})
    if (const std::optional<Score> score = move.score(metric))
      return {to_c(move.turn, metric == Metric::wdl ? score->reset() : *score), static_cast<int>(metric), category,
              rank};
  return {to_c(move.turn, Score::draw()), DUCKTB_NO_METRIC, category, rank};
}

ducktb_status rank_root(const Ranker& ranker, const Position& root, bool repeated, std::span<ducktb_ranked_move> room,
                        std::size_t& filled) {
  const Aim aim = repeated && !ranker.rate(root).ends_in_time(root.clock) ? Aim::zeroing : Aim::mate;
  const std::vector<RankedMove> moves = ranker.rank(root, aim).moves;
  if (moves.empty()) return fail_on_no_move();
  if (std::ranges::all_of(moves, [](const RankedMove& move) { return move.category == Category::unknown; }))
    return fail(DUCKTB_MISSING_TABLE, "the folders have no table that knows any of the moves");
  int rank = 0;
  for (filled = 0; filled < std::min(moves.size(), room.size()); ++filled) {
    if (filled > 0 && ranks_before(moves[filled - 1], moves[filled], aim)) ++rank;
    room[filled] = to_ranked_move(moves[filled], rank);
  }
  return DUCKTB_OK;
}

}  // namespace
}  // namespace ducktb

ducktb_status ducktb_open(const char* const* folders, size_t folder_count, const ducktb_options* options,
                          ducktb_tables** tables) {
  if (tables == nullptr) return ducktb::fail_on_null();
  *tables = nullptr;
  if (folders == nullptr && folder_count > 0) return ducktb::fail_on_null();
  return ducktb::with_status([&] {
    return ducktb::open_tables({folders, folder_count}, options != nullptr ? *options : ducktb_options{}, *tables);
  });
}

void ducktb_close(ducktb_tables* tables) { delete tables; }

int ducktb_most_men(const ducktb_tables* tables) {
  if (tables == nullptr) return 0;
  if (tables->may_list_again()) ducktb::with_status([&] { return tables->list_again(), DUCKTB_OK; });
  return tables->recent().most_men;
}

ducktb_status ducktb_parse_fen(const ducktb_tables* tables, const char* fen, ducktb_position* position) {
  if (tables == nullptr || fen == nullptr || position == nullptr) return ducktb::fail_on_null();
  return ducktb::with_listing(*tables, true, [&](const ducktb::Listing& listing) {
    *position = to_bitboards(parse_fen(listing.base->variant(), fen));
    return DUCKTB_OK;
  });
}

ducktb_status ducktb_probe_entry(const ducktb_tables* tables, const ducktb_position* position, ducktb_entry* entry) {
  return ducktb::probe_in_search(tables, position, entry, ducktb::entry_of);
}

ducktb_status ducktb_probe_value(const ducktb_tables* tables, const ducktb_position* position, ducktb_score* value) {
  return ducktb::probe_in_search(tables, position, value, ducktb::value_of);
}

ducktb_status ducktb_best_move(const ducktb_tables* tables, const ducktb_position* position, ducktb_move* move) {
  if (tables == nullptr || position == nullptr || move == nullptr) return ducktb::fail_on_null();
  return ducktb::with_status([&] {
    const ducktb::Tablebase& base = tables->now();
    const ducktb::Position root = ducktb::root_of(base.variant(), *position);
    if (root.size > ducktb::max_table_men) return ducktb::fail(DUCKTB_MISSING_TABLE, "no table has so many men");
    const std::optional<ducktb::RatedTurn> best = best_turn(base, root);
    if (!best) return ducktb::fail_on_no_move();
    *move = to_c(best->turn, best->score);
    return DUCKTB_OK;
  });
}

ducktb_status ducktb_rank_moves(const ducktb_tables* tables, const ducktb_position* position, int repeated,
                                ducktb_ranked_move* moves, size_t room, size_t* count) {
  if (tables == nullptr || position == nullptr || moves == nullptr || count == nullptr) return ducktb::fail_on_null();
  *count = 0;
  return ducktb::with_status([&] {
    const ducktb::Ranker& ranker = tables->at_hand().ranker;
    return ducktb::rank_root(ranker, ducktb::root_of(ranker.variant(), *position), repeated != 0, {moves, room},
                             *count);
  });
}

const char* ducktb_version() { return DUCKTB_VERSION; }
