#include "analysis/find/find.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/output/matches.h"
#include "cli/output/streams.h"
#include "cli/table_set.h"
#include "platform/resources.h"

namespace ducktb {
namespace {

class FindCommand final : public Command {
 public:
  FindCommand() : Command("find", "List, sample or count the positions that meet some filters") {}

  void declare(CLI::App& app) override {
    set_.declare(app, "As in KQvKR. White is the side typed first");
    declare_filters(app);
    const auto from = [](int least) { return number_between(least, std::numeric_limits<int>::max()); };
    CLI::Option* limit = app.add_option("--limit", limit_, "Stop after this many positions")->transform(from(0));
    CLI::Option* sample =
        app.add_option("--sample", sample_, "Choose this many from each table, uniformly")->transform(from(1));
    app.add_option("--seed", seed_, "Chooses the sample (1)")->transform(from(0))->needs(sample);
    app.add_flag("--count", counts_, "Print only how many there are on the whole board")->excludes(limit, sample);
    using enum MatchFormat;
    app.add_option("--format", format_, "How to print a position (default: fen)")
        ->transform(one_of<MatchFormat>(
            {{"fen", fen}, {"epd", epd}, {"tsv", tsv}, {"json", json}, {"pgn", pgn}, {"text", fen}}));
  }

  int run(const Options& options) override {
    const std::vector<Selection> selections = set_.select(options);
    const Query filters = read_filters();
    // A bad filter or a missing table is reported before any output.
    for_each_table(selections, filters, [&](const Tablebase& tables, const Query& query) {
      query.check(tables.variant(), tables.metric());
      if (format_ == MatchFormat::pgn && !counts_ && tables.metric() == Metric::wdl)
        throw InputError("results tables hold no depths, and so no line; use another --format or --metric");
      require_room_for_sample(tables.table(query.material).layout(), options);
    });
    run_on_threads(options.threads, [&] {
      for_each_table(selections, filters, [&](const Tablebase& tables, const Query& query) { search(tables, query); });
    });
    if (counts_)
      write_output(fmt::format("{}\n", found_));
    else if (cut_short_)
      print_message(fmt::format("The list was cut short by --limit {}: more positions meet the filters.", limit_));
    else if (found_ == 0)
      print_message("No position meets the filters.");
    return exit_done;
  }

 private:
  using Visit = std::function<void(const Tablebase&, const Query&)>;

  void declare_filters(CLI::App& app) {
    app.add_option("--side", side_, "The side to move")
        ->transform(one_of_numbers({{"w", white}, {"b", black}, {"white", white}, {"black", black}}));
    app.add_option("--result", results_, "For the side to move; may be a list, as in win,draw")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->take_all()
        ->transform(one_of_numbers({{"win", 1}, {"draw", 0}, {"loss", -1}}));
    app.add_option("--plies", plies_, "Won or lost in this many plies, as in 10-20, 10 or 10-")->type_name(":A-B");
    app.add_option("--on", men_, "A man stands there, as in Ke1 or k=a8,h,7,c3-f6; may be repeated")
        ->allow_extra_args(false)
        ->take_all()
        ->type_name(":MAN=SQUARES");
    app.add_flag("--duck-decides", flags_.duck_decides, "The result changes if the Duck has to leave its best square");
    app.add_flag("--zugzwang", flags_.zugzwang,
                 "The side to move loses, and the other would not win if it had to move");
    app.add_flag("--only-move", flags_.only_move, "Just one piece move keeps the result");
    app.add_flag("--only-duck", flags_.only_duck,
                 "Each piece move that keeps the result leaves the Duck one good square");
    app.add_flag("--quiet", flags_.quiet, "No tactic of three moves decides it");
  }

  Query read_filters() const {
    Query query = flags_;
    if (side_ >= 0) query.side = static_cast<Color>(side_);
    const auto wanted = [&](int result) { return results_.empty() || std::ranges::count(results_, result) > 0; };
    query.wins = wanted(1);
    query.draws = wanted(0);
    query.losses = wanted(-1);
    if (plies_) query.plies = PliesRange::parse(*plies_);
    for (const std::string& man : men_) query.men.push_back(ManOnSquares::parse(man));
    return query;
  }

  // Tables that lack a man of --on are passed over, unless all do.
  static void for_each_table(const std::vector<Selection>& selections, Query query, const Visit& visit) {
    bool visited = false;
    for (const Selection& selection : selections) {
      const Options& own = selection.options;
      const Tablebase tables(selection.places, own.variant, own.metric, own.cache_bytes());
      for (const Material& material : selection.materials) {
        query.material = material;
        if (query.absent_man() != nullptr) continue;
        visited = true;
        visit(tables, query);
      }
    }
    if (!visited) query.check(selections.back().options.variant, selections.back().options.metric);
  }

  void require_room_for_sample(const Layout& layout, const Options& options) const {
    const std::uint64_t room = options.memory != 0 ? options.memory / 4 : find_resources().default_budget() / 2;
    if (std::min({sample_, limit_, layout.size()}) * sample_bytes > room)
      throw InputError(fmt::format("the memory has room for a sample of {}; ask for fewer, or give a larger --memory",
                                   room / sample_bytes));
  }

  void search(const Tablebase& tables, const Query& query) {
    if (cut_short_) return;
    const auto write = [&](std::span<const Match> matches) {
      write_matches(tables, matches, format_);
      found_ += matches.size();
    };
    if (counts_)
      found_ += count_positions(tables, query);
    else if (sample_ == 0)
      cut_short_ = !list_positions(tables, query, limit_ - found_, write);
    else
      write_sample(tables, query, write);
  }

  // The limit shrinks the sample, since its first lines would be no uniform choice.
  void write_sample(const Tablebase& tables, const Query& query, const TakeMatches& write) {
    const std::uint64_t size = std::min(sample_, limit_ - found_);
    const std::uint64_t before = found_;
    if (size > 0) sample_list(tables, query, {size, seed_}, write);
    if (found_ - before == size)
      cut_short_ = size < sample_;
    else if (found_ > before)
      print_message(fmt::format("Only {} positions of {} meet the filters, so the sample is all of them.",
                                found_ - before, query.material.name()));
  }

  TableSet set_;
  Query flags_;
  int side_ = -1;
  std::vector<int> results_;
  std::optional<std::string> plies_;
  std::vector<std::string> men_;
  std::uint64_t limit_ = no_limit;
  std::uint64_t sample_ = 0;
  std::uint64_t seed_ = 1;
  bool counts_ = false;
  MatchFormat format_ = MatchFormat::fen;

  std::uint64_t found_ = 0;
  bool cut_short_ = false;
};

}  // namespace

std::unique_ptr<Command> make_find_command() { return std::make_unique<FindCommand>(); }

}  // namespace ducktb
