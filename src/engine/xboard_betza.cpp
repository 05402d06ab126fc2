#include "engine/xboard_betza.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string_view>
#include <vector>

namespace ducktb {
namespace {

// Rays that differ in their direction alone.
struct RayFamily {
  explicit RayFamily(const Ray& ray)
      : limited(ray.mode != Mode::move_or_capture),
        longer(std::max(std::abs(ray.hop.files), std::abs(ray.hop.ranks))),
        shorter(std::min(std::abs(ray.hop.files), std::abs(ray.hop.ranks))),
        mode(ray.mode),
        range(ray.range),
        lame(!ray.lame.empty()) {}

  char atom() const { return std::string_view("WFDNAHCZG")[longer * (longer + 1) / 2 - 1 + shorter]; }
  std::size_t directions() const { return shorter == 0 || shorter == longer ? 4 : 8; }
  auto operator<=>(const RayFamily&) const = default;

  bool limited;  // first, so that the plain moves come first
  int longer;
  int shorter;
  Mode mode;
  int range;
  bool lame;
};

// Of two letters, the second names the longer leg.
std::string direction_letters(Offset hop) {
  const std::string vertical = hop.ranks > 0 ? "f" : hop.ranks < 0 ? "b" : "";
  const std::string sideways = hop.files > 0 ? "r" : hop.files < 0 ? "l" : "";
  return std::abs(hop.ranks) > std::abs(hop.files) ? sideways + vertical : vertical + sideways;
}

std::string xboard_terms(const RayFamily& family, const std::vector<Offset>& hops) {
  std::string directions;
  if (hops.size() < family.directions())
    for (const Offset hop : hops) directions += direction_letters(hop);
  const std::string_view mode = !family.limited ? "" : family.mode == Mode::move_only ? "m" : "c";
  if (family.lame && family.longer == 3) {
    // XBoard's n looks at one square only, so these go a step at a time: "af" is a further leg, straight on.
    std::string terms;
    std::string legs = "afaf";
    for (int leap = 0; leap < family.range; ++leap, legs += "afafaf")
      terms += fmt::format("{}{}{}{}", directions, legs, mode, family.shorter == 0 ? 'W' : 'F');
    return terms;
  }
  const bool rides = family.range == 7 / family.longer;
  if (rides && family.longer == 1) return fmt::format("{}{}{}", directions, mode, family.shorter == 0 ? 'R' : 'B');
  return fmt::format("{}{}{}{}{}", directions, mode, family.lame ? "n" : "", family.atom(),
                     family.range == 1 ? "" : std::to_string(rides ? 0 : family.range));
}

}  // namespace

std::string betza_for_xboard(const PieceType& piece) {
  if (is_builtin(piece.letter())) return piece.betza();
  std::map<RayFamily, std::vector<Offset>> families;
  for (const Ray& ray : piece.rays(white)) families[RayFamily(ray)].push_back(ray.hop);
  std::string betza;
  for (const auto& [family, hops] : families) betza += xboard_terms(family, hops);
  return betza;
}

}  // namespace ducktb
