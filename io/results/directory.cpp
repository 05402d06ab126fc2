#include "io/results/directory.h"

#include <array>

namespace ducktb::results {

Bytes Directory::of(std::span<const Length> lengths) {
  Bytes bytes;
  for (const Length length : lengths) put(bytes, length);
  bytes.resize(groups(lengths.size()) * group * sizeof(Length));
  std::uint64_t start = 0;
  for (std::size_t chunk = 0; chunk < lengths.size(); start += lengths[chunk++])
    if (chunk % group == 0) put(bytes, start);
  put(bytes, start);
  return bytes;
}

Directory::Directory(ByteSpan body, Index chunks)
    : chunks_(body.first(body.size() - bytes_for(chunks))),
      lengths_(body.subspan(chunks_.size(), groups(chunks) * group * sizeof(Length))),
      starts_(body.subspan(chunks_.size() + lengths_.size())) {}

std::uint64_t Directory::start_of_group(Index number) const {
  return ByteReader(starts_.subspan(number * sizeof(std::uint64_t))).get<std::uint64_t>();
}

std::uint64_t Directory::start_in_group(Index number, std::size_t place) const {
  const auto lengths = ByteReader(lengths_.subspan(number * group * sizeof(Length))).get<std::array<Length, group>>();
  unsigned before = 0;
#pragma omp simd reduction(+ : before)
  for (unsigned each = 0; each < group; ++each) before += each < static_cast<unsigned>(place) ? lengths[each] : 0;
  return start_of_group(number) + before;
}

void Directory::prefetch(Index chunk) const {
  const Index number = chunk / group;
  __builtin_prefetch(&lengths_[number * group * sizeof(Length)]);
  __builtin_prefetch(&lengths_[(number + 1) * group * sizeof(Length) - 1]);
  const std::uint64_t start = start_of_group(number);
  const std::uint64_t guess = start + (start_of_group(number + 1) - start) * (chunk % group) / group;
  if (guess < chunks_.size()) __builtin_prefetch(&chunks_[guess]);
}

std::optional<ByteSpan> Directory::find(Index chunk) const {
  const std::uint64_t start = start_in_group(chunk / group, chunk % group);
  const auto length = ByteReader(lengths_.subspan(chunk * sizeof(Length))).get<Length>();
  if (start > chunks_.size() || length > chunks_.size() - start) return std::nullopt;
  return chunks_.subspan(start, length);
}

bool Directory::adds_up(Index chunk) const {
  return start_in_group(chunk / group, group) == start_of_group(chunk / group + 1);
}

}  // namespace ducktb::results
