#include "io/results/questions.h"

#include <algorithm>
#include <cstdlib>

namespace ducktb::results {

const LineTables& line_tables() {
  static const LineTables tables = [] {
    LineTables lines;
    for (Square a = 0; a < 64; ++a) {
      for (const Square next : SquaresOf(neighbours(a))) {
        const Offset step{file_of(next) - file_of(a), rank_of(next) - rank_of(a)};
        Bitboard passed = 0;
        for (Square b = next;; b += step.delta()) {
          lines.between[a][b] = passed;
          for (const Square blocker : SquaresOf(passed)) lines.beyond[a][blocker] |= bit(b);
          passed |= bit(b);
          if (!on_board(file_of(b) + step.files, rank_of(b) + step.ranks)) break;
        }
      }
    }
    return lines;
  }();
  return tables;
}

namespace {

bool has_rows(const Layout& layout) { return layout.pieces() > 0 || layout.has_every_pair(); }

void place_others(Row& row, int men, int moved, Square square) {
  row.squares[moved] = static_cast<std::uint8_t>(square);
  row.others = 0;
  for (int axis = 0; axis < men - 1; ++axis) row.others |= bit(row.squares[axis]);
  row.positions = count(row.others) == men - 1 ? ~row.others : 0;
}

using Offsets = decltype(Question::offsets);

void add_offset(Offsets& offsets, int files, int ranks) {
  if (std::abs(files) <= 7 && std::abs(ranks) <= 7) offsets[ranks + 7] |= 1U << (files + 7);
}

template <class Test>
Offsets offsets_where(Test test) {
  Offsets offsets{};
  for (int files = -7; files <= 7; ++files)
    for (int ranks = -7; ranks <= 7; ++ranks)
      if (test(files, ranks)) add_offset(offsets, files, ranks);
  return offsets;
}

// Where a man captures, as seen from him if `sign` is 1, and from his victim if it is -1.
struct CaptureOffsets {
  CaptureOffsets(std::span<const Ray> rays, int sign) {
    for (const Ray& ray : rays) {
      if (!allows(ray.mode, true)) continue;
      const Offset hop{sign * ray.hop.files, sign * ray.hop.ranks};
      add_offset(one_hop, hop.files, hop.ranks);
      if (ray.range > 1) add_offset(two_hops, 2 * hop.files, 2 * hop.ranks);
      for (int hops = 1; hops <= ray.range; ++hops) add_offset(any_hops, hops * hop.files, hops * hop.ranks);
      for (const Ray& first : rays)
        if (allows(first.mode, false))
          add_offset(after_a_move, sign * first.hop.files + hop.files, sign * first.hop.ranks + hop.ranks);
    }
  }

  Offsets one_hop{};
  Offsets two_hops{};
  Offsets any_hops{};
  Offsets after_a_move{};
};

void add_question(std::vector<Question>& questions, std::size_t first_of_pair, int from, int to,
                  const Offsets& offsets) {
  const Question question{static_cast<std::uint8_t>(from), static_cast<std::uint8_t>(to), offsets};
  const std::span of_pair = std::span(questions).subspan(first_of_pair);
  if (offsets != Offsets{} && std::ranges::find(of_pair, question) == of_pair.end()) questions.push_back(question);
}

std::vector<Offsets> offsets_for_any_pair() {
  std::vector<Offsets> all;
  for (int most = 1; most <= 3; ++most)
    all.push_back(
        offsets_where([=](int files, int ranks) { return std::max(std::abs(files), std::abs(ranks)) <= most; }));
  all.push_back(offsets_where([](int files, int ranks) { return (files + ranks) % 2 == 0; }));
  return all;
}

std::vector<Offsets> offsets_from_corner() {
  std::vector<Offsets> all;
  for (int first = 1; first < 8; ++first) {
    all.push_back(offsets_where([=](int files, int) { return files >= first; }));
    all.push_back(offsets_where([=](int, int ranks) { return ranks >= first; }));
  }
  all.push_back(offsets_where([](int files, int ranks) { return files % 7 == 0 || ranks % 7 == 0; }));
  return all;
}

}  // namespace

Squares squares_of(const Position& men) {
  Squares squares{};
  for (int axis = 0; axis < men.size; ++axis) squares[axis] = men.slots[axis].square;
  return squares;
}

std::vector<Row> rows_of(const Layout& layout, Index chunk) {
  std::vector<Row> rows(layout.chunk_entries() / 64);
  const int men = layout.material().men();
  Index first = chunk << layout.chunk_bits();
  for (Row& row : rows) {
    if (!has_rows(layout)) {
      for (int lane = 0; lane < 64; ++lane) row.positions |= layout.position_at(first + lane) ? bit(lane) : 0;
    } else if (first % (64 * 64) != 0 && layout.pieces() != 1) {
      // Only the last man but one has moved.
      row = *(&row - 1);
      if (row.others != 0) place_others(row, men, men - 2, static_cast<Square>(first / 64 % 64));
    } else if (layout.cell_of(first).pair < layout.pairs().size()) {
      row.squares = squares_of(layout.men_at(first));
      place_others(row, men, men - 1, 0);
    }
    first += 64;
  }
  return rows;
}

RowQuestion::RowQuestion(const Question& question, int men)
    : from_(question.from()), to_(question.to()), last_man_(men - 1), needs_open_line_(question.needs_open_line()) {
  std::array<std::uint16_t, 16> offsets{};
  std::ranges::copy(question.offsets, offsets.begin());
  for (int file = 0; file < 8; ++file) {
#pragma omp simd
    for (std::size_t rank = 0; rank < offsets.size(); ++rank)
      ranks_[file][rank] = static_cast<std::uint8_t>(offsets[rank] >> (7 - file));
  }
}

std::vector<Question> questions_for(const Variant& variant, const Layout& layout) {
  static const std::vector<Offsets> for_any_pair = offsets_for_any_pair();
  static const std::vector<Offsets> from_corner = offsets_from_corner();
  std::vector<Question> questions;
  if (!has_rows(layout)) return questions;
  const int men = layout.material().men();
  // Within a chunk only the last three men move.
  for (int to = men - 1; to >= std::max(men - 3, 0); --to) {
    for (const Offsets& offsets : from_corner) add_question(questions, questions.size(), corner, to, offsets);
    for (int from = to - 1; from >= 0; --from) {
      const std::size_t first = questions.size();
      for (const Offsets& offsets : for_any_pair) add_question(questions, first, from, to, offsets);
      for (const int man : {from, to}) {
        const Axis axis = layout.axes()[man];
        const CaptureOffsets captures(variant.pieces[axis.kind].rays(axis.color), man == from ? 1 : -1);
        add_question(questions, first, from, to, captures.one_hop);
        if (captures.any_hops == captures.one_hop) {
          add_question(questions, first, from, to, captures.after_a_move);
          continue;
        }
        add_question(questions, first, from | Question::open_line, to, captures.any_hops);
        if (variant.has_duck()) add_question(questions, first, from, to, captures.two_hops);
      }
    }
  }
  questions.resize(std::min<std::size_t>(questions.size(), Question::most));
  std::ranges::stable_partition(questions, [=](const Question& question) { return !question.is_of_whole_rows(men); });
  return questions;
}

}  // namespace ducktb::results
