#pragma once

#include "io/compact_file.h"
#include "io/results/coded_chunk.h"
#include "io/results/directory.h"
#include "io/table_reader.h"

namespace ducktb {

constexpr int results_version = 1;

// A results file, mapped. Its wins and losses are in 0 plies.
class ResultsFile final : public TableReader {
 public:
  explicit ResultsFile(const std::filesystem::path& path);

  const TableInfo& info() const override { return file_.info(); }
  const Layout& layout() const override { return layout_; }
  Chunk read_chunk(Index chunk) const override;
  void check_chunk(Index chunk) const override;
  std::size_t open_bytes() const override { return sizeof *this + file_.notes().size(); }

  // Of an index that is a position. It takes no lock and allocates nothing.
  Entry entry(Index index) const;

 private:
  ByteSpan bytes_of(Index chunk) const;
  [[noreturn]] void reject_chunk(Index chunk) const;

  CompactFile file_;
  Layout layout_;
  results::Coding coding_;
  results::Directory directory_;
};

}  // namespace ducktb
