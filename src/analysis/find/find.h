#pragma once

#include <functional>
#include <limits>
#include <span>

#include "analysis/find/query.h"
#include "probe/tablebase.h"

// All of these use the threads of the caller's arena, and give the same for any number of them. They throw InputError
// for a query that does not fit the table, MissingTable and BadTable.

namespace ducktb {

struct Match {
  Position position;  // under Duck rules it has a Duck, on a square that shows what was asked
  Score score;        // its value
  Entry entry;        // of its placement
};

// Gets the matches in batches, in the table's order, on the caller's thread.
using TakeMatches = std::function<void(std::span<const Match>)>;

constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

// Each position once up to symmetry. False if there are more than `limit`.
bool list_positions(const Tablebase& tables, const Query& query, std::uint64_t limit, const TakeMatches& take);

struct SampleRequest {
  std::uint64_t size = 1;
  std::uint64_t seed = 1;
  // Bounds the time: about this many of the table's entries are looked at, and the sample may then be short.
  std::uint64_t most_entries = no_limit;
};

// A uniform choice from that list, or all of it if it is shorter. It holds sample_bytes for each position.
void sample_list(const Tablebase& tables, const Query& query, const SampleRequest& request, const TakeMatches& take);
constexpr std::uint64_t sample_bytes = 32;

// Over the whole board, as the statistics count.
std::uint64_t count_positions(const Tablebase& tables, const Query& query);

}  // namespace ducktb
