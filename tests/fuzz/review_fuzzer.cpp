#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "analysis/review/review.h"
#include "fuzz_target.h"

namespace {

using namespace ducktb;

// Duck KRvK and KvK are at hand.
const TablesAtHand& tables_for_fuzzing(Rules rules) {
  static const std::vector<std::filesystem::path> dirs{DUCKTB_SOURCE_DIR "/tests/data/format-1"};
  static const TablesAtHand duck(dirs, fuzz::with_custom_piece(Rules::duck), 16 << 20);
  static const TablesAtHand orthodox(dirs, fuzz::with_custom_piece(Rules::orthodox), 16 << 20);
  return rules == Rules::duck ? duck : orthodox;
}

GameReader reader_for_fuzzing(std::string_view text) {
  return GameReader(LineReader::of_bytes(text, GameReader::most_line_bytes));
}

}  // namespace

void ducktb::fuzz::test_one(const Variant& variant, std::string_view text) {
  if (!variant.has_duck()) return;  // a game names its own rules
  GameReader reader = reader_for_fuzzing(text);
  std::optional<WrittenGame> written;
  while (accepts([&] { written = reader.next(); }) && written) {
    const GameReview review = review_game(*written, 1, tables_for_fuzzing, Rules::duck);
    for (const unsigned char letter : review.error) require(letter >= ' ', "a message has no control characters");
    require(nlohmann::json::accept(review_as_json(review)), "the JSON is well formed");
    require(review_as_text(review).find('\x1b') == std::string::npos, "the text cannot steer a terminal");
    if (review.positions.empty()) continue;

    const std::string pgn = '\n' + review_as_pgn(review);
    GameReader second_reader = reader_for_fuzzing(pgn);
    const GameReview again = review_game(second_reader.next().value(), 1, tables_for_fuzzing, Rules::duck);
    require(again.error.empty() && !second_reader.next(), "the annotated PGN is one sound game");
    require(again.positions.size() == review.positions.size(), "the annotated PGN has the same moves");
    require(review_as_tsv(again, Metric::dtm) == review_as_tsv(review, Metric::dtm), "and gets the same verdicts");
  }
}
