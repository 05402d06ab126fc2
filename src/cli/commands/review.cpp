#include "analysis/review/review.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/error.h"
#include "builder/plan/cure.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/streams.h"
#include "probe/live_tables.h"

namespace ducktb {
namespace {

enum class ReviewFormat : std::uint8_t { text, tsv, json, pgn };

// For each table, the number of games in which it is the next to build.
class TableWishes {
 public:
  void add(const GameReview& review) {
    if (!review.further_tables.empty())
      ++games_[{review.variant->rules, Metric::dtm, review.further_tables.front().material}];
    for (const WantedTable& table : review.dtz_tables) ++games_[{review.variant->rules, Metric::dtz, table.material}];
  }

  void print(const ReviewTables& tables, const std::filesystem::path& dir) const {
    constexpr std::size_t most_lines = 5;
    std::vector<std::pair<Key, std::uint64_t>> wishes(games_.begin(), games_.end());
    std::stable_sort(wishes.begin(), wishes.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
    wishes.resize(std::min(wishes.size(), most_lines));
    for (const auto& [key, games] : wishes) {
      const auto& [rules, metric, material] = key;
      print_message(fmt::format("{} would {} in {} {}: {}{}", material.name(),
                                metric == Metric::dtm ? "reach further back" : "settle the 50-move rule", games,
                                games == 1 ? "game" : "games",
                                build_command(material, tables(rules).variant(), metric, dir),
                                material.men() > 5 ? " (`plan` it first: it may take terabytes)" : ""));
    }
  }

 private:
  using Key = std::tuple<Rules, Metric, Material>;
  std::map<Key, std::uint64_t> games_;
};

class ReviewCommand final : public Command {
 public:
  ReviewCommand() : Command("review", "Judge each turn in the endings of games") {}

  void declare(CLI::App& app) override {
    using enum ReviewFormat;
    app.add_option("FILE", files_, "Games in PGN or chess.com's PGN4; - is standard input")->required()->take_all();
    app.add_option("--format", format_, "pgn is the games with the verdicts as comments (default: text)")
        ->transform(one_of<ReviewFormat>({{"text", text}, {"tsv", tsv}, {"json", json}, {"pgn", pgn}}));
  }

  int run(const Options& options) override {
    const LiveTables live({options.dir}, options.variant.pieces, options.cache_bytes(), options.metric);
    const ReviewTables tables = [&](Rules rules) -> const TablesAtHand& { return live.current(rules); };
    if (format_ == ReviewFormat::json) write_output("{\"games\":[\n");
    for (const std::string& file : files_) review_file(file, tables, options);
    if (format_ == ReviewFormat::json) write_output("\n]}\n");
    flush_output();
    wishes_.print(tables, options.dir);
    return status_;
  }

 private:
  // A file that cannot be read does not stop the others.
  void review_file(const std::string& file, const ReviewTables& tables, const Options& options) {
    const std::string name = file == "-" ? "standard input" : file;
    const std::uint64_t games_before = games_;
    try {
      GameReader reader(LineReader(file, GameReader::most_line_bytes, flush_output));
      while (std::optional<WrittenGame> written = reader.next()) {
        const GameReview review = review_game(std::move(*written), ++games_, tables, options.variant.rules);
        write(review, options.metric);
        wishes_.add(review);
        if (!review.warning.empty())
          report(fmt::format("{}:{}: game {}: {}", name, review.written.line, games_, review.warning), exit_done);
        if (!review.error.empty())
          report(fmt::format("{}:{}: game {}: {}", name, review.error_line, games_, review.error), exit_failure);
      }
      if (games_ == games_before) report(name + ": there is no game in it: give PGN or PGN4", exit_failure);
    } catch (const InputError& error) {
      const std::string reason = error.what();
      report(reason.starts_with("cannot read") ? reason : name + ": " + reason, exit_wrong_use);
    }
  }

  void write(const GameReview& review, Metric metric) const {
    const bool first = review.number == 1;
    if (format_ == ReviewFormat::text) write_output((first ? "" : "\n") + review_as_text(review));
    if (format_ == ReviewFormat::tsv) write_output(review_as_tsv(review, metric));
    if (format_ == ReviewFormat::json) write_output((first ? "" : ",\n") + review_as_json(review));
    if (format_ == ReviewFormat::pgn) write_output(review_as_pgn(review) + '\n');
  }

  void report(const std::string& message, int status) {
    flush_output();
    print_message(message);
    status_ = std::max(status_, status);
  }

  std::vector<std::string> files_;
  ReviewFormat format_ = ReviewFormat::text;
  std::uint64_t games_ = 0;
  TableWishes wishes_;
  int status_ = exit_done;
};

}  // namespace

std::unique_ptr<Command> make_review_command() { return std::make_unique<ReviewCommand>(); }

}  // namespace ducktb
