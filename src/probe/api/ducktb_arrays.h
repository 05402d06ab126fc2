/* What the Python package needs beyond ducktb.h. It changes with that package, and so is not installed. */
#ifndef DUCKTB_ARRAYS_H
#define DUCKTB_ARRAYS_H

/* NOLINTBEGIN: this header is C. */
#include "ducktb.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ducktb_array_answer {
  ducktb_score score;
  char uci[12]; /* the best move; empty when the game is over */
} ducktb_array_answer;

DUCKTB_API ducktb_status ducktb_array_probe(const ducktb_tables* tables, const char* const* fens, size_t count,
                                            ducktb_array_answer* answers);

/* A table over the whole board. An index has a bit for the side to move, then six bits for each man's square. */
typedef struct ducktb_array_grid {
  char men[8]; /* FEN letters, in the order in which the table is read fastest */
  char material[16];
  uint64_t checksum;
} ducktb_array_grid;

/* White is the side that `material` names first. */
DUCKTB_API ducktb_status ducktb_array_open(const ducktb_tables* tables, const char* material, ducktb_array_grid* grid);

/* An index that is no position gets a `square` of -1, and an empty FEN. */
DUCKTB_API ducktb_status ducktb_array_entries(const ducktb_tables* tables, const ducktb_array_grid* grid,
                                              const uint64_t* indices, size_t count, ducktb_entry* entries);

/* Each takes DUCKTB_ARRAY_FEN_BYTES, and has the Duck on a square that gives the entry's `score`. */
#define DUCKTB_ARRAY_FEN_BYTES 64
DUCKTB_API ducktb_status ducktb_array_fens(const ducktb_tables* tables, const ducktb_array_grid* grid,
                                           const uint64_t* indices, size_t count, char* fens);
DUCKTB_API ducktb_status ducktb_array_indices(const ducktb_tables* tables, const ducktb_array_grid* grid,
                                              const char* const* fens, size_t count, uint64_t* indices);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
