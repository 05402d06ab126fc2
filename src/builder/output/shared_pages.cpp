#include "builder/output/shared_pages.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <utility>

namespace ducktb {
namespace {

// The stretches that the pieces cover with no gap: by where each begins, where it ends.
std::map<std::uint64_t, std::uint64_t> stretches_of(const std::vector<PlacedChunks>& groups) {
  std::map<std::uint64_t, std::uint64_t> stretches;
  for (const PlacedChunks& group : groups)
    for (const auto& [offset, bytes] : group.pieces) stretches[offset] = offset + bytes.size();
  for (auto stretch = stretches.begin(); stretch != stretches.end(); ++stretch)
    while (const auto next = stretches.extract(stretch->second)) stretch->second = next.mapped();
  return stretches;
}

// Returns what it cuts off.
Bytes cut_to_whole_pages(std::vector<PlacedChunks>& groups, std::uint64_t page) {
  const std::map<std::uint64_t, std::uint64_t> stretches = stretches_of(groups);
  Bytes scraps;
  for (PlacedChunks& group : groups) {
    for (FilePiece& piece : group.pieces) {
      const auto [begin, end] = *std::prev(stretches.upper_bound(piece.offset));
      const std::uint64_t piece_end = piece.offset + piece.bytes.size();
      const std::uint64_t first = std::clamp((begin + page - 1) / page * page, piece.offset, piece_end);
      const std::uint64_t last = std::clamp(end / page * page, first, piece_end);
      for (const auto& [from, to] : {std::pair(piece.offset, first), std::pair(last, piece_end)}) {
        if (from == to) continue;
        put(scraps, from);
        put_array(scraps, piece.bytes.subspan(from - piece.offset, to - from));
      }
      piece = {first, piece.bytes.subspan(first - piece.offset, last - first)};
    }
    std::erase_if(group.pieces, [](const FilePiece& piece) { return piece.bytes.empty(); });
  }
  return scraps;
}

}  // namespace

void leave_shared_pages_to_leader(std::vector<PlacedChunks>& groups, const Descriptor& file, Team& team) {
  const std::uint64_t page = team.maxima({::sysconf(_SC_PAGESIZE)})[0];
  std::vector<Bytes> outgoing(team.size());
  if (!team.leads()) outgoing[0] = cut_to_whole_pages(groups, page);
  for (const Bytes& scraps : team.exchange(std::move(outgoing))) {
    std::vector<FilePiece> pieces;
    for (ByteReader reader(scraps); !reader.done();)
      pieces.push_back({reader.get<std::uint64_t>(), reader.get_bytes()});
    file.write(pieces);
  }
}

}  // namespace ducktb
