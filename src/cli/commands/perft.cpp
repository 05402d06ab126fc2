#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/input/batch_line.h"
#include "cli/output/streams.h"
#include "platform/own_command.h"

namespace ducktb {
namespace {

// One ply more would take days, even with few men.
constexpr int max_perft_depth(Rules rules) { return rules == Rules::duck ? 5 : 10; }

class PerftCommand final : public Command {
 public:
  PerftCommand() : Command("perft", "Count the move sequences of a given length") {}

  void declare(CLI::App& app) override {
    app.add_option("FEN_AND_DEPTH", words_, "A position, then the depth in plies")->required();
  }

  int run(const Options& options) override {
    const int depth = read_depth(options.variant.rules);
    const std::string fen = fmt::to_string(fmt::join(words_.begin(), words_.end() - 1, " "));
    const Variant variant = options.variant_with_table_pieces();
    const Position position = parse_game_fen(variant, fen_in_line(fen));
    write_output(fmt::format("{}\n", depth == 0 ? 1 : count_by_move(variant, position, depth, options.format)));
    return exit_done;
  }

 private:
  int read_depth(Rules rules) const {
    if (words_.size() < 2)
      throw InputError(fmt::format("perft takes a FEN and a depth, as in `{} perft FEN 3`", own_command()));
    const std::optional<int> depth = parse_count(words_.back(), max_perft_depth(rules));
    if (!depth) {
      throw InputError(fmt::format("the depth is {}, but under {} rules it must be a number from 0 to {}",
                                   excerpt(words_.back()), name_of(rules), max_perft_depth(rules)));
    }
    return *depth;
  }

  // JSON gets the total alone, which is a JSON document.
  static std::uint64_t count_by_move(const Variant& variant, const Position& position, int depth, Format format) {
    std::uint64_t total = 0;
    for (const Move& move : legal_moves(variant, position)) {
      const std::uint64_t leaves = perft_after(variant, position, move, depth);
      total += leaves;
      if (format == Format::json) continue;
      write_output(fmt::format("{}{}{}\n", to_uci({move}), format == Format::tsv ? "\t" : ": ", leaves));
      flush_output();
    }
    return total;
  }

  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Command> make_perft_command() { return std::make_unique<PerftCommand>(); }

}  // namespace ducktb
