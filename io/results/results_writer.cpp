#include "io/results/results_writer.h"

#include <stdexcept>
#include <utility>

#include "io/posix/atomic_file.h"
#include "io/results/encoding.h"
#include "io/results/results_file.h"

namespace ducktb {

// The checksum of the entries, which only goes into the table's, and then the bytes for the file.
Bytes encode_results(const Variant& variant, const Layout& layout, Index number, const Chunk& solved) {
  const std::vector<results::Row> rows = results::rows_of(layout, number);
  const Chunk entries = results::without_depths(solved, rows);
  const Bytes coded = results::encode_chunk(variant, layout, number, rows, entries);
  Bytes encoded;
  put(encoded, entries.checksum());
  encoded.insert(encoded.end(), coded.begin(), coded.end());
  return encoded;
}

struct ResultsWriter::State {
  State(const std::filesystem::path& path, const TableInfo& table)
      : info(table), layout(table.variant, table.material), output(path) {}

  void add(ByteSpan bytes) {
    // Linux keeps whole, aligned pieces of this size in huge pages, which makes probes of a fresh file quicker.
    constexpr std::size_t piece = std::size_t{2} << 20;
    waiting.insert(waiting.end(), bytes.begin(), bytes.end());
    if (waiting.size() >= piece) flush(waiting.size() / piece * piece);
  }
  void flush(std::size_t bytes) {
    output.temporary().write(written, ByteSpan(waiting).first(bytes));
    written += bytes;
    waiting.erase(waiting.begin(), waiting.begin() + static_cast<std::ptrdiff_t>(bytes));
  }
  std::uint64_t body_bytes() const { return written + waiting.size() - compact_head_bytes; }

  TableInfo info;
  Layout layout;
  AtomicFile output;
  std::uint64_t written = 0;
  Bytes waiting = compact_head(TableKind::results, results_version);
  std::vector<std::uint64_t> chunk_checksums;
  std::vector<results::Directory::Length> lengths;
};

ResultsWriter::ResultsWriter(const std::filesystem::path& path, const TableInfo& info)
    : state_(std::make_unique<State>(path, info)) {}

ResultsWriter::~ResultsWriter() = default;

void ResultsWriter::append(ByteSpan encoded) {
  State& state = *state_;
  state.chunk_checksums.push_back(ByteReader(encoded).get<std::uint64_t>());
  const ByteSpan coded = encoded.subspan(sizeof(std::uint64_t));
  if (!std::in_range<results::Directory::Length>(coded.size()))
    throw std::length_error("a chunk of results takes 16 bits an entry");
  state.add(coded);
  state.lengths.push_back(static_cast<results::Directory::Length>(coded.size()));
}

void ResultsWriter::set_statistics(const Statistics& statistics) { state_->info.statistics = statistics; }

std::uint64_t ResultsWriter::commit() {
  State& state = *state_;
  if (state.chunk_checksums.size() != state.layout.chunks())
    throw std::logic_error("a table got a wrong count of chunks");
  TableInfo& info = state.info;
  info.metric = Metric::wdl;
  info.score_bytes = 1;
  info.checksum = table_checksum(state.chunk_checksums);
  for (SideStatistics& side : info.statistics) side.longest_win_fen.clear();

  state.add(results::Directory::of(state.lengths));
  Bytes questions;
  for (const results::Question& question : results::questions_for(info.variant, state.layout)) put(questions, question);
  state.add(compact_tail(info, state.body_bytes(), questions));
  state.flush(state.waiting.size());
  state.output.commit();
  return info.checksum;
}

}  // namespace ducktb
