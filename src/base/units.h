#pragma once

#include <cstdint>
#include <string>

namespace ducktb {

inline constexpr std::uint64_t mebibyte = 1 << 20;

// As in "1.5 GiB".
std::string format_bytes(std::uint64_t bytes);
// As --memory takes it, rounded up: "1536M".
std::string format_budget(std::uint64_t bytes);
// As in "0.42 s", "3 min 05 s" and "2 h 10 min".
std::string format_seconds(double seconds);
// As in "3.8 M".
std::string format_count(double count);

}  // namespace ducktb
