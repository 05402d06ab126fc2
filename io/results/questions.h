#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "table/layout.h"

namespace ducktb::results {

// The men's squares by axis. The last place holds a1, from which any square can be measured.
using Squares = std::array<std::uint8_t, 8>;
constexpr int corner = 7;
static_assert(max_table_men <= corner);

Squares squares_of(const Position& men);

// For each two squares on one rank, file or diagonal.
struct LineTables {
  std::array<std::array<Bitboard, 64>, 64> between{};
  std::array<std::array<Bitboard, 64>, 64> beyond{};  // the second square, as seen from the first
};
const LineTables& line_tables();
inline Bitboard squares_between(Square a, Square b) { return line_tables().between[a][b]; }

// 64 entries in a run. The last man stands on each square in turn, unless the table is of the kings alone.
struct Row {
  Squares squares{};       // with the last man on a1
  Bitboard others = 0;     // where the other men stand
  Bitboard positions = 0;  // the entries that are positions
};

// Some entries of one row.
struct Cell {
  Bitboard lanes;
  std::uint32_t row;
};

// The rows of one chunk.
std::vector<Row> rows_of(const Layout& layout, Index chunk);

// Does one man stand at one of these offsets from another? A file holds it as it lies in memory.
struct Question {
  static constexpr int most = 256;
  static constexpr std::uint8_t open_line = 8;

  std::uint8_t from_and_flag = 0;           // with open_line, no man may stand between the two
  std::uint8_t to_axis = 0;                 // later than the first man, unless that is the corner
  std::array<std::uint16_t, 15> offsets{};  // by ranks + 7, a bit for each of files + 7

  int from() const { return from_and_flag & 7; }
  int to() const { return to_axis & 7; }
  bool needs_open_line() const { return (from_and_flag & open_line) != 0; }

  bool has_offset(Square a, Square b) const {
    return (offsets[rank_of(b) - rank_of(a) + 7] >> (file_of(b) - file_of(a) + 7) & 1) != 0;
  }
  bool ask(const Squares& squares, Bitboard occupied) const {
    const Square a = squares[from()];
    const Square b = squares[to()];
    return has_offset(a, b) && (!needs_open_line() || (squares_between(a, b) & occupied) == 0);
  }
  // Whether all entries of a row give one answer.
  bool is_of_whole_rows(int men) const { return to() != men - 1 && !needs_open_line(); }
  bool operator==(const Question&) const = default;
};
static_assert(sizeof(Question) == 32);

// A question that is put to a whole row at once.
class RowQuestion {
 public:
  RowQuestion(const Question& question, int men);

  // Calls use(ask), where ask(row) gives the lanes that answer yes. Each kind of question so gets a loop of its own.
  template <class Use>
  void with_asker(Use use) const {
    const auto targets = [this, from = from_](const Row& row) {
      Bitboard squares = 0;
      std::memcpy(&squares, &ranks_[file_of(row.squares[from])][7 - rank_of(row.squares[from])], sizeof squares);
      return squares;
    };
    const auto all_or_none = [targets, to = to_](const Row& row) { return 0 - (targets(row) >> row.squares[to] & 1); };
    if (!needs_open_line_) return to_ == last_man_ ? use(targets) : use(all_or_none);
    const LineTables& lines = line_tables();
    if (to_ != last_man_)
      return use([&lines, all_or_none, from = from_, to = to_](const Row& row) {
        const Bitboard between = lines.between[row.squares[from]][row.squares[to]];
        return all_or_none(row) & ((between & row.others) == 0 ? ~between : 0);
      });
    use([&lines, targets, from = from_, others = last_man_](const Row& row) {
      Bitboard hidden = 0;
      for (int man = 0; man < others; ++man) hidden |= lines.beyond[row.squares[from]][row.squares[man]];
      return targets(row) & ~hidden;
    });
  }

 private:
  int from_;
  int to_;
  int last_man_;
  bool needs_open_line_;
  std::array<std::array<std::uint8_t, 16>, 8> ranks_{};  // the offsets, as seen from each file
};

// Those that a writer chooses from. The ones of whole rows come last.
std::vector<Question> questions_for(const Variant& variant, const Layout& layout);

}  // namespace ducktb::results
