#include "cli/options.h"

#include <fmt/format.h>

#include <cstdlib>

#include "base/error.h"
#include "cli/arguments.h"
#include "probe/tablebase.h"

namespace ducktb {
namespace {

constexpr int max_threads = 4096;

}  // namespace

Options::Options() {
  const char* from_environment = std::getenv("DUCKTB_DIR");
  dir = from_environment != nullptr && *from_environment != '\0' ? from_environment : "tables";
}

void Options::declare(CLI::App& app) {
  app.add_option("--dir", dir, "The tables' folder (default: $DUCKTB_DIR, else ./tables)")->transform(some_path("DIR"));
  app.add_option("--rules", variant.rules, "The rule set (default: duck)")
      ->transform(one_of<Rules>({{"duck", Rules::duck}, {"orthodox", Rules::orthodox}}));
  app.add_option("--metric", metric, "Plies to mate, conversion or a zeroing move, or results alone (default: dtm)")
      ->transform(
          one_of<Metric>({{"dtm", Metric::dtm}, {"dtc", Metric::dtc}, {"dtz", Metric::dtz}, {"wdl", Metric::wdl}}));
  const auto define_piece = [this](const std::string& definition) {
    try {
      variant.pieces.define(definition);
    } catch (const InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  app.add_option("--piece", "Define a piece, as in X=FAmW; may be repeated")
      ->take_all()
      ->check(CLI::Validator(define_piece, "X=BETZA"));
  app.add_option("--threads", threads, "Threads to use (default: all that are allowed)")
      ->transform(number_between(1, max_threads));
  app.add_option("--memory", memory, "The memory budget, as in 16G")->transform(size_in_bytes());
  app.add_option("--compression", compression, "How hard to compress new tables (default: fast)")
      ->transform(one_of<Compression>(
          {{"fast", Compression::fast}, {"best", Compression::best}, {"packed", Compression::packed}}));
  if (app.get_option_no_throw("--format") != nullptr) return;  // the command has forms of its own
  app.add_option("--format", format, "The form of the results (default: text)")
      ->transform(one_of<Format>({{"text", Format::text}, {"tsv", Format::tsv}, {"json", Format::json}}));
}

Variant Options::variant_with_table_pieces() const {
  Variant adopted = variant;
  adopt_pieces(adopted, dir, metric);
  return adopted;
}

std::size_t Options::cache_bytes() const { return memory == 0 ? Tablebase::default_cache_bytes : memory / 2; }

void Options::report_no_tables() const {
  throw MissingTable(fmt::format("{} has no {} tables for {} rules: check --dir, --rules and --metric", dir.string(),
                                 name_of(metric), name_of(variant.rules)));
}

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

}  // namespace ducktb
