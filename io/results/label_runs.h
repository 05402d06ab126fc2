#pragma once

#include <span>

#include "io/results/labels.h"
#include "table/chunk.h"

// The loops that every entry of a results file goes through.

namespace ducktb::results {

// Gives `results` the scores and gaps that as_result() makes of those of `solved`. Both have one byte for a score.
void drop_depths(const Chunk& solved, Chunk& results);

// Two men, of whom the one to move slides, so that a Duck may have to stand midway between them.
struct Rivals {
  int man;
  int later_man;
};

// The label of each entry. Where the Duck is midway between several rivals, the last of them count.
void find_labels(const Chunk& results, std::span<const Row> rows, int men, std::span<const Rivals> rivals,
                 std::span<Label> labels);

void paint_cells(std::span<const Cell> cells, Label label, std::span<Label> labels);

// These two look at 64 labels.
Bitboard lanes_with(const Label* row, Label label);
Bitboard lanes_that_differ(const Label* row, const Label* other);

}  // namespace ducktb::results
