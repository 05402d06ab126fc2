#include "probe/api/ducktb.h"

#include <algorithm>
#include <unordered_set>

#include "chess/fen.h"
#include "chess/notation.h"
#include "probe/api/bitboards.h"
#include "probe/best_moves.h"
#include "probe/material_key.h"

struct ducktb_tables {  // NOLINT(readability-identifier-naming): the C header names it
  ducktb_tables(std::vector<std::filesystem::path> dirs, ducktb::Variant variant, ducktb::Metric metric,
                std::size_t cache_bytes)
      : base(std::move(dirs), std::move(variant), metric, cache_bytes), variant(base.variant()) {
    for (const ducktb::Material& material : base.materials()) {
      listed.insert({key_of(material), key_of(material.swapped())});
      most_men = std::max(most_men, material.men());
    }
  }

  ducktb::Tablebase base;
  const ducktb::Variant& variant;
  // A search often asks about material that has no table, and should not pay for a system call and an exception.
  std::unordered_set<ducktb::MaterialKey> listed;
  int most_men = 0;
};

namespace ducktb {
namespace {

using ErrorLine = std::array<char, 1024>;

ErrorLine& last_error() {
  thread_local ErrorLine line{};
  return line;
}

ducktb_status fail(ducktb_status status, std::string_view reason) {
  ErrorLine& line = last_error();
  line[reason.copy(line.data(), line.size() - 1)] = '\0';
  return status;
}

ducktb_status fail_on_null() { return fail(DUCKTB_BAD_ARGUMENT, "an argument is a null pointer"); }

// No exception may cross into C.
template <class Call>
ducktb_status guarded(Call call) noexcept {
  try {
    return call();
  } catch (const InputError& error) {
    return fail(DUCKTB_BAD_POSITION, error.what());
  } catch (const MissingTable& error) {
    return fail(DUCKTB_MISSING_TABLE, error.what());
  } catch (const BadTable& error) {
    return fail(DUCKTB_BAD_TABLE, error.what());
  } catch (const std::bad_alloc&) {
    return fail(DUCKTB_NO_MEMORY, "out of memory; ask for a smaller cache");
  } catch (const std::exception& error) {
    return fail(DUCKTB_FAILED, error.what());
  }
}

ducktb_score to_c(Score score) {
  if (score.is_illegal()) throw InputError("illegal position: the side not to move is in check");
  return {score.is_win() ? DUCKTB_WIN : score.is_loss() ? DUCKTB_LOSS : DUCKTB_DRAW, score.plies()};
}

ducktb_entry to_c(Entry entry) { return {to_c(entry.score), to_c(entry.second), entry.square}; }

ducktb_move to_c(const RatedTurn& rated) {
  const Move& move = rated.turn.move;
  ducktb_move result{move.from, move.to, rated.turn.duck, move.promotion, {}, to_c(rated.score)};
  to_uci(rated.turn).copy(result.uci, sizeof result.uci - 1);
  return result;
}

template <class Answer, class LookUp>
ducktb_status probe_in_search(const ducktb_tables* tables, const ducktb_position* boards, Answer* answer,
                              LookUp look_up) {
  if (tables == nullptr || boards == nullptr || answer == nullptr) return fail_on_null();
  return guarded([&] {
    const Position position = from_bitboards(tables->variant, *boards);
    if (!tables->listed.contains(key_of(position))) {
      if (position.size <= max_table_men) check_position(tables->variant, position);
      return fail(DUCKTB_MISSING_TABLE, "the folders had no table of this material when they were opened");
    }
    *answer = to_c(look_up(position));
    return DUCKTB_OK;
  });
}

ducktb_status open_tables(std::span<const char* const> folders, const ducktb_options& options, ducktb_tables*& tables) {
  if (options.rules != DUCKTB_DUCK && options.rules != DUCKTB_ORTHODOX)
    return fail(DUCKTB_BAD_ARGUMENT, "the rules must be DUCKTB_DUCK or DUCKTB_ORTHODOX");
  if (options.metric < DUCKTB_DTM || options.metric > DUCKTB_DTZ)
    return fail(DUCKTB_BAD_ARGUMENT, "the metric must be DUCKTB_DTM, DUCKTB_DTC or DUCKTB_DTZ");
  if (folders.empty()) return fail(DUCKTB_BAD_ARGUMENT, "give one folder or more");

  Variant variant;
  variant.rules = options.rules == DUCKTB_DUCK ? Rules::duck : Rules::orthodox;
  const Metric metric = std::array{Metric::dtm, Metric::dtc, Metric::dtz}[options.metric];
  std::vector<std::filesystem::path> dirs;
  for (const char* folder : folders) {
    if (folder == nullptr) return fail_on_null();
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored))
      return fail(DUCKTB_BAD_ARGUMENT, std::string("there is no folder ") + folder);
    // Tables are opened later, when the program may have another working directory.
    dirs.push_back(std::filesystem::absolute(folder));
    adopt_pieces(variant, dirs.back(), metric);
  }
  const std::size_t cache_bytes = options.cache_bytes == 0 ? Tablebase::default_cache_bytes : options.cache_bytes;
  tables = new ducktb_tables(std::move(dirs), std::move(variant), metric, cache_bytes);
  return DUCKTB_OK;
}

}  // namespace
}  // namespace ducktb

ducktb_status ducktb_open(const char* const* folders, size_t folder_count, const ducktb_options* options,
                          ducktb_tables** tables) {
  if (tables == nullptr) return ducktb::fail_on_null();
  *tables = nullptr;
  if (folders == nullptr && folder_count > 0) return ducktb::fail_on_null();
  return ducktb::guarded([&] {
    return ducktb::open_tables({folders, folder_count}, options != nullptr ? *options : ducktb_options{}, *tables);
  });
}

void ducktb_close(ducktb_tables* tables) { delete tables; }

int ducktb_most_men(const ducktb_tables* tables) { return tables != nullptr ? tables->most_men : 0; }

ducktb_status ducktb_parse_fen(const ducktb_tables* tables, const char* fen, ducktb_position* position) {
  if (tables == nullptr || fen == nullptr || position == nullptr) return ducktb::fail_on_null();
  return ducktb::guarded([&] {
    *position = to_bitboards(parse_fen(tables->variant, fen));
    return DUCKTB_OK;
  });
}

ducktb_status ducktb_probe_entry(const ducktb_tables* tables, const ducktb_position* position, ducktb_entry* entry) {
  return ducktb::probe_in_search(tables, position, entry, [&](const ducktb::Position& men) {
    return men.passed == ducktb::no_square ? tables->base.stored_entry(men) : tables->base.evaluator().entry(men);
  });
}

ducktb_status ducktb_probe_value(const ducktb_tables* tables, const ducktb_position* position, ducktb_score* value) {
  return ducktb::probe_in_search(tables, position, value,
                                 [&](const ducktb::Position& men) { return value_of(tables->base, men); });
}

ducktb_status ducktb_best_move(const ducktb_tables* tables, const ducktb_position* position, ducktb_move* move) {
  if (tables == nullptr || position == nullptr || move == nullptr) return ducktb::fail_on_null();
  return ducktb::guarded([&] {
    const ducktb::Position root = from_bitboards(tables->variant, *position);
    check_position(tables->variant, root);
    if (root.size > ducktb::max_table_men) return ducktb::fail(DUCKTB_MISSING_TABLE, "no table has so many men");
    const std::optional<ducktb::RatedTurn> best = best_turn(tables->base, root);
    if (!best) return ducktb::fail(DUCKTB_GAME_OVER, "the game is over: there is no legal move");
    *move = ducktb::to_c(*best);
    return DUCKTB_OK;
  });
}

const char* ducktb_last_error() { return ducktb::last_error().data(); }

const char* ducktb_version() { return DUCKTB_VERSION; }
