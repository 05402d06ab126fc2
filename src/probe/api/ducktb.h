/* libducktb: probes ducktb's endgame tables. Every function but ducktb_close is safe from many threads. */
#ifndef DUCKTB_H
#define DUCKTB_H

/* NOLINTBEGIN: this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DUCKTB_API __attribute__((visibility("default")))

/* Squares run from a1 = 0 and b1 = 1 to h8 = 63. Bit n of a bitboard is square n. */
#define DUCKTB_NO_SQUARE 64
#define DUCKTB_FAIRY_KINDS 5
#define DUCKTB_MOST_MOVES 1056

typedef enum ducktb_status {
  DUCKTB_OK = 0,
  DUCKTB_BAD_ARGUMENT = 1,  /* a null pointer, an unknown option, a folder that is not there */
  DUCKTB_BAD_POSITION = 2,  /* it cannot occur under the rules */
  DUCKTB_MISSING_TABLE = 3, /* no folder has a table that the answer needs */
  DUCKTB_BAD_TABLE = 4,     /* a file is damaged, foreign, too new, or built from other tables */
  DUCKTB_GAME_OVER = 5,     /* there is no move to give */
  DUCKTB_NO_MEMORY = 6,
  DUCKTB_FAILED = 7 /* anything else, such as a file that may not be read */
} ducktb_status;

enum { DUCKTB_DUCK = 0, DUCKTB_ORTHODOX = 1 };
/* DUCKTB_WDL is DUCKTB_DTZ at clock 0 without its depths, from results files: all its plies are 0. */
enum { DUCKTB_NO_METRIC = -1, DUCKTB_DTM = 0, DUCKTB_DTC = 1, DUCKTB_DTZ = 2, DUCKTB_WDL = 3 };
enum { DUCKTB_LOSS = -1, DUCKTB_DRAW = 0, DUCKTB_WIN = 1 };

/* All zeros asks for Duck rules, depth to mate and a cache of 256 MiB. */
typedef struct ducktb_options {
  int rules;
  int metric;
  size_t cache_bytes;
} ducktb_options;

typedef struct ducktb_fairy {
  uint64_t squares;
  char kind; /* its upper-case letter */
} ducktb_fairy;

/* Start from all zeros. Each man is in one colour's bitboard and in one kind's. */
typedef struct ducktb_position {
  uint64_t white, black;
  uint64_t kings, queens, rooks, bishops, knights, pawns;
  ducktb_fairy fairies[DUCKTB_FAIRY_KINDS];
  uint64_t duck;       /* its square's bit, or 0 if it is not on the board */
  uint64_t en_passant; /* the bit of the square just passed, or 0; for a Berolina pawn, add the pawn's own */
  int black_to_move;
  int clock; /* plies since a capture or pawn move; only dtz heeds it */
} ducktb_position;

/* For the side to move. */
typedef struct ducktb_score {
  int result; /* DUCKTB_WIN, DUCKTB_DRAW or DUCKTB_LOSS */
  int plies;  /* 0 for a draw */
} ducktb_score;

/* A placement of the men before the opponent has put the Duck down. Under orthodox rules the scores are equal. */
typedef struct ducktb_entry {
  ducktb_score score;  /* with the Duck on the square that is worst for the side to move */
  ducktb_score second; /* with the Duck on the next worst */
  int square;          /* the square that gives `score`, or DUCKTB_NO_SQUARE if the scores are equal */
} ducktb_entry;

typedef struct ducktb_move {
  int from, to;
  int duck;       /* where the Duck goes, or DUCKTB_NO_SQUARE under orthodox rules */
  char promotion; /* an upper-case letter, or 0 */
  char uci[11];   /* such as "e7e8q,e8e7" */
  ducktb_score score;
} ducktb_move;

/* A result under the 50-move rule, with the clock counted. The rule makes a draw of a cursed win or a blessed loss,
 * and "maybe" means that it might. Moves are ranked in this order, so one that no table knows comes after a win. */
enum {
  DUCKTB_CATEGORY_LOSS = 0,
  DUCKTB_CATEGORY_MAYBE_LOSS = 1,
  DUCKTB_CATEGORY_BLESSED_LOSS = 2,
  DUCKTB_CATEGORY_DRAW = 3,
  DUCKTB_CATEGORY_CURSED_WIN = 4,
  DUCKTB_CATEGORY_MAYBE_WIN = 5,
  DUCKTB_CATEGORY_UNKNOWN = 6,
  DUCKTB_CATEGORY_WIN = 7
};

/* For the side that plays it. */
typedef struct ducktb_ranked_move {
  ducktb_move move; /* with its best Duck square; its score ignores the clock */
  int metric;       /* of that score: the first of dtm, dtz, dtc and wdl that is at hand, or DUCKTB_NO_METRIC */
  int category;
  int rank; /* 0 for the best. Moves that the tables cannot tell apart share one. */
} ducktb_ranked_move;

typedef struct ducktb_tables ducktb_tables;

/* Each folder is one that `ducktb build --dir` was given, or holds the files themselves; the first that has a table
 * serves it. A table is opened when it is first needed, and again if it is replaced. `options` may be null. */
DUCKTB_API ducktb_status ducktb_open(const char* const* folders, size_t folder_count, const ducktb_options* options,
                                     ducktb_tables** tables);
DUCKTB_API void ducktb_close(ducktb_tables* tables);
/* The men of the largest table, kings included; 0 if there is none. */
DUCKTB_API int ducktb_most_men(const ducktb_tables* tables);

DUCKTB_API ducktb_status ducktb_parse_fen(const ducktb_tables* tables, const char* fen, ducktb_position* position);

/* For use inside a search: these two allocate nothing once the chunks that they read are cached.
 * The entry takes one look-up, and ignores the Duck and the clock. The value heeds both, and looks up every move. */
DUCKTB_API ducktb_status ducktb_probe_entry(const ducktb_tables* tables, const ducktb_position* position,
                                            ducktb_entry* entry);
DUCKTB_API ducktb_status ducktb_probe_value(const ducktb_tables* tables, const ducktb_position* position,
                                            ducktb_score* value);

/* For the root: the turn that wins fastest, keeps the draw or loses slowest. */
DUCKTB_API ducktb_status ducktb_best_move(const ducktb_tables* tables, const ducktb_position* position,
                                          ducktb_move* move);

/* For the root: every piece move, best first under the 50-move rule, by the tables of all metrics in the folders.
 * `repeated` says that a position has come twice since the last capture or pawn move: a winner then makes for the next.
 * It fills in `*count` moves, and `room` at most. DUCKTB_MOST_MOVES is always enough. */
DUCKTB_API ducktb_status ducktb_rank_moves(const ducktb_tables* tables, const ducktb_position* position, int repeated,
                                           ducktb_ranked_move* moves, size_t room, size_t* count);

/* One line on why this thread's last failed call failed. It holds until the thread's next call. */
DUCKTB_API const char* ducktb_last_error(void);
DUCKTB_API const char* ducktb_version(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
