#include <nlohmann/json.hpp>

#include "../support/run_program.h"
#include "reviewing.h"

namespace ducktb::testing {
namespace {

using ::testing::HasSubstr;

class ReviewingFiles : public Reviewing {
 protected:
  ProgramResult review(Arguments arguments, std::string_view input = {}) const {
    arguments.insert(arguments.begin(), {"review", "--dir", dir.string()});
    return run_ducktb(arguments, input);
  }

  const std::string samples = DUCKTB_SOURCE_DIR "/tests/data/games/";
};

TEST_F(ReviewingFiles, NumbersGamesAcrossFilesAndGoesOnAfterErrors) {
  add_tables({"KvK", "KQvK"}, Rules::duck);
  const Arguments files{"-", samples + "short.pgn4"};
  const std::string bad = "[Variant \"Duck\"]\n\n1. e4,e6\ne5,a3 *\n";
  const ProgramResult tsv = review({"--format", "tsv", files[0], files[1]}, bad);
  EXPECT_EQ(tsv.status, 1);
  EXPECT_EQ(tsv.err, "standard input:4: game 1: illegal move 1... e5,a3: the Duck is in the way\n");
  ASSERT_EQ(lines_of(tsv.out).size(), 3);
  EXPECT_EQ(lines_of(tsv.out)[0], "2\t0\t4k3/8/8/8/4*3/8/8/3QK3 w - - 0 1\twin\t15\td1d6,d6f7\td1d6,d6f7\tbest");
  EXPECT_THAT(lines_of(tsv.out)[2], HasSubstr("w - - 2 2\twin\t13\t\t"));

  const ProgramResult json = review({"--format", "json", dir / "absent", files[0], files[1]}, bad);
  EXPECT_EQ(json.status, 2);
  EXPECT_THAT(json.err, HasSubstr("absent"));
  EXPECT_EQ(nlohmann::json::parse(json.out)["games"].size(), 2);
  EXPECT_EQ(review({"-"}).status, 1) << "an empty file has no game";
}

TEST_F(ReviewingFiles, NamesTheTableToBuild) {
  const ProgramResult run = review({samples + "whole.pgn"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("further back: KNvKP (from move 51), KNPvKP (from move 48)"));
  EXPECT_THAT(run.err, HasSubstr("build KNvKP"));
}

#ifndef DUCKTB_SANITIZED  // a sanitizer keeps what is freed
TEST_F(ReviewingFiles, TenThousandGamesTakeTheMemoryOfAHundred) {
  add_tables({"KvK", "KQvK"}, Rules::duck);
  const std::string game = "[Event \"" + std::string(1000, 'x') + "\"]\n" + sample_game("short.pgn");
  // A child's peak counts this process's own, which must stay small until both have begun.
  for (const int games : {100, 10'000}) {
    std::ofstream file(dir / std::to_string(games));
    for (int copy = 0; copy < games; ++copy) file << game;
  }
  const ProgramResult few = review({dir / "100", "--format", "json"});
  const ProgramResult many = review({dir / "10000", "--format", "json"});
  EXPECT_THAT(many.out, HasSubstr("\"number\":10000,"));
  EXPECT_LT(many.peak_bytes, few.peak_bytes + (4 << 20));
}
#endif

}  // namespace
}  // namespace ducktb::testing
