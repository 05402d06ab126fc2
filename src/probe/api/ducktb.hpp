// A C++17 wrapper around ducktb.h, which describes the types and the calls.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "ducktb.h"

namespace ducktb {

class ProbeError : public std::runtime_error {
 public:
  explicit ProbeError(ducktb_status status) : std::runtime_error(ducktb_last_error()), status_(status) {}
  ducktb_status status() const { return status_; }

 private:
  ducktb_status status_;
};

// Open tables, safe from many threads. A failure throws ProbeError, but for the cases that give an empty result.
class Tables {
 public:
  explicit Tables(const std::vector<std::string>& folders, const ducktb_options& options = {}) {
    std::vector<const char*> names;
    names.reserve(folders.size());
    for (const std::string& folder : folders) names.push_back(folder.c_str());
    ducktb_tables* opened = nullptr;
    require(ducktb_open(names.data(), names.size(), &options, &opened));
    tables_.reset(opened);
  }

  const ducktb_tables* get() const { return tables_.get(); }
  int most_men() const { return ducktb_most_men(get()); }

  ducktb_position parse_fen(const std::string& fen) const {
    ducktb_position position{};
    require(ducktb_parse_fen(get(), fen.c_str(), &position));
    return position;
  }

  // These two are empty if a table is missing, which is no error inside a search.
  std::optional<ducktb_entry> entry(const ducktb_position& position) const {
    return ask(ducktb_probe_entry, position, DUCKTB_MISSING_TABLE);
  }
  std::optional<ducktb_score> value(const ducktb_position& position) const {
    return ask(ducktb_probe_value, position, DUCKTB_MISSING_TABLE);
  }
  // Empty when the game is over.
  std::optional<ducktb_move> best_move(const ducktb_position& position) const {
    return ask(ducktb_best_move, position, DUCKTB_GAME_OVER);
  }
  // Empty when the game is over, or no table knows any move.
  std::vector<ducktb_ranked_move> rank_moves(const ducktb_position& position, bool repeated = false) const {
    std::vector<ducktb_ranked_move> moves(DUCKTB_MOST_MOVES);
    std::size_t count = 0;
    const ducktb_status status =
        ducktb_rank_moves(get(), &position, repeated ? 1 : 0, moves.data(), moves.size(), &count);
    if (status != DUCKTB_GAME_OVER && status != DUCKTB_MISSING_TABLE) require(status);
    moves.resize(count);
    return moves;
  }

 private:
  static void require(ducktb_status status) {
    if (status != DUCKTB_OK) throw ProbeError(status);
  }

  template <class Answer>
  std::optional<Answer> ask(ducktb_status (*call)(const ducktb_tables*, const ducktb_position*, Answer*),
                            const ducktb_position& position, ducktb_status no_answer) const {
    Answer answer{};
    const ducktb_status status = call(get(), &position, &answer);
    if (status == no_answer) return std::nullopt;
    require(status);
    return answer;
  }

  std::unique_ptr<ducktb_tables, void (*)(ducktb_tables*)> tables_{nullptr, ducktb_close};
};

}  // namespace ducktb
