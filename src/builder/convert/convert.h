#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "io/deflate/chunk_codec.h"
#include "probe/tablebase.h"

namespace ducktb {

struct ConvertOptions {
  Variant variant;
  Metric metric = Metric::dtm;
  std::vector<std::filesystem::path> places;  // of the table and its smaller ones, as a Tablebase takes them
  std::filesystem::path to;                   // a DIR for the new file; empty means in the place of the old one
  Compression compression = Compression::packed;
  std::uint64_t memory = 0;  // in bytes, for this conversion; 0: most of what the machine allows
  const std::atomic<bool>* stop = nullptr;
  std::function<void(const Material&, double fraction)> on_progress;  // on one thread at a time
};

struct Conversion {
  Material material;
  std::filesystem::path source;
  std::filesystem::path file;
  bool rewritten = false;  // false if it was packed already
  std::uint64_t bytes_before = 0;
  std::uint64_t bytes_after = 0;
};

// By their checksums. Throws BadTable if `copy` is of another material, metric or game.
bool is_copy_of(const TableFile& copy, const TableFile& table);

// The most cache that speeds up the writing of this table as a file of that kind.
std::uint64_t cache_to_rewrite(const Tablebase& tables, const Material& material, TableKind written);

// As many of these threads as fit the memory, where 0 means what the machine allows. Throws InputError if none does.
int conversion_threads(int threads, std::uint64_t memory);

// Converts them in the quickest order, each under its lock. Packed tables that go to another folder take along the
// smaller tables that it lacks, without which they could not answer. It uses the threads of the caller's arena. Each
// new file is whole and on the disk before one of the other kind goes. Throws Stopped, which leaves that table as it
// was.
void convert_tables(std::vector<Material> materials, ConvertOptions options,
                    const std::function<void(const Conversion&)>& on_finish);

}  // namespace ducktb
