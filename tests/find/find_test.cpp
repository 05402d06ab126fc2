#include "analysis/find/find.h"

#include <gmock/gmock.h>

#include <map>

#include "../support/tables.h"
#include "brute_force.h"
#include "chess/fen.h"
#include "platform/resources.h"

namespace ducktb::testing {
namespace {

// A table, and a query of it that a test narrows.
struct Enquiry {
  explicit Enquiry(std::string_view name, Rules rules = Rules::duck, std::initializer_list<std::string_view> men = {},
                   Metric metric = Metric::dtm)
      : tables({shared_tables({name}, variant_of(rules), metric)}, variant_of(rules), metric) {
    query.material = Material::parse(tables.variant(), name);
    for (const std::string_view man : men) query.men.push_back(ManOnSquares::parse(man));
  }

  Enquiry& with(bool Query::*filter, bool value = true) {
    query.*filter = value;
    return *this;
  }

  std::vector<std::string> fens(std::optional<SampleRequest> sample = std::nullopt) const {
    std::vector<std::string> all;
    const auto take = [&](std::span<const Match> matches) {
      for (const Match& match : matches) all.push_back(to_fen(match.position));
    };
    if (sample)
      sample_list(tables, query, *sample, take);
    else
      EXPECT_TRUE(list_positions(tables, query, no_limit, take));
    return all;
  }

  void expect_brute_force() const {
    SCOPED_TRACE(query.material.name());
    const BruteForce brute(tables, query);
    EXPECT_GT(brute.placements, 0);
    EXPECT_EQ(count_positions(tables, query), brute.placements);
    std::vector<std::uint64_t> listed;
    list_positions(tables, query, no_limit, [&](std::span<const Match> matches) {
      for (const auto& [position, score, entry] : matches) {
        listed.push_back(brute.key_of(position));
        ASSERT_TRUE(Material::of(position) == query.material && brute.passes_by_entry(position) &&
                    brute.shows(position) && score == value_of(tables, position) &&
                    entry == tables.stored_entry(position) &&
                    (position.duck != no_square) == tables.variant().has_duck())
            << to_fen(position);
      }
    });
    std::ranges::sort(listed);
    EXPECT_TRUE(std::ranges::equal(listed, brute.positions)) << listed.size() << " of " << brute.positions.size();
  }

  Tablebase tables;
  Query query;
};

TEST(Find, TakesBareKings) { Enquiry("KvK").expect_brute_force(); }

TEST(Find, TakesEveryFilterOnAFewSquares) {
  for (const auto filter : {&Query::duck_decides, &Query::only_move, &Query::only_duck, &Query::quiet})
    Enquiry("KvKP", Rules::duck, {"p=e4", "k=d5,f6", "K=c2-f3"}).with(filter).expect_brute_force();
  Enquiry("KKvK", Rules::orthodox, {"k=b1", "K=c3"}).expect_brute_force();
}

#ifndef DUCKTB_SANITIZED  // millions of placements
TEST(Find, ListsEachPositionOnceAsBruteForceDoes) {
  Enquiry("KRvK").expect_brute_force();
  Enquiry("KvKP").with(&Query::duck_decides).expect_brute_force();
  Enquiry("KPvK", Rules::orthodox).with(&Query::wins, false).with(&Query::draws, false).expect_brute_force();
}

TEST(Find, HeedsSidePliesAndSquaresInTheColoursAsTyped) {
  Enquiry enquiry("KvKR", Rules::duck, {"K=h,7", "r=c3-f6"});
  enquiry.query.side = black;
  enquiry.query.plies = {1, 21};
  enquiry.expect_brute_force();
}

TEST(Find, TakesLikeMenInAnyOrder) {
  Enquiry("KNNvK", Rules::orthodox, {"K=a1,d4", "k=c3,h8,e4", "N=b"}).expect_brute_force();
  Enquiry("KPPvK", Rules::orthodox, {"K=a1,h1", "k=e8,d8", "P=7"}).expect_brute_force();
  Enquiry("KKvK", Rules::orthodox, {"k=b1,d4"}).expect_brute_force();
}

TEST(Find, SearchesAsBruteForceDoes) {
  Enquiry("KPvK", Rules::orthodox).with(&Query::zugzwang).expect_brute_force();
  Enquiry("KPvK", Rules::duck, {"P=b7,e5", "K=a-c"}).with(&Query::zugzwang).expect_brute_force();
  Enquiry("KPvK", Rules::orthodox, {"P=b2,g6"}).with(&Query::only_move).expect_brute_force();
  Enquiry("KPvK", Rules::orthodox, {"P=c5"}, Metric::dtz).with(&Query::quiet).expect_brute_force();
  for (const auto filter : {&Query::only_move, &Query::only_duck, &Query::quiet})
    Enquiry("KvKP", Rules::duck, {"p=e4", "k=d5,f6"}).with(filter).expect_brute_force();
  Enquiry("KPvK", Rules::duck, {"K=c3", "P=d4"}).with(&Query::only_move).with(&Query::quiet).expect_brute_force();
}

TEST(Find, CountsAsTheStatisticsDo) {
  for (const auto& [name, rules] :
       {std::pair{"KPvK", Rules::duck}, {"KRvKN", Rules::duck}, {"KNNvK", Rules::orthodox}}) {
    for (const Color side : {white, black}) {
      Enquiry enquiry(name, rules);
      const SideStatistics& stored = enquiry.tables.table(enquiry.query.material).info().statistics[side];
      enquiry.query.side = side;
      EXPECT_EQ(count_positions(enquiry.tables, enquiry.query), stored.wins + stored.draws + stored.losses);
      enquiry.with(&Query::losses, false).query.plies = PliesRange();
      EXPECT_EQ(count_positions(enquiry.tables, enquiry.query), stored.wins);
    }
  }
}

// These numbers are published.
TEST(Find, HasTheKnownZugzwangsOfOrthodoxChess) {
  EXPECT_EQ(Enquiry("KPvK", Rules::orthodox).with(&Query::zugzwang).fens().size(), 80);
  EXPECT_EQ(Enquiry("KRvKN", Rules::orthodox).with(&Query::zugzwang).fens().size(), 18);
}
#endif

TEST(FindSample, IsPartOfTheListAndTheSameForAnyThreads) {
  Enquiry enquiry("KRvK", Rules::duck, {"R=a"});
  std::vector<std::string> list = enquiry.fens();
  std::vector<std::string> sample;
  run_on_threads(1, [&] { sample = enquiry.fens({{1000, 5}}); });
  run_on_threads(3, [&] { EXPECT_EQ(enquiry.fens({{1000, 5}}), sample); });
  EXPECT_NE(enquiry.fens({{1000, 6}}), sample);
  EXPECT_EQ(enquiry.fens({{list.size() + 1, 5}}), list);
  EXPECT_EQ(sample.size(), 1000);
  std::ranges::sort(list);
  std::ranges::sort(sample);
  EXPECT_TRUE(std::ranges::includes(list, sample));
}

TEST(FindSample, GivesEachPositionTheSameChance) {
  const Enquiry enquiry("KvK", Rules::duck, {"K=b2"});
  const std::vector<std::string> list = enquiry.fens();
  constexpr int expected = 20;
  std::map<std::string, int> times;
  for (std::uint64_t seed = 0; seed < expected * list.size() / 2; ++seed)
    for (const std::string& fen : enquiry.fens({{2, seed}})) ++times[fen];
  double chi_square = 0;
  for (const std::string& fen : list)
    chi_square += (times[fen] - expected) * (times[fen] - expected) / double{expected};
  ASSERT_EQ(list.size(), 70);
  EXPECT_LT(chi_square, 112);  // one in a thousand, with 69 degrees of freedom
}

TEST(FindSample, GivesUpAtItsBound) {
  EXPECT_THAT(Enquiry("KRvK").fens({{5000, 1, 1000}}).size(),
              ::testing::AllOf(::testing::Gt(500), ::testing::Lt(1200)));
}

}  // namespace
}  // namespace ducktb::testing
