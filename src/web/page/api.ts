// The server's replies; docs/api.md describes them.
export type Rules = "duck" | "orthodox";
export type Side = "w" | "b";
export type Result = "win" | "draw" | "loss";

export interface Value {
  result: Result;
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
  value: Value | null;
}

export interface Mistake {
  had: Result;
  has: Result;
  moves: number;
}

export interface Ply {
  fen: string;
  material: string;
  side: Side;
  number: number;
  value: Value | null;
  end: "king-captured" | "checkmate" | "stalemate" | null;
  claim: "fifty" | "repetition" | null;
  turn: Turn | null;
  mistake: Mistake | null;
}

export interface Game {
  plies: [Ply, ...Ply[]];
  pgn: string;
}

export interface Analysis {
  moves: Move[];
  line: Turn[];
  fifty: "drawn" | "slower" | "too-long" | null;
}

export interface DuckSquare {
  square: string;
  uci: string;
  value: Value;
  rank: number;
}

export interface DuckMap {
  fen: string;
  squares: DuckSquare[];
}

export interface Piece {
  letter: string;
  betza: string;
  from: string;
  targets: Record<string, "move" | "capture" | "both">;
}

export interface Build {
  material: string;
  buildable: boolean;
  command: string;
  state: "none" | "waiting" | "building" | "done" | "failed";
  table: string;
  phase: string;
  ply: number;
  done: number;
  total: number;
  tables_done: number;
  tables_left: number;
  error: string;
}

export interface Shares {
  wins: number;
  draws: number;
  losses: number;
}

export interface SideReport extends Shares {
  side: Side;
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
}

interface Replies {
  game: Game;
  position: Analysis;
  "duck-map": DuckMap;
  random: { fen: string; side: Side };
  longest: { fen: string; side: Side };
  variant: { rules: Rules; pieces: Piece[] };
  tables: { material: string; men: number }[];
  report: Report;
  build: Build;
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

export async function ask<K extends keyof Replies>(
  name: K,
  parameters: Record<string, string>,
  signal: AbortSignal,
  method: "GET" | "POST" = "GET",
): Promise<Replies[K]> {
  const response = await fetch(`api/${name}?${queryString(parameters)}`, { signal, method }).catch(() => {
    signal.throwIfAborted();
    throw new Error("the server does not answer: start `ducktb serve` again, then reload");
  });
  const text = await response.text();
  signal.throwIfAborted();
  if (response.status === 414) throw new ServerError(414, "the game or the text is too long for a link");
  if (!response.ok) throw new ServerError(response.status, text.trim());
  return JSON.parse(text) as Replies[K];
}
