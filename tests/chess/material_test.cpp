#include "table/material.h"

#include "chess_support.h"

namespace ducktb::testing {
namespace {

std::string file_name(std::string_view text) {
  Variant variant = orthodox_chess;
  variant.pieces.define("X=W");
  return Material::parse(variant, text).canonical().name();
}

std::vector<std::string> successors_of(const Variant& variant, std::string_view text) {
  std::vector<std::string> names;
  for (const Material& material : Material::parse(variant, text).successors(variant)) names.push_back(material.name());
  return names;
}

TEST(Material, EverySpellingLeadsToOneFile) {
  for (const char* text : {"KQvKR", "KQKR", "kqkr", "KQ-KR", "KRvKQ", "RKvQK", "kqVkr", " KQ vs KR ", "KQ_KR", "QKKR"})
    EXPECT_EQ(file_name(text), "KQvKR") << text;
  EXPECT_EQ(Material::parse(duck_chess, "krkq").name(), "KRvKQ");
  Variant with_s;
  with_s.pieces.define("S=W");
  EXPECT_EQ(Material::parse(with_s, "kqvsk").name(), "KQvKS");
}

TEST(Material, MoreMenComeFirstThenTheStronger) {
  EXPECT_EQ(file_name("KQvKPN"), "KNPvKQ");
  EXPECT_EQ(file_name("KvKYPXN"), "KNXPYvK");
  EXPECT_EQ(file_name("KRRvKQP"), "KQPvKRR");
  EXPECT_EQ(file_name("KKvKQ"), "KQvKK");
  EXPECT_EQ(file_name("KKvKR"), "KRvKK");
  EXPECT_EQ(file_name("KMvKK"), "KKvKM");
  EXPECT_EQ(file_name("KRvCKK"), "KKCvKR");
}

TEST(Material, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"", "needs a king"},          {"KQR", "needs a king"},
      {"KQvR", "Black has no king"}, {"KQKK", "put a v"},
      {"QKRK", "put a v"},           {"KvKvK", "more than two sides"},
      {"KZvK", "--piece Z="},        {"K2vK", "'2' is not a piece"},
      {"KKKvK", "3 kings"},          {"KKvKH", "only one side"},
      {"KQQQvKQQQ", "too many men"}};
  for (const auto& each : cases) EXPECT_THAT(refusal([&] { file_name(each.first); }), HasSubstr(each.second));
  EXPECT_THAT(refusal([] { Material::parse(duck_chess, "KQvKK"); }), HasSubstr("--rules orthodox"));
}

TEST(Material, Successors) {
  EXPECT_THAT(successors_of(duck_chess, "KvK"), ElementsAre());
  EXPECT_THAT(successors_of(orthodox_chess, "KQvKK"), ElementsAre("KKvK", "KQvK"));
  EXPECT_THAT(successors_of(duck_chess, "KHvK"), ElementsAre("KvK", "KCvK", "KGvK", "KLvK", "KWvK"));
  EXPECT_THAT(successors_of(orthodox_chess, "KHvK"), ElementsAre("KvK", "KCvK", "KGvK", "KKvK", "KLvK", "KWvK"));
  EXPECT_THAT(successors_of(duck_chess, "KRvKP"),
              ElementsAre("KBvK", "KNvK", "KPvK", "KQvK", "KQvKR", "KRvK", "KRvKB", "KRvKN", "KRvKR"));
  EXPECT_THAT(successors_of(duck_chess, "KPvKP"), ElementsAre("KBvKP", "KNvKP", "KPvK", "KQvKP", "KRvKP"));
}

TEST(Material, StandardSetsHaveTheKnownSizes) {
  EXPECT_EQ(standard_materials(3).size(), 1U + 5);
  EXPECT_EQ(standard_materials(5).size(), 1U + 5 + 30 + 110);
  EXPECT_EQ(standard_materials(6).size(), 1U + 5 + 30 + 110 + 365);
}

}  // namespace
}  // namespace ducktb::testing
