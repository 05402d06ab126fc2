// The server's replies; docs/playing.md lists the URLs.
export type Rules = "duck" | "orthodox";
export type Side = "w" | "b";
export type Result = "win" | "draw" | "loss";

export interface Value {
  result: Result; // in a real game, so under the 50-move rule
  // How that rule bears on it: it makes a draw of a win or a loss, or no table at hand can tell whether it does.
  fifty: "cursed" | "blessed" | "unsure" | null;
  // To the end of the game, without that rule.
  plies: number;
  moves: number;
  stalemate: boolean;
}

export interface Turn {
  uci: string;
  san: string;
  from: string;
  to: string;
  duck: string | null;
}

export interface Move extends Turn {
  piece_uci: string;
  piece_san: string;
  promotion: string | null;
  takes_king: boolean;
  halfway: string; // the FEN after the piece's half, with the Duck where it was
  duck_anywhere: boolean; // every square is as good
  value: Value | null;
}

export interface Mistake {
  had: Result;
  has: Result;
  duck_at_fault: boolean; // another square for it would have done
  unsure: boolean; // a dtz table would tell whether it changes the result
  moves: number;
  better: Turn | null;
}

export interface Ply {
  fen: string;
  material: string;
  side: Side;
  number: number;
  outcome: Result | null; // known to any table, where the value needs one of depths to mate
  value: Value | null;
  end: "king-captured" | "checkmate" | "stalemate" | null;
  claim: "fifty" | "repetition" | null;
  turn: Turn | null;
  mistake: Mistake | null;
  remark?: string; // in a review, on each turn that is judged
}

export interface Game {
  plies: [Ply, ...Ply[]];
  pgn: string;
}

export interface ReviewedGame {
  white: string;
  black: string;
  result: string;
  rules: Rules;
  error: string;
  warning: string;
  plies: Ply[]; // up to any error
  wanted: { material: string; metric: "dtm" | "dtz"; ply: number }[];
}

export interface Review {
  games: ReviewedGame[];
  more: boolean;
}

export interface Analysis {
  moves: Move[];
  line: string[];
  line_delayed: boolean; // the 50-move rule makes it longer or shorter than the value says
}

export interface DuckSquare {
  square: string;
  uci: string;
  value: Value;
  rank: number;
}

export interface DuckMap {
  squares: DuckSquare[];
}

export interface Piece {
  letter: string;
  betza: string;
  from: string;
  targets: Record<string, "move" | "capture" | "both">;
  lame: string[][]; // for each leap that can be blocked: the squares passed, then the target
}

export interface Build {
  material: string;
  buildable: boolean;
  command: string;
  state: "none" | "waiting" | "building" | "done" | "failed";
  table: string;
  phase: string;
  ply: number;
  fraction: number;
  tables_done: number;
  tables_left: number;
  error: string;
}

/** Of a table and the smaller ones that it needs and that are missing. */
export interface Cost {
  tables: number;
  file_bytes: number;
  least_memory: number;
  core_seconds: number;
}

export interface Shares {
  wins: number;
  draws: number;
  losses: number;
}

export interface SideReport extends Shares {
  side: Side;
  sampled: Shares;
  quiet: Shares;
  longest_win: number;
  longest_win_fen: string | null;
  duck_decides: number;
  wins_by_plies: number[];
  losses_by_plies: number[];
}

export interface Example {
  fen: string;
  result: Result;
  other_result: Result;
}

export interface Report {
  material: string;
  verdict_text: string;
  sides: SideReport[];
  by_colour: { name: string; verdict_text: string }[];
  fortresses: Example[];
  zugzwangs: Example[];
  fortresses_cut_short: boolean;
  zugzwangs_cut_short: boolean;
  part_read: number;
}

interface Replies {
  game: Game;
  position: Analysis;
  "duck-map": DuckMap;
  random: { fen: string };
  longest: { fen: string };
  puzzle: { fen: string | null };
  review: Review;
  variant: { rules: Rules; pieces: Piece[] };
  tables: { material: string; men: number }[];
  report: Report;
  build: Build;
  cost: Cost;
}

export class ServerError extends Error {
  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(reason);
  }
}

/** Leaves the signs of FENs and moves as they are, which keeps links readable and long games within a URL. */
export function queryString(parameters: Record<string, string>): string {
  const encode = (text: string): string => encodeURIComponent(text).replaceAll("%2F", "/").replaceAll("%2C", ",");
  return Object.entries(parameters)
    .map(([name, value]) => `${name}=${encode(value)}`)
    .join("&");
}

/** With a body it is a POST. */
export async function ask<K extends keyof Replies>(
  name: K,
  parameters: Record<string, string>,
  signal?: AbortSignal,
  body?: Blob | "",
): Promise<Replies[K]> {
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(`api/${name}?${queryString(parameters)}`, { signal, method, body }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("the server does not answer: start `ducktb serve` again, then reload");
  });
  const text = await response.text();
  signal?.throwIfAborted();
  if ([414, 431].includes(response.status)) throw new ServerError(414, "the game or the text is too long for a link");
  if (!response.ok) throw new ServerError(response.status, text.trim());
  return JSON.parse(text) as Replies[K];
}
