#include "engine/variants.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "chess/game.h"

namespace ducktb {

NamedVariant find_variant(std::string_view name, char piece) {
  const std::string chess_start(start_fen);
  const std::string lower = lower_case(name);
  if (lower == "duck") return {Rules::duck, chess_start};
  if (lower == "normal" || lower == "chess") return {Rules::orthodox, chess_start};
  if (lower == "spartan") return {Rules::orthodox, std::string(spartan_start_fen)};
  if (lower != "egt-d")
    throw InputError(fmt::format("{} is not a variant; use duck, normal, spartan or egt-D", excerpt(name)));
  if (piece == 'P') return {Rules::duck, "4k3/8/8/8/8/8/3P4/4K3 w - - 0 1", true};
  return {Rules::duck, fmt::format("4k3/8/8/8/8/8/8/3{}K3 w - - 0 1", piece), true};
}

std::string egt_pieces(const PieceSet& pieces) {
  std::string letters = "QRBNPAGWMCEL";
  for (char kind = 'A'; kind <= 'Z'; ++kind)
    if (pieces.has(kind) && !is_builtin(kind)) letters += kind;
  return letters;
}

char parse_egt_piece(const PieceSet& pieces, std::string_view text) {
  const std::string letters = egt_pieces(pieces);
  if (text.size() != 1 || !is_one_of(to_upper(text[0]), letters))
    throw InputError(fmt::format("the piece is {}, not one of {}", excerpt(text), letters));
  return to_upper(text[0]);
}

}  // namespace ducktb
