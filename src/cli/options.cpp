#include "cli/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "chess/error.h"
#include "chess/text.h"
#include "probe/tablebase.h"

namespace ducktb {
namespace {

constexpr int max_threads = 4096;

// The power of 1024 that a unit in lower case stands for.
std::optional<int> unit_power(std::string_view unit) {
  if (unit.empty() || unit == "b") return 0;
  const std::size_t place = std::string_view("kmgtp").find(unit[0]);
  unit.remove_prefix(1);
  if (place == std::string_view::npos || !(unit.empty() || unit == "b" || unit == "i" || unit == "ib"))
    return std::nullopt;
  return static_cast<int>(place) + 1;
}

}  // namespace

Options::Options() {
  const char* from_environment = std::getenv("DUCKTB_DIR");
  dir = from_environment != nullptr && *from_environment != '\0' ? from_environment : "tables";
}

void Options::declare(Arguments& arguments) {
  arguments.path("--dir", "DIR", dir, "The tables' folder (default: $DUCKTB_DIR, else ./tables)");
  arguments.choice<Rules>("--rules", variant.rules, {{"duck", Rules::duck}, {"orthodox", Rules::orthodox}},
                          "The rule set (default: duck)");
  arguments.choice<Metric>("--metric", metric, {{"dtm", Metric::dtm}, {"dtc", Metric::dtc}, {"dtz", Metric::dtz}},
                           "Count plies to mate, conversion or a zeroing move (default: dtm)");
  const auto define_piece = [this](const std::string& definition) { variant.pieces.define(definition); };
  arguments.add("--piece", "X=BETZA", Arguments::Count::any, define_piece,
                "Define a piece, as in X=FAmW; may be repeated");
  arguments.number("--threads", threads, 1, max_threads, "Threads to use (default: all that are allowed)");
  const auto read_memory = [this](const std::string& size) { memory = parse_size(size); };
  arguments.option("--memory", "SIZE", read_memory, "The memory budget, as in 16G");
  arguments.choice<Compression>("--compression", compression,
                                {{"fast", Compression::fast}, {"best", Compression::best}},
                                "How hard to compress new tables (default: fast)");
  arguments.choice<Format>("--format", format, {{"text", Format::text}, {"tsv", Format::tsv}, {"json", Format::json}},
                           "The form of the results (default: text)");
}

Variant Options::variant_with_table_pieces() const {
  Variant adopted = variant;
  adopt_pieces(adopted, dir, metric);
  return adopted;
}

std::size_t Options::cache_bytes() const { return memory == 0 ? Tablebase::default_cache_bytes : memory / 2; }

BuildOptions Options::build_options() const {
  BuildOptions build;
  build.dir = dir;
  build.variant = variant_with_table_pieces();
  build.metric = metric;
  build.compression = compression;
  build.threads = threads;
  build.memory = memory;
  return build;
}

std::uint64_t parse_size(std::string_view text) {
  const std::string size = lower_case(trimmed(text));
  double amount = 0;
  const char* end = size.data() + size.size();
  const auto [unit, error] = std::from_chars(size.data(), end, amount, std::chars_format::fixed);
  const std::optional<int> power = unit_power(trimmed({unit, end}));
  const double bytes = std::ldexp(amount, 10 * power.value_or(0));
  if (error != std::errc{} || !power || !(bytes >= 1 && bytes < 0x1p62))
    throw InputError(fmt::format("{} is not a size; write one such as 256M, 1.5G or 16GiB", excerpt(text)));
  return static_cast<std::uint64_t>(bytes);
}

std::vector<Material> parse_materials(const Variant& variant, std::span<const std::string> texts) {
  std::vector<Material> materials;
  for (const std::string& text : texts) materials.push_back(Material::parse(variant, text));
  return materials;
}

}  // namespace ducktb
