#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/table_file.h"
#include "kernels/merge.h"

namespace ducktb {

// The tables of one variant and metric, opened as they are needed, behind a chunk cache of bounded size.
// It is safe from many threads, and finds tables that appear after it was made.
class Tablebase final : public EntrySource {
 public:
  static constexpr std::size_t default_cache_bytes = std::size_t{256} << 20;

  // Each folder is a DIR, with RULES/ under it. The first that has a table serves it.
  Tablebase(std::vector<std::filesystem::path> dirs, Variant variant, Metric metric,
            std::size_t cache_bytes = default_cache_bytes);
  ~Tablebase() override;

  const Variant& variant() const;
  Metric metric() const;
  Evaluator evaluator() const { return {variant(), metric(), *this}; }

  // Materials may be either way round.
  bool has(const Material& material) const;
  // The canonical materials of the files that are there, fewest men first.
  std::vector<Material> materials() const;
  // Throws MissingTable, which names the command that builds it, or BadTable. Lives as long as this object.
  const TableFile& table(const Material& material) const;
  // The command line that builds it into the first folder.
  std::string build_command(const Material& material) const;
  // Through the cache.
  std::shared_ptr<const Chunk> chunk(const TableFile& table, Index chunk) const;

  // Takes no lock and allocates nothing when the chunk is cached.
  Entry stored_entry(const Position& position) const override;

  // What the cached chunks take: never more than `cache_bytes`.
  std::size_t cached_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Defines each custom letter that the variant lacks as the tables in `dir` do, so that they need no --piece.
void adopt_pieces(Variant& variant, const std::filesystem::path& dir, Metric metric);

}  // namespace ducktb
