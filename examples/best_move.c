/* Prints the best move of a Duck Chess position: best_move DIR FEN */
#include <ducktb.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: best_move DIR FEN\n", stderr);
    return 2;
  }
  const char* folders[] = {argv[1]};
  ducktb_tables* tables = NULL;
  ducktb_position position;
  ducktb_move move;

  ducktb_status status = ducktb_open(folders, 1, NULL, &tables);
  if (status == DUCKTB_OK) status = ducktb_parse_fen(tables, argv[2], &position);
  if (status == DUCKTB_OK) status = ducktb_best_move(tables, &position, &move);

  if (status != DUCKTB_OK) {
    fprintf(stderr, "%s\n", ducktb_last_error());
  } else if (move.score.result == DUCKTB_DRAW) {
    printf("%s draws\n", move.uci);
  } else {
    const char* verb = move.score.result == DUCKTB_WIN ? "wins" : "loses";
    printf("%s %s in %d plies\n", move.uci, verb, move.score.plies);
  }
  ducktb_close(tables);
  return status == DUCKTB_OK ? 0 : 1;
}
