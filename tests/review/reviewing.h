#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "../support/rows.h"
#include "../support/tables.h"
#include "analysis/review/review.h"

namespace ducktb::testing {

inline std::string sample_game(const std::string& name) {
  return read_file(DUCKTB_SOURCE_DIR "/tests/data/games/" + name);
}

// Reviews games by a folder that holds just the tables that a test asks for.
class Reviewing : public ::testing::Test {
 protected:
  void add_tables(const std::vector<std::string_view>& names, Rules rules, Metric metric = Metric::dtm) const {
    const Variant variant = variant_of(rules);
    const std::filesystem::path shared = shared_tables(names, variant, metric);
    std::filesystem::create_directories(dir / name_of(rules));
    for (const std::string_view name : names) {
      const Material material = Material::parse(variant, name);
      std::filesystem::copy(table_path(shared, rules, metric, material),
                            table_path(dir.path(), rules, metric, material));
    }
  }

  std::vector<GameReview> review_all(std::string_view text) const {
    GameReader reader(LineReader::of_bytes(text, GameReader::most_line_bytes));
    std::vector<GameReview> reviews;
    while (std::optional<WrittenGame> written = reader.next())
      reviews.push_back(review_game(*written, reviews.size() + 1, tables, Rules::duck));
    return reviews;
  }

  GameReview review_one(std::string_view text) const {
    const std::vector<GameReview> reviews = review_all(text);
    EXPECT_EQ(reviews.size(), 1) << text;
    return reviews.at(0);
  }

  static std::string game_from(std::string_view fen, std::string_view moves) {
    return fmt::format("[FEN \"{}\"]\n\n{}\n", fen, moves);
  }

  TempDir dir;
  TablesAtHand duck{{dir.path()}, variant_of(Rules::duck), 32 << 20};
  TablesAtHand orthodox{{dir.path()}, variant_of(Rules::orthodox), 32 << 20};
  ReviewTables tables = [this](Rules rules) -> const TablesAtHand& { return rules == Rules::duck ? duck : orthodox; };
};

}  // namespace ducktb::testing
