#include "chess/betza.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "base/error.h"
#include "base/text.h"

namespace ducktb {
namespace {

constexpr int unlimited_range = 7;

// A letter's leaps, each with its longer leg first. Only K and Q have two.
struct Atom {
  char letter;
  Offset leap;
  int range;
};

constexpr std::array<Atom, 17> atoms{{{'W', {1, 0}, 1},
                                      {'F', {1, 1}, 1},
                                      {'D', {2, 0}, 1},
                                      {'N', {2, 1}, 1},
                                      {'A', {2, 2}, 1},
                                      {'H', {3, 0}, 1},
                                      {'C', {3, 1}, 1},
                                      {'L', {3, 1}, 1},
                                      {'Z', {3, 2}, 1},
                                      {'J', {3, 2}, 1},
                                      {'G', {3, 3}, 1},
                                      {'K', {1, 0}, 1},
                                      {'K', {1, 1}, 1},
                                      {'R', {1, 0}, unlimited_range},
                                      {'B', {1, 1}, unlimited_range},
                                      {'Q', {1, 0}, unlimited_range},
                                      {'Q', {1, 1}, unlimited_range}}};

constexpr std::array<std::pair<char, std::string_view>, 18> unsupported_letters{{{'p', "hopping, as a cannon"},
                                                                                 {'g', "hopping, as a grasshopper"},
                                                                                 {'j', "a leap that must jump"},
                                                                                 {'i', "a first move"},
                                                                                 {'e', "en passant"},
                                                                                 {'a', "a move of several legs"},
                                                                                 {'y', "a bent slide"},
                                                                                 {'t', "a move that goes on"},
                                                                                 {'z', "a crooked rider"},
                                                                                 {'q', "a circular rider"},
                                                                                 {'o', "a cylindrical board"},
                                                                                 {'d', "taking one's own men"},
                                                                                 {'u', "unloading a man"},
                                                                                 {'k', "taking kings only"},
                                                                                 {'x', "lending a move"},
                                                                                 {'O', "castling"},
                                                                                 {'U', "the universal leaper"},
                                                                                 {'@', "a drop"}}};

// One atom with its modifiers and range, such as "fmW2".
struct Term {
  std::string directions;
  bool moves = false;
  bool captures = false;
  bool lame = false;
  bool initial = false;
  char atom = 0;
  int range = 0;  // 0: the atom's own
};

bool is_vertical(char direction) { return is_one_of(direction, "fbv"); }

// Whether any part of the hop goes that way.
bool heads(Offset hop, char direction) {
  switch (direction) {
    case 'f':
      return hop.ranks > 0;
    case 'b':
      return hop.ranks < 0;
    case 'v':
      return hop.ranks != 0;
    case 'l':
      return hop.files < 0;
    case 'r':
      return hop.files > 0;
    default:
      return hop.files != 0;
  }
}

// Whether a longest leg of the hop goes that way.
bool heads_mostly(Offset hop, char direction) {
  const int along = std::abs(is_vertical(direction) ? hop.ranks : hop.files);
  const int across = std::abs(is_vertical(direction) ? hop.files : hop.ranks);
  return along >= across && heads(hop, direction);
}

// Letters add up, except that off the orthogonals two crossing letters narrow each other: the second picks a
// pair of hops, the first picks from that pair. A letter followed by h takes that whole half.
bool selects(std::string_view directions, Offset hop) {
  const bool orthogonal = hop.files == 0 || hop.ranks == 0;
  bool selected = directions.empty();
  for (std::size_t at = 0; at < directions.size(); ++at) {
    const char first = directions[at];
    const char second = at + 1 < directions.size() ? directions[at + 1] : '\0';
    if (second == 'h') {
      selected |= heads(hop, first);
      ++at;
    } else if (second == first || (second != '\0' && !orthogonal && is_vertical(first) != is_vertical(second))) {
      selected |= heads(hop, first) && heads_mostly(hop, second);
      ++at;
    } else {
      selected |= heads_mostly(hop, first);
    }
  }
  return selected;
}

// K and Q go eight ways, of which "f" means the three forward ones and "fl" the one between f and l.
bool selects_for_compound(std::string_view directions, Offset hop) {
  const bool diagonal_pair =
      directions.size() == 2 && !is_one_of('h', directions) && is_vertical(directions[0]) != is_vertical(directions[1]);
  return selects(directions, hop) && !(diagonal_pair && (hop.files == 0 || hop.ranks == 0));
}

std::vector<Offset> images_of(Offset leap) {
  std::vector<Offset> hops;
  for (const int files : {-1, 1}) {
    for (const int ranks : {-1, 1}) {
      hops.push_back({leap.files * files, leap.ranks * ranks});
      hops.push_back({leap.ranks * files, leap.files * ranks});
    }
  }
  return hops;
}

// A lame knight is the xiangqi horse; other lame leaps pass the squares on their line.
std::vector<Offset> squares_passed(Offset hop) {
  const int length = std::max(std::abs(hop.files), std::abs(hop.ranks));
  std::vector<Offset> passed;
  for (int part = 1; part < length; ++part) passed.push_back({hop.files * part / length, hop.ranks * part / length});
  return passed;
}

class BetzaReader {
 public:
  BetzaReader(std::string_view betza, bool for_pawn) : betza_(betza), rest_(betza), for_pawn_(for_pawn) {}

  std::vector<Ray> read() {
    if (betza_.empty()) refuse("it is empty; name the piece's moves, as in X=WN");
    if (betza_.size() > max_betza_length) refuse(fmt::format("it is longer than {} characters", max_betza_length));
    while (!rest_.empty()) add(read_term());
    return rays();
  }

 private:
  struct Reach {
    int moves = 0;
    int captures = 0;
  };

  [[noreturn]] void refuse(std::string_view reason) const {
    throw InputError(fmt::format("bad Betza {}: {}", excerpt(betza_), reason));
  }

  [[noreturn]] void refuse_letter(char letter) const {
    for (const auto& [known, meaning] : unsupported_letters)
      if (known == letter) refuse(fmt::format("'{}' ({}) is not supported", letter, meaning));
    refuse(fmt::format("{} is not supported; use the atoms WFDNAHCZGKRBQ and the modifiers mcnfblrvsh",
                       excerpt({&letter, 1})));
  }

  void read_modifier(char letter, Term& term) const {
    if (letter == 'h' && (term.directions.empty() || !is_one_of(term.directions.back(), "fblr")))
      refuse("'h' is supported only after f, b, l or r, and not for a chiral piece");
    if (is_one_of(letter, "fblrvsh")) term.directions += letter;
    term.moves |= letter == 'm';
    term.captures |= letter == 'c';
    term.lame |= letter == 'n';
    term.initial |= letter == 'i';
    if (!is_one_of(letter, "fblrvshmcn") && !(for_pawn_ && is_one_of(letter, "ie"))) refuse_letter(letter);
  }

  Term read_term() {
    Term term;
    for (; !rest_.empty() && !is_upper(rest_.front()); rest_.remove_prefix(1)) read_modifier(rest_.front(), term);
    if (rest_.empty()) refuse("it ends with a modifier; atoms are capital letters, as in fmW");
    term.atom = rest_.front();
    rest_.remove_prefix(1);
    if (std::ranges::find(atoms, term.atom, &Atom::letter) == atoms.end()) refuse_letter(term.atom);
    if (term.lame && is_one_of(term.atom, "CLZJ"))
      refuse(fmt::format("a lame {} is not supported, because its path is not defined", term.atom));
    if (!term.moves && !term.captures) term.moves = term.captures = true;
    term.range = read_range(term.atom);
    return term;
  }

  int read_range(char atom) {
    const bool doubled = rest_.starts_with(atom);
    if (doubled) rest_.remove_prefix(1);
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    rest_.remove_prefix(digits.size());
    if (digits.empty()) return doubled ? unlimited_range : 0;
    const int range = parse_count(digits, unlimited_range).value_or(0);
    return range == 0 ? unlimited_range : range;
  }

  void add(const Term& term) {
    const auto selector = is_one_of(term.atom, "KQ") ? selects_for_compound : selects;
    for (const Atom& atom : atoms) {
      if (atom.letter != term.atom) continue;
      const int range = std::min(term.range == 0 ? atom.range : term.range, unlimited_range / atom.leap.files);
      for (const Offset hop : images_of(atom.leap)) {
        if (!selector(term.directions, hop) || (term.initial && hop.ranks <= 0)) continue;
        Reach& reach = reaches_[{term.initial, hop, term.lame && atom.leap.files > 1}];
        if (term.moves) reach.moves = std::max(reach.moves, range);
        if (term.captures) reach.captures = std::max(reach.captures, range);
      }
    }
  }

  std::vector<Ray> rays() const {
    std::vector<Ray> rays;
    for (const auto& [key, reach] : reaches_) {
      const auto& [initial, hop, lame] = key;
      const std::vector<Offset> passed = lame ? squares_passed(hop) : std::vector<Offset>{};
      if (reach.moves == reach.captures) {
        rays.push_back({hop, reach.moves, Mode::move_or_capture, passed, initial});
        continue;
      }
      if (reach.moves > 0) rays.push_back({hop, reach.moves, Mode::move_only, passed, initial});
      if (reach.captures > 0) rays.push_back({hop, reach.captures, Mode::capture_only, passed, initial});
    }
    return rays;
  }

  std::string_view betza_;
  std::string_view rest_;
  bool for_pawn_;
  std::map<std::tuple<bool, Offset, bool>, Reach> reaches_;  // by initial, hop and lame
};

}  // namespace

std::vector<Ray> parse_betza(std::string_view betza, bool for_pawn) { return BetzaReader(betza, for_pawn).read(); }

}  // namespace ducktb
