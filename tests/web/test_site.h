#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "../support/tables.h"
#include "../support/temp_dir.h"
#include "web/site.h"

namespace ducktb::web {

using Json = nlohmann::json;
using Parameters = std::map<std::string, std::string>;
using ::testing::HasSubstr;

// A site on a folder of its own, which holds just the tables that a test asks for.
class SiteTest : public ::testing::Test {
 protected:
  void add_tables(const std::vector<std::string_view>& names, Rules rules, Metric metric = Metric::dtm) const {
    const Variant variant = testing::variant_of(rules);
    const std::filesystem::path shared = testing::shared_tables(names, variant, metric);
    std::filesystem::create_directories(dir / name_of(rules));
    for (const std::string_view name : names) {
      const Material material = Material::parse(variant, name);
      std::filesystem::copy(table_path(shared, rules, metric, material),
                            table_path(dir.path(), rules, metric, material));
    }
  }

  void add_three_men(Rules rules, Metric metric = Metric::dtm) const {
    add_tables({"KvK", "KQvK", "KRvK", "KBvK", "KNvK", "KPvK"}, rules, metric);
  }

  SiteOptions options() const {
    SiteOptions settings;
    settings.build.dir = dir.path();
    return settings;
  }

  Reply get(const std::string& path, const Parameters& parameters = {}) {
    return site.answer({"GET", path, parameters});
  }

  Json json(const std::string& path, const Parameters& parameters) {
    const Reply reply = get(path, parameters);
    if (reply.status != 200) throw std::runtime_error(path + ": " + reply.body);
    return Json::parse(reply.body);
  }

  testing::TempDir dir;
  Site site{options()};
};

}  // namespace ducktb::web
