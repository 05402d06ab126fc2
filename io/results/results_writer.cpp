#include "io/results/results_writer.h"

#include <stdexcept>
#include <utility>

#include "io/results/encoding.h"
#include "io/results/results_file.h"

namespace ducktb {

EncodedResults encode_results(const Variant& variant, const Layout& layout, Index number, const Chunk& solved) {
  const std::vector<results::Row> rows = results::rows_of(layout, number);
  const Chunk entries = results::without_depths(solved, rows);
  return {entries.checksum(), results::encode_chunk(variant, layout, number, rows, entries)};
}

struct ResultsWriter::State {
  State(const std::filesystem::path& path, const TableInfo& table, Remains remains)
      : info(table), layout(table.variant, table.material), output(path, remains) {}

  void list_chunk(std::uint64_t checksum, std::uint64_t bytes) {
    if (!std::in_range<results::Directory::Length>(bytes))
      throw std::length_error("a chunk of results takes 16 bits an entry");
    chunk_checksums.push_back(checksum);
    lengths.push_back(static_cast<results::Directory::Length>(bytes));
  }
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

ResultsWriter::ResultsWriter(const std::filesystem::path& path, const TableInfo& info, Remains remains)
    : state_(std::make_unique<State>(path, info, remains)) {}

ResultsWriter::~ResultsWriter() = default;

void ResultsWriter::append(std::uint64_t checksum, ByteSpan bytes) {
  state_->list_chunk(checksum, bytes.size());
  state_->add(bytes);
}

std::uint64_t ResultsWriter::reserve(std::uint64_t checksum, std::uint64_t bytes) {
  State& state = *state_;
  state.list_chunk(checksum, bytes);
  state.flush(state.waiting.size());
  return std::exchange(state.written, state.written + bytes);
}

const Descriptor& ResultsWriter::file() const { return state_->output.temporary(); }

void ResultsWriter::keep() { state_->output.keep(); }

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
  file().resize(state.written);
  state.output.commit();
  return info.checksum;
}

}  // namespace ducktb
