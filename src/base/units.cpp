#include "base/units.h"

#include <fmt/format.h>

#include <string_view>

namespace ducktb {

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::string_view prefixes = "KMGTPE";
  std::size_t prefix = 0;
  double amount = static_cast<double>(bytes) / 1024;
  for (; amount >= 1024; amount /= 1024) ++prefix;
  return fmt::format("{:.{}f} {}iB", amount, amount < 100 ? 1 : 0, prefixes[prefix]);
}

std::string format_budget(std::uint64_t bytes) {
  const std::uint64_t mebibytes = (bytes + (1 << 20) - 1) >> 20;
  return mebibytes < 10240 ? fmt::format("{}M", mebibytes) : fmt::format("{}G", (mebibytes + 1023) >> 10);
}

std::string format_seconds(double seconds) {
  const auto whole = static_cast<std::int64_t>(seconds);
  if (whole >= 3600) return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
  if (whole >= 60) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 1);
}

std::string format_count(double count) {
  if (count < 1000) return fmt::format("{:.0f}", count);
  constexpr std::string_view prefixes = "kMGTPE";
  std::size_t prefix = 0;
  for (count /= 1000; count >= 1000 && prefix + 1 < prefixes.size(); count /= 1000) ++prefix;
  return fmt::format("{:.{}f} {}", count, count < 100 ? 1 : 0, prefixes[prefix]);
}

}  // namespace ducktb
