// Values and mistakes, as a player would say them.
import type { Analysis, Mistake, Ply, Side, Value } from "./api";

export const other = (side: Side): Side => (side === "w" ? "b" : "w");
export const sideName = (side: Side): string => (side === "w" ? "White" : "Black");
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Short enough for a square. The sign tells the result without its colour. */
export function mark(value: Value): string {
  if (value.result === "draw") return "=";
  return (value.result === "win" ? "+" : "−") + (value.moves === 0 ? "#" : String(value.moves));
}

/** For the side whose value it is. */
export function worth(value: Value | null): string {
  if (!value) return "Unknown";
  if (value.result === "draw") return "Draw";
  if (value.stalemate) return `${value.result === "win" ? "Wins" : "Loses"} by stalemate in ${String(value.moves)}`;
  if (value.moves === 0) return value.result === "win" ? "Takes the king" : "Loses the king";
  return `${value.result === "win" ? "Mate" : "Mated"} in ${String(value.moves)}`;
}

export function verdict({ value, side, end }: Ply): string {
  if (!value) return "No table for this position";
  if (value.result === "draw") return end ? "Stalemate: a draw" : "Draw with best play";
  const winner = sideName(value.result === "win" ? side : other(side));
  if (end === "checkmate") return `Checkmate: ${winner} wins`;
  if (end === "stalemate") return `${winner} has no move, and wins`;
  if (end) return `${winner} took the king and wins`;
  if (value.stalemate) return `${winner} wins by being stalemated in ${String(value.moves)}`;
  if (value.moves === 0)
    return value.result === "win" ? `${winner} can take the king` : `Mate: ${winner} takes the king next`;
  return `${winner} mates in ${String(value.moves)}`;
}

export function blame(san: string, mistake: Mistake | null): string {
  if (!mistake) return `${san} was a best move.`;
  if (mistake.had === "draw") return `${san} threw the draw away.`;
  if (mistake.had === "loss") return `${san} shortened the defence by ${counted(mistake.moves, "move")}.`;
  if (mistake.has === "win") return `${san} cost ${counted(mistake.moves, "move")}.`;
  return `${san} threw the win away${mistake.has === "loss" ? ", and loses" : ""}.`;
}

export function annotation(mistake: Mistake | null): string {
  if (!mistake) return "";
  return mistake.had === mistake.has ? "?!" : "??";
}

export function warning({ claim }: Ply, fifty: Analysis["fifty"]): string | null {
  if (claim === "fifty") return "A draw could now be claimed by the 50-move rule. The tables play on.";
  if (claim === "repetition") return "A draw could now be claimed by repetition. The tables play on.";
  if (fifty === "drawn") return "This win is too long for the 50-move rule: in a real game it is a draw.";
  if (fifty === "slower") return "The fastest win is too long for the 50-move rule, but another keeps within it.";
  return fifty && "The fastest win is too long for the 50-move rule. A dtz table would tell whether another will do.";
}
