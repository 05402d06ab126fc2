#include "chess/piece.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "chess/betza.h"

namespace ducktb {
namespace {

struct Builtin {
  char letter;
  std::string_view name;
  std::string_view betza;
};

constexpr std::array<Builtin, 15> builtins{{{'K', "King", "K"},
                                            {'Q', "Queen", "Q"},
                                            {'R', "Rook", "R"},
                                            {'B', "Bishop", "B"},
                                            {'N', "Knight", "N"},
                                            {'P', "Pawn", "fmWfceFifmnD"},
                                            {'A', "Amazon", "QN"},
                                            {'G', "General", "RF"},
                                            {'W', "Warlord", "BN"},
                                            {'M', "Man", "K"},
                                            {'C', "Captain", "WD"},
                                            {'E', "Modern Elephant", "FA"},
                                            {'L', "Lieutenant", "FAsmW"},
                                            {'H', "Hoplite", "fmFfcWimA"},
                                            {'Y', "Berolina pawn", "mfFcfeWimfnA"}}};

// Every offset from its start that a ray passes or reaches.
std::vector<Offset> offsets_touched(const Ray& ray) {
  std::vector<Offset> touched;
  for (int hops = 0; hops < ray.range; ++hops) {
    const Offset start{ray.hop.files * hops, ray.hop.ranks * hops};
    for (const Offset passed : ray.lame) touched.push_back({start.files + passed.files, start.ranks + passed.ranks});
    touched.push_back({start.files + ray.hop.files, start.ranks + ray.hop.ranks});
  }
  return touched;
}

// Rays that touch a common square join one group. Groups are numbered from 0, and the rays sorted by them.
void group_rays(std::vector<Ray>& rays) {
  std::vector<std::size_t> parent(rays.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::size_t ray) {
    while (parent[ray] != ray) ray = parent[ray];
    return ray;
  };
  std::map<Offset, std::size_t> first_ray;
  for (std::size_t ray = 0; ray < rays.size(); ++ray) {
    for (const Offset offset : offsets_touched(rays[ray]))
      parent[root(ray)] = root(first_ray.try_emplace(offset, ray).first->second);
  }
  std::map<std::size_t, int> numbers;
  for (std::size_t ray = 0; ray < rays.size(); ++ray)
    rays[ray].group = numbers.try_emplace(root(ray), static_cast<int>(numbers.size())).first->second;
  std::ranges::stable_sort(rays, {}, &Ray::group);
}

std::vector<Ray> turned(std::vector<Ray> rays) {
  for (Ray& ray : rays) {
    ray.hop = {-ray.hop.files, -ray.hop.ranks};
    for (Offset& passed : ray.lame) passed = {-passed.files, -passed.ranks};
  }
  return rays;
}

void append_steps(const Ray& ray, std::size_t ray_index, Square from, std::vector<Step>& steps) {
  Bitboard path = 0;
  Square start = from;
  for (int hops = 1; hops <= ray.range; ++hops) {
    if (!on_board(file_of(start) + ray.hop.files, rank_of(start) + ray.hop.ranks)) return;
    for (const Offset passed : ray.lame) path |= bit(start + passed.delta());
    start += ray.hop.delta();
    steps.push_back({path, static_cast<std::uint8_t>(from), static_cast<std::uint8_t>(start), ray.mode,
                     static_cast<std::uint8_t>(ray_index), static_cast<std::uint8_t>(hops),
                     static_cast<std::uint8_t>(ray.group)});
    path |= bit(start);
  }
}

// Each way to move (false) or capture (true) from a square, without those that an easier way makes needless.
std::set<std::tuple<Square, bool, Bitboard>> ways_from(const PieceType& piece, Square from) {
  const std::span<const Step> steps = piece.steps_from(white, from);
  std::set<std::tuple<Square, bool, Bitboard>> ways;
  for (const bool capture : {false, true}) {
    for (const Step& step : steps) {
      const auto is_easier = [&](const Step& other) {
        return other.to == step.to && allows(other.mode, capture) && other.path != step.path &&
               (other.path & ~step.path) == 0;
      };
      if (allows(step.mode, capture) && std::ranges::none_of(steps, is_easier))
        ways.emplace(step.to, capture, step.path);
    }
  }
  return ways;
}

}  // namespace

PieceType::PieceType(char letter, std::string_view betza) : letter_(letter), betza_(betza) {
  rays_[white] = parse_betza(betza, is_pawn(letter));
  group_rays(rays_[white]);
  rays_[black] = turned(rays_[white]);
  colour_bound_ =
      std::ranges::all_of(rays_[white], [](const Ray& ray) { return (ray.hop.files + ray.hop.ranks) % 2 == 0; });
  for (const Color color : {white, black})
    for (Square from = 0; from < 64; ++from) list_steps(color, from);
}

void PieceType::list_steps(Color color, Square from) {
  const int rank = relative_rank(color, from);
  if (is_pawn(letter_) && rank == 0) return;
  for (std::size_t ray = 0; ray < rays_[color].size(); ++ray)
    if (!rays_[color][ray].initial || rank == 1) append_steps(rays_[color][ray], ray, from, steps_from_[color][from]);
  for (const Step& step : steps_from_[color][from]) {
    steps_to_[color][step.to].push_back(step);
    if (allows(step.mode, true)) threats_[color][from] |= bit(step.to);
  }
}

bool is_builtin(char kind) { return !builtin_name(kind).empty(); }

std::string_view builtin_name(char kind) {
  const auto* found = std::ranges::find(builtins, kind, &Builtin::letter);
  return found == builtins.end() ? std::string_view{} : found->name;
}

PieceSet::PieceSet() {
  static const auto builtin_types = [] {
    decltype(types_) types;
    for (const Builtin& piece : builtins)
      types[piece.letter - 'A'] = std::make_shared<const PieceType>(piece.letter, piece.betza);
    return types;
  }();
  types_ = builtin_types;
}

void PieceSet::define(std::string_view definition) {
  const std::size_t equals = definition.find('=');
  const std::string_view name = trimmed(definition.substr(0, equals));
  if (equals == std::string_view::npos || name.size() != 1 || !is_upper(to_upper(name[0])))
    throw InputError(fmt::format("bad piece {}: write one letter, '=' and its Betza, as in X=WN", excerpt(definition)));
  const char letter = to_upper(name[0]);
  if (is_builtin(letter) || letter == 'V') {
    const std::string_view use = letter == 'V' ? "mark between the sides of a material" : builtin_name(letter);
    throw InputError(fmt::format("the letter {} is taken by the {}; choose one of D F I J O S T U X Z", letter, use));
  }
  auto type = std::make_shared<const PieceType>(letter, trimmed(definition.substr(equals + 1)));
  std::shared_ptr<const PieceType>& slot = types_[letter - 'A'];
  if (slot == nullptr) {
    slot = std::move(type);
  } else if (!same_moves(*slot, *type)) {
    throw InputError(fmt::format("{} is defined as both {} and {}; give each piece its own letter", letter,
                                 slot->betza(), type->betza()));
  }
}

bool same_moves(const PieceType& a, const PieceType& b) {
  if (a.betza() == b.betza()) return true;
  for (Square from = 0; from < 64; ++from)
    if (ways_from(a, from) != ways_from(b, from)) return false;
  return true;
}

}  // namespace ducktb
