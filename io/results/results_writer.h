#pragma once

#include <filesystem>
#include <memory>

#include "io/posix/atomic_file.h"
#include "io/table_file.h"

namespace ducktb {

// What a results file keeps of a dtz value. It keeps the one depth at which a further ply makes a draw, so that a
// search of one ply over results finds the true result.
constexpr Score as_result(Score score) {
  return score.plies() < fifty_move_plies ? score.reset() : score.within(fifty_move_plies);
}
constexpr Entry as_result(Entry entry) {
  return Entry::of(as_result(entry.score), as_result(entry.second), entry.square);
}

struct EncodedResults {
  std::uint64_t checksum;  // of the entries; it only goes into the table's
  Bytes bytes;
};

// A solved dtz chunk as ResultsWriter takes it. It is safe from many threads, and the same on every machine.
EncodedResults encode_results(const Variant& variant, const Layout& layout, Index number, const Chunk& solved);

// Writes a results file under a temporary name, which commit() changes to `path`. Without that or keep(), nothing is
// left.
class ResultsWriter {
 public:
  // It sets the metric, the score's bytes and the checksum itself.
  ResultsWriter(const std::filesystem::path& path, const TableInfo& info, Remains remains = Remains::overwrite);
  ~ResultsWriter();

  // Takes chunk 0, then chunk 1, and so on.
  void append(std::uint64_t checksum, ByteSpan bytes);
  // The same for a chunk that any thread or process then writes, at the offset that this returns.
  std::uint64_t reserve(std::uint64_t checksum, std::uint64_t bytes);
  const Descriptor& file() const;
  // Leaves the reserved chunks for a later writer, who gets the same calls again.
  void keep();

  // Those of the dtz table. Their FENs are left out.
  void set_statistics(const Statistics& statistics);
  // Returns the table's checksum.
  std::uint64_t commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ducktb
