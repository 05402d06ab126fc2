#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/table_file.h"
#include "kernels/runs/chunk_source.h"
#include "probe/chunk_cache.h"
#include "probe/custom_pieces.h"

namespace ducktb {

class TableMemory;

// With all that it takes to build the table.
struct MissingMaterial : MissingTable {
  MissingMaterial(Material wanted, Variant game, Metric counted, std::filesystem::path folder);

  Material material;  // canonical
  Variant variant;
  Metric metric;
  std::filesystem::path dir;  // the first folder that was searched, if any was
};

// The tables of one variant and metric, opened as they are needed, in memory of bounded size.
// It is safe from many threads, and finds tables that appear after it was made.
class Tablebase final : public ChunkSource {
 public:
  static constexpr std::size_t default_cache_bytes = std::size_t{256} << 20;
  // What to make of a table in which a custom letter stands for another piece.
  enum class IfOtherPieces : std::uint8_t { bad, missing };

  // Each place is a DIR, a folder of table files, or one such file. The first that has a table serves it.
  Tablebase(const std::vector<std::filesystem::path>& places, Variant variant, Metric metric,
            std::size_t cache_bytes = default_cache_bytes);
  Tablebase(const std::vector<std::filesystem::path>& places, Variant variant, Metric metric,
            std::shared_ptr<TableMemory> memory, IfOtherPieces if_other_pieces);
  ~Tablebase() override;

  const Variant& variant() const;
  Metric metric() const;
  Evaluator evaluator() const { return {variant(), metric(), *this}; }
  // The tables to ask where a capture or promotion leads. Such a move resets the 50-move count, so a dtz table and its
  // results serve alike, and the one stands in where the other is missing. A stand-in that is open is not given up
  // until the missing table is opened too.
  const Tablebase& after_conversion(const Material& material) const;
  const Tablebase& after_conversion(const Position& position) const;

  // Materials may be either way round.
  bool has(const Material& material) const;
  // The canonical materials of the files that are there, fewest men first.
  std::vector<Material> materials() const;
  // Throws MissingMaterial or BadTable. Lives as long as this object.
  const TableFile& table(const Material& material) const;

  // A table keeps its values, whatever becomes of its file, until this is called. Each is then held against its file
  // when it is next used, and opened anew if that has changed.
  void look_again() const;
  // Each opens again when it is read.
  void close_files() const;

  // Takes no lock and allocates nothing when the chunk is cached, or the table is of results.
  Entry stored_entry(const Position& position) const override;

  // `table` is one that table() gave. These have every chunk, also of a packed table.
  const CachedChunks& chunks(const TableFile& table) const;
  std::shared_ptr<const Chunk> chunk(const TableFile& table, Index chunk) const { return chunks(table).chunk(chunk); }
  // Past the cache.
  Chunk read_chunk(const TableFile& table, Index chunk) const;

  const Layout& layout_of(const Material& material) const override { return table(material).layout(); }
  std::shared_ptr<const Chunk> chunk_of(const Layout& layout, Index number) const override {
    return chunk(table(layout.material()), number);
  }

  ChunkCache& cache() const;

 private:
  struct State;
  Tablebase(const State& other, Metric metric);

  std::unique_ptr<State> state_;
};

// The entries that one table's moves lead to, from whichever tables hold them.
class Successors final : public ChunkSource {
 public:
  explicit Successors(const Tablebase& tables) : tables_(tables) {}

  Entry stored_entry(const Position& position) const override {
    return tables_.after_conversion(position).stored_entry(position);
  }
  const Layout& layout_of(const Material& material) const override {
    return tables_.after_conversion(material).layout_of(material);
  }
  std::shared_ptr<const Chunk> chunk_of(const Layout& layout, Index number) const override {
    return tables_.after_conversion(layout.material()).chunk_of(layout, number);
  }

 private:
  const Tablebase& tables_;
};

}  // namespace ducktb
