// The first field of a FEN, as a map from square to letter. Whether it is legal is for the server to say.
export type Placement = Map<string, string>;

export const duck = "*";

/** From a8 to h1, as White sees them. */
export const squares: readonly string[] = Array.from(
  { length: 64 },
  (_, index) => "abcdefgh".charAt(index % 8) + String(8 - Math.floor(index / 8)),
);

export function placementOf(fen: string): Placement {
  const placement: Placement = new Map();
  const ranks = (fen.trim().split(" ")[0] ?? "").split("/");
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

export function withoutDuck(fen: string): string {
  if (!fen.includes(duck)) return fen;
  const placement = new Map([...placementOf(fen)].filter(([, letter]) => letter !== duck));
  return [fieldOf(placement), ...fen.trim().split(" ").slice(1)].join(" ");
}
