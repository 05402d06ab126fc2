#include "io/hdf5/table_labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "chess/notation.h"
#include "io/hdf5/scales.h"

namespace ducktb {
namespace {

using hdf5::Labels;

constexpr const char* file_comment =
    "An endgame table of ducktb. A ply is one side's whole turn, and a value is for the side to move. The attributes "
    "from wins to sum_second count over the whole board, with White and then Black to move. The datasets hold only one "
    "of each set of mirror images, so do not count in them: use those attributes, `ducktb find --count`, or the Python "
    "package ducktb, which undoes the symmetries. ducktb's docs/format.md specifies this file.";
constexpr const char* score_comment =
    "0 is a draw, but also fills every index that is no position: men share a square, or the pawns' placement is "
    "stored as its mirror image or with like pawns in rising order. So a count of zeros is no count of draws.";

std::string_view what_plies_count_to(Metric metric) {
  if (metric == Metric::dtm) return "the end of the game";
  if (metric == Metric::dtc) return "a capture, a promotion or the end of the game";
  return "a capture, a pawn move or the end of the game, under the 50-move rule";
}

class Labeller {
 public:
  Labeller(const hdf5::Handle& file, const TableInfo& info, const Layout& layout)
      : file_(file),
        info_(info),
        layout_(layout),
        title_(
            fmt::format("{}, {} rules, {}", info.material.name(), name_of(info.variant.rules), name_of(info.metric))),
        plies_(fmt::format("plies to {}", what_plies_count_to(info.metric))),
        scales_(file) {}

  void run() {
    hdf5::write_text(file_, "title", title_);
    hdf5::write_text(file_, "comment", file_comment);
    label_entries(add_axes());
    label_kings();
    label_histogram("wins_by_plies", "win_plies", "won");
    label_histogram("losses_by_plies", "loss_plies", "lost");
    scales_.add_bare("chunk", layout_.chunks());
    label("chunk_checksums", {"chunk"}, {{"long_name", "XXH3 of each chunk's score, gap and square"}});
    add_plot();
    scales_.finish();
  }

 private:
  using Attributes = std::vector<std::pair<const char*, std::string>>;

  hdf5::Handle open(const std::string& path) const {
    return {H5Oopen(file_.id(), path.c_str(), H5P_DEFAULT), "the labels"};
  }

  void label(const std::string& dataset, const Labels& scales, const Attributes& attributes) {
    scales_.attach(dataset, scales);
    const hdf5::Handle object = open(dataset);
    for (const auto& [name, text] : attributes) hdf5::write_text(object, name, text);
  }

  std::string add_axis(int axis) {
    const Axis man = layout_.axes()[axis];
    const auto before = std::ranges::count(layout_.axes().first(axis), man);
    std::string name = {man.color == white ? 'w' : 'b', man.kind};
    if (before > 0) name += std::to_string(before + 1);
    const Square first = is_pawn(man.kind) ? 8 : 0;
    Labels squares;
    for (Square square = first; square < 64 - first; ++square) squares.push_back(square_name(square));
    scales_.add_labels(name, squares, fmt::format("square of {}'s {}", name_of(man.color), man.kind));
    return name;
  }

  Labels add_axes() {
    scales_.add_labels("side", {"w", "b"}, "side to move");
    scales_.add_numbers("king_pair", layout_.pairs().size(), "row of king_pairs: wK and bK name its squares");
    Labels names{"side"};
    for (int axis = 0; axis < std::ssize(layout_.axes()); ++axis)
      if (axis != layout_.king_axis(black))
        names.push_back(axis == layout_.king_axis(white) ? "king_pair" : add_axis(axis));
    return names;
  }

  void label_entries(const Labels& axes) {
    const auto describe = [&](const char* dataset, const std::string& name, const std::string& codes,
                              const std::string& comment) {
      label(dataset, axes, {{"long_name", name}, {"codes", codes}, {"comment", comment}, {"coordinates", "wK bK"}});
    };
    const bool duck = info_.variant.has_duck();
    describe(
        "score",
        duck ? "value for the side to move, once the opponent has placed the Duck best" : "value for the side to move",
        fmt::format("0: draw or no position; {}2n+2: win in n; 2n+3: loss in n; n is in {}",
                    duck ? "" : "1: illegal, the other side is in check; ", plies_),
        score_comment);
    if (!duck) return;
    describe("gap", "how second, the value with the Duck on its next best square, differs from score",
             "0: second equals score; odd: another result, whose code is gap-1; even: the same result, gap/2 plies "
             "better for the side to move",
             "The Duck has to move in every turn, so the opponent gets second if it stands on square already.");
    describe("square", "the Duck's square that gives score", "0: a1; 1: b1; 8: a2; 63: h8",
             "It has no meaning where gap is 0.");
  }

  // As rows of characters, which deflate to little: thousands of strings would double a small file.
  void label_kings() {
    scales_.add_bare("king", 2);
    label("king_pairs", {"king_pair", "king"},
          {{"long_name", "squares of White's and Black's king"}, {"codes", "0: a1; 1: b1; 8: a2; 63: h8"}});
    scales_.add_bare("file_and_rank", 2);
    for (const Color color : {white, black}) {
      std::string letters;
      for (const KingPair& pair : layout_.pairs())
        letters += square_name(color == white ? pair.white_king : pair.black_king);
      const char* name = color == white ? "wK" : "bK";
      hdf5::write_plain(file_, name, H5T_C_S1, {layout_.pairs().size(), 2}, letters.data());
      label(name, {"king_pair", "file_and_rank"},
            {{"long_name", fmt::format("square of {}'s K", name_of(color))}, {"_Encoding", "utf-8"}});
    }
  }

  void label_histogram(const std::string& dataset, const std::string& scale, const char* result) {
    scales_.add_numbers(scale, hdf5::extents_of(open(dataset)).front(), plies_);
    label(dataset, {scale, "side"}, {{"long_name", fmt::format("{} positions on the whole board, by score", result)}});
  }

  // H5Web ignores scales, and shows the group that `default` names.
  void add_plot() {
    const hdf5::Handle group(
        H5Gcreate2(file_.id(), "depths", H5P_DEFAULT, hdf5::creation_list(H5P_GROUP_CREATE).id(), H5P_DEFAULT),
        "the labels");
    std::vector<std::uint64_t> positions(1);
    for (const SideStatistics& side : info_.statistics) {
      for (const auto* counts : {&side.wins_by_plies, &side.losses_by_plies}) {
        positions.resize(std::max(positions.size(), counts->size()));
        for (std::size_t plies = 0; plies < counts->size(); ++plies) positions[plies] += (*counts)[plies];
      }
    }
    scales_.add_numbers("depths/plies", positions.size(), plies_);
    hdf5::write_plain(group, "positions", H5T_NATIVE_UINT64, {positions.size()}, positions.data());
    label("depths/positions", {"depths/plies"}, {{"long_name", "won or lost positions, with either side to move"}});
    for (const auto& [name, text] :
         Attributes{{"NX_class", "NXdata"}, {"signal", "positions"}, {"axes", "plies"}, {"title", title_}})
      hdf5::write_text(group, name, text);
    hdf5::write_text(file_, "default", "depths");
  }

  const hdf5::Handle& file_;
  const TableInfo& info_;
  const Layout& layout_;
  std::string title_;
  std::string plies_;
  hdf5::Scales scales_;
};

}  // namespace

void write_labels(const hdf5::Handle& file, const TableInfo& info, const Layout& layout) {
  Labeller(file, info, layout).run();
}

}  // namespace ducktb
