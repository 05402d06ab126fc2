#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/verify/manifest.h"
#include "chess/variant.h"
#include "table/material.h"
#include "table/score.h"

namespace ducktb {

struct VerifyOptions {
  // Each level checks the checksums; `full` also checks the stored statistics.
  enum class Level : std::uint8_t { quick, sample, full };

  std::vector<std::filesystem::path> places;  // as a Tablebase takes them
  Variant variant;
  Metric metric = Metric::dtm;
  Level level = Level::full;
  std::uint64_t sample = 0;  // positions, at Level::sample
  std::uint64_t seed = 1;
  int threads = 0;                    // 0: what the machine allows
  std::uint64_t memory = 0;           // in bytes, for this process; 0: what helps, within what the machine allows
  std::optional<ManifestRow> listed;  // what the table should be
  std::size_t faults_named = 10;
  // Called by one thread at a time, with the part of the work that is done.
  std::function<void(double)> on_progress;
};

struct WrongEntry {
  std::uint64_t index = 0;
  std::string fen;  // empty for an index that holds no position
  Entry stored;
  Entry derived;
};

struct Verification {
  std::filesystem::path path;
  std::uint64_t checksum = 0;
  std::uint64_t positions = 0;  // derived anew
  bool complete = false;        // those were all of them
  std::uint64_t wrong_entries = 0;
  std::vector<WrongEntry> first_wrong;  // in the order of the index
  std::vector<std::string> problems;    // with the manifest, the statistics or the source tables

  bool passed() const { return wrong_entries == 0 && problems.empty(); }
};

// Proves one table, given the tables that its captures and promotions lead to.
// Throws MissingTable, BadTable for a file that cannot be read, and Error if the memory will not do.
Verification verify_table(const Material& material, const VerifyOptions& options);

// These tables and all that they rest on, fewest men first. One that is there only with the other metric of the 50-move
// rule is left out, since it serves as well.
std::vector<Material> with_all_successors(std::span<const Material> materials, const VerifyOptions& options);

// "FEN: holds win in 7; its moves give win in 5".
std::string to_words(const WrongEntry& wrong, Metric metric);

}  // namespace ducktb
