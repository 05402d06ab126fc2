/* Probes Duck Chess results files as an engine would, then prints the moves that it may search: root_moves DIR FEN */
#include <ducktb.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: root_moves DIR FEN\n", stderr);
    return 2;
  }
  const char* folders[] = {argv[1]};
  const ducktb_options options = {DUCKTB_DUCK, DUCKTB_WDL, 16 << 20};
  static ducktb_ranked_move moves[DUCKTB_MOST_MOVES];
  ducktb_tables* tables = NULL;
  ducktb_position position;
  ducktb_entry entry;
  size_t count = 0;

  ducktb_status status = ducktb_open(folders, 1, &options, &tables);
  if (status == DUCKTB_OK) status = ducktb_parse_fen(tables, argv[2], &position);
  if (status == DUCKTB_OK) status = ducktb_probe_entry(tables, &position, &entry);
  if (status == DUCKTB_OK) status = ducktb_rank_moves(tables, &position, 0, moves, DUCKTB_MOST_MOVES, &count);

  if (status != DUCKTB_OK) {
    fprintf(stderr, "%s\n", ducktb_last_error());
  } else {
    const char* results[] = {"loss", "draw", "win"};
    printf("at worst a %s:", results[entry.score.result + 1]);
    for (size_t i = 0; i < count && moves[i].rank == 0; ++i) printf(" %s", moves[i].move.uci);
    putchar('\n');
  }
  ducktb_close(tables);
  return status == DUCKTB_OK ? 0 : 1;
}
