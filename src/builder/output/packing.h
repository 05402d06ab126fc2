#pragma once

#include "builder/options.h"

namespace ducktb {

// Whether a build with these options ends in packed files.
inline bool leaves_packed(const BuildOptions& options) {
  return options.compression == Compression::packed && options.metric != Metric::wdl;
}

// Whether it writes this one with no dense copy, which would be far larger than its work.
bool packs_straight(const Material& material, const BuildOptions& options);

bool has_dense_file(const Material& material, const BuildOptions& options);
// Whether one of its smaller tables is there as a packed file alone.
bool reads_packed(const Material& material, const BuildOptions& options);

// Writes a finished dense table's packed file beside it, unless that is there. The caller holds the table's lock.
// Returns the file's size. Throws Stopped at a signal, or at the deadline if it `heeds_deadline`.
std::uint64_t pack_beside_dense(const Material& material, const BuildOptions& options, std::uint64_t memory,
                                bool heeds_deadline);

// For a table that has been packed.
void remove_dense_copy(const Material& material, const BuildOptions& options);

}  // namespace ducktb
