#include "io/results/results_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ducktb {

ResultsFile::ResultsFile(const std::filesystem::path& path)
    : file_(path, results_version),
      layout_(info().variant, info().material),
      coding_{layout_, info().variant.has_duck(), {}} {
  const std::size_t directory_bytes = results::Directory::bytes_for(layout_.chunks());
  const ByteSpan questions = file_.notes();
  if (info().metric != Metric::wdl || info().score_bytes != 1 || directory_bytes > file_.body().size() ||
      questions.size() % sizeof(results::Question) != 0)
    reject_damaged(path, "attributes");
  directory_ = {file_.body(), layout_.chunks()};
  for (ByteReader reader(questions); !reader.done();) coding_.questions.push_back(reader.get<results::Question>());
}

void ResultsFile::reject_chunk(Index chunk) const { reject_damaged(file_.path(), fmt::format("chunk {}", chunk)); }

ByteSpan ResultsFile::bytes_of(Index chunk) const {
  const std::optional<ByteSpan> bytes = directory_.find(chunk);
  if (!bytes) reject_chunk(chunk);
  return *bytes;
}

void ResultsFile::check_chunk(Index chunk) const {
  if (!directory_.adds_up(chunk) || !results::CodedChunk(coding_, chunk, bytes_of(chunk)).is_intact())
    reject_chunk(chunk);
}

Chunk ResultsFile::read_chunk(Index chunk) const {
  std::optional<Chunk> entries = results::CodedChunk(coding_, chunk, bytes_of(chunk)).chunk();
  if (!entries) reject_chunk(chunk);
  return std::move(*entries);
}

Entry ResultsFile::entry(Index index) const {
  const Index chunk = index >> layout_.chunk_bits();
  directory_.prefetch(chunk);
  const Position men = layout_.men_at(index);
  const ByteSpan bytes = bytes_of(chunk);
  constexpr std::size_t usual_head = 384;
  results::prefetch_bytes(bytes.first(std::min(bytes.size(), usual_head)));
  const std::optional<Entry> found = results::CodedChunk(coding_, chunk, bytes).entry(index, men);
  if (!found) reject_chunk(chunk);
  return *found;
}

}  // namespace ducktb
