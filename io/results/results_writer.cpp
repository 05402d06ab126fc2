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
  put(encoded, stored_results_checksum(coded, number));
  return encoded;
}

struct ResultsWriter::State {
  State(const std::filesystem::path& path, const TableInfo& table)
      : info(table), layout(table.variant, table.material), output(path) {}

  void add(ByteSpan bytes) {
    constexpr std::size_t bytes_at_once = std::size_t{1} << 20;
    waiting.insert(waiting.end(), bytes.begin(), bytes.end());
    if (waiting.size() >= bytes_at_once) flush();
  }
  void flush() {
    output.temporary().write(written, waiting);
    written += waiting.size();
    waiting.clear();
  }
  std::uint64_t body_bytes() const { return written + waiting.size() - compact_head_bytes; }

  TableInfo info;
  Layout layout;
  AtomicFile output;
  std::uint64_t written = 0;
  Bytes waiting = compact_head(TableKind::results, results_version);
  std::vector<std::uint64_t> chunk_checksums;
  std::vector<std::uint64_t> starts{0};
};

ResultsWriter::ResultsWriter(const std::filesystem::path& path, const TableInfo& info)
    : state_(std::make_unique<State>(path, info)) {}

ResultsWriter::~ResultsWriter() = default;

void ResultsWriter::append(ByteSpan encoded) {
  State& state = *state_;
  state.chunk_checksums.push_back(ByteReader(encoded).get<std::uint64_t>());
  state.add(encoded.subspan(sizeof(std::uint64_t)));
  state.starts.push_back(state.body_bytes());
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

  state.add({reinterpret_cast<const std::uint8_t*>(state.starts.data()), std::span(state.starts).size_bytes()});
  Bytes questions;
  for (const results::Question& question : results::questions_for(info.variant, state.layout)) put(questions, question);
  state.add(compact_tail(info, state.body_bytes(), questions));
  state.flush();
  state.output.commit();
  return info.checksum;
}

std::uint64_t write_results(const TableFile& dtz, const std::filesystem::path& path,
                            std::map<std::string, std::uint64_t> sources) {
  TableInfo info = dtz.info();
  info.sources = std::move(sources);
  ResultsWriter writer(path, info);
  for (Index chunk = 0; chunk < dtz.layout().chunks(); ++chunk)
    writer.append(encode_results(info.variant, dtz.layout(), chunk, dtz.read_chunk(chunk)));
  return writer.commit();
}

}  // namespace ducktb
