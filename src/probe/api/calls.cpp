#include "probe/api/calls.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "chess/notation.h"

namespace ducktb {
namespace {

using ErrorLine = std::array<char, 1024>;

ErrorLine& last_error() {
  thread_local ErrorLine line{};
  return line;
}

}  // namespace

ducktb_status fail(ducktb_status status, std::string_view reason) {
  ErrorLine& line = last_error();
  line[reason.copy(line.data(), line.size() - 1)] = '\0';
  return status;
}

ducktb_status fail_on_null() { return fail(DUCKTB_BAD_ARGUMENT, "an argument is a null pointer"); }

ducktb_status fail_on_missing(const MissingMaterial& missing) {
  return with_status([&] {
    const bool must_pack = !reads_dense_tables && missing.metric != Metric::wdl;
    return fail(
        DUCKTB_MISSING_TABLE,
        fmt::format("the table {0} is missing; build it with: ducktb build {0} --rules {1} --metric {2}{3} --dir {4}",
                    missing.material.name(), name_of(missing.variant.rules), name_of(missing.metric),
                    must_pack ? " --compression packed" : "", quoted_for_shell(missing.dir.string())));
  });
}

ducktb_score to_c(Score score) {
  if (score.is_illegal()) throw InputError("illegal position: the side not to move is in check");
  return {score.is_win() ? DUCKTB_WIN : score.is_loss() ? DUCKTB_LOSS : DUCKTB_DRAW, score.plies()};
}

ducktb_entry to_c(Entry entry) { return {to_c(entry.score), to_c(entry.second), entry.square}; }

ducktb_move to_c(const Turn& turn, Score score) {
  ducktb_move result{turn.move.from, turn.move.to, turn.duck, turn.move.promotion, {}, to_c(score)};
  to_uci(turn).copy(result.uci, sizeof result.uci - 1);
  return result;
}

}  // namespace ducktb

const char* ducktb_last_error() { return ducktb::last_error().data(); }
