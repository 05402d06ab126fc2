#pragma once

#include "io/results/coded_chunk.h"

namespace ducktb::results {

// A chunk without its depths, as a results file gives it back.
Chunk without_depths(const Chunk& solved, std::span<const Row> rows);

// `results` has no depths, and `rows` are those of chunk `number`.
Bytes encode_chunk(const Variant& variant, const Layout& layout, Index number, std::span<const Row> rows,
                   const Chunk& results);

}  // namespace ducktb::results
