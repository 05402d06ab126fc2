// The first field of a FEN, as a map from square to letter. Whether it is legal is for the server to say.
import type { Side } from "./api";

export type Placement = Map<string, string>;

export const duck = "*";

/** From a8 to h1, as White sees them. */
export const squares: readonly string[] = Array.from(
  { length: 64 },
  (_, index) => "abcdefgh".charAt(index % 8) + String(8 - Math.floor(index / 8)),
);

function fieldsOf(fen: string): string[] {
  return fen.replace(/["'_]/g, " ").trim().split(/\s+/);
}

export function sideOf(fen: string): Side {
  return fieldsOf(fen)[1]?.toLowerCase() === "b" ? "b" : "w";
}

export function placementOf(fen: string): Placement {
  const placement: Placement = new Map();
  const ranks = (fieldsOf(fen)[0] ?? "").replace(/[$@]/g, duck).split("/");
  ranks.forEach((rank, index) => {
    const spelled = rank.replace(/\d/g, (digit) => ".".repeat(Number(digit)));
    squares.slice(8 * index, 8 * index + 8).forEach((square, file) => {
      if (/[a-z*]/i.test(spelled.charAt(file))) placement.set(square, spelled.charAt(file));
    });
  });
  return placement;
}

export function fieldOf(placement: Placement): string {
  return squares
    .map((square, index) => (index > 0 && index % 8 === 0 ? "/" : "") + (placement.get(square) ?? "."))
    .join("")
    .replace(/\.+/g, (gap) => String(gap.length));
}

export function squareOfDuck(placement: Placement): string | undefined {
  return squares.find((square) => placement.get(square) === duck);
}

/** Takes the Duck off, and puts it on `square` if that is given and empty. */
export function placeDuck(placement: Placement, square?: string): Placement {
  const next = new Map([...placement].filter(([, letter]) => letter !== duck));
  return square && !next.has(square) ? next.set(square, duck) : next;
}

export function withDuck(fen: string, square?: string): string {
  return [fieldOf(placeDuck(placementOf(fen), square)), ...fieldsOf(fen).slice(1)].join(" ");
}
