#include "io/results/results_file.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace ducktb {
namespace {

std::uint64_t number_at(const std::uint8_t* bytes) {
  std::uint64_t number = 0;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

}  // namespace

ResultsFile::ResultsFile(const std::filesystem::path& path)
    : file_(path, results_version),
      layout_(info().variant, info().material),
      coding_{layout_, info().variant.has_duck(), {}} {
  const std::size_t directory_bytes = (layout_.chunks() + 1) * sizeof(std::uint64_t);
  const ByteSpan questions = file_.notes();
  if (info().metric != Metric::wdl || info().score_bytes != 1 || directory_bytes > file_.body().size() ||
      questions.size() % sizeof(results::Question) != 0)
    reject_damaged(path, "attributes");
  chunks_ = file_.body().first(file_.body().size() - directory_bytes);
  starts_ = file_.body().last(directory_bytes);
  for (ByteReader reader(questions); !reader.done();) coding_.questions.push_back(reader.get<results::Question>());
}

void ResultsFile::reject_chunk(Index chunk) const { reject_damaged(file_.path(), fmt::format("chunk {}", chunk)); }

results::CodedChunk ResultsFile::checked(Index chunk) const {
  constexpr std::size_t word = sizeof(std::uint64_t);
  const std::uint64_t start = number_at(&starts_[word * chunk]);
  const std::uint64_t end = number_at(&starts_[word * (chunk + 1)]);
  if (end > chunks_.size() || start > end || end - start < word) reject_chunk(chunk);
  // A probe mostly waits for memory, so it asks for all the lines at once.
  for (std::uint64_t line = start; line < end + 63; line += 64) __builtin_prefetch(chunks_.data() + line);
  const ByteSpan coded = chunks_.subspan(start, end - start - word);
  if (stored_results_checksum(coded, chunk) != number_at(&chunks_[end - word])) reject_chunk(chunk);
  return {coding_, coded};
}

Chunk ResultsFile::read_chunk(Index chunk) const {
  std::optional<Chunk> entries = checked(chunk).chunk(chunk);
  if (!entries) reject_chunk(chunk);
  return std::move(*entries);
}

Entry ResultsFile::entry(Index index) const {
  const Index chunk = index >> layout_.chunk_bits();
  __builtin_prefetch(&starts_[sizeof(std::uint64_t) * chunk]);
  const Position men = layout_.men_at(index);
  const std::optional<Entry> found = checked(chunk).entry(index, men);
  if (!found) reject_chunk(chunk);
  return *found;
}

}  // namespace ducktb
