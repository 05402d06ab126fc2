#pragma once

#include <cstdint>
#include <filesystem>

#include "builder/options.h"

namespace CLI {
class App;
}

namespace ducktb {

enum class Format : std::uint8_t { text, tsv, json };

// The options that every command takes.
struct Options {
  std::filesystem::path dir;  // --dir, else $DUCKTB_DIR, else ./tables
  Variant variant;            // --rules and --piece alone
  Metric metric = Metric::dtm;
  int threads = 0;           // 0: not given
  std::uint64_t memory = 0;  // in bytes; 0: not given
  Compression compression = Compression::fast;
  Format format = Format::text;

  Options();
  void declare(CLI::App& app);

  // `variant`, and the custom pieces that the tables in `dir` define.
  Variant variant_with_table_pieces() const;
  // The size of a chunk cache that keeps within --memory.
  std::size_t cache_bytes() const;
  BuildOptions build_options() const;
  [[noreturn]] void report_no_tables() const;
};

}  // namespace ducktb
