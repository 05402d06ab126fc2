// Values and mistakes, as a player would say them.
import type { Cost, Mistake, Move, Ply, Side, Value } from "./api";

export const other = (side: Side): Side => (side === "w" ? "b" : "w");
export const sideName = (side: Side): string => (side === "w" ? "White" : "Black");
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Short enough for a square. The sign tells the result without its colour. */
export function mark(value: Value): string {
  if (value.result === "draw") return "=";
  return (
    (value.result === "win" ? "+" : "−") + (value.moves === 0 ? "#" : String(value.moves)) + (value.fifty ? "?" : "")
  );
}

/** For the side whose value it is. */
export function worth(value: Value | null): string {
  if (!value) return "Unknown";
  if (value.result === "draw") return value.fifty ? "Draw by 50 moves" : "Draw";
  if (value.fifty) return value.result === "win" ? "May win" : "May lose";
  if (value.stalemate) return `${value.result === "win" ? "Wins" : "Loses"} by stalemate in ${String(value.moves)}`;
  if (value.moves === 0) return value.result === "win" ? "Takes the king" : "Loses the king";
  return `${value.result === "win" ? "Mate" : "Mated"} in ${String(value.moves)}`;
}

export function verdict({ value, outcome, side, end }: Ply): string {
  if (!outcome) return "No table for this position";
  const winner = sideName(outcome === "win" ? side : other(side));
  if (!value) return outcome === "draw" ? "Draw with best play" : `${winner} is winning`;
  if (value.result === "draw" && value.fifty) return "Draw by the 50-move rule";
  if (value.result === "draw") return end ? "Stalemate: a draw" : "Draw with best play";
  if (end === "checkmate") return `Checkmate: ${winner} wins`;
  if (end === "stalemate") return `${winner} has no move, and wins`;
  if (end) return `${winner} took the king and wins`;
  if (value.fifty) return `${winner} may win: not certain`;
  if (value.stalemate) return `${winner} wins by being stalemated in ${String(value.moves)}`;
  if (value.moves === 0)
    return value.result === "win" ? `${winner} can take the king` : `Mate: ${winner} takes the king next`;
  return `${winner} mates in ${String(value.moves)}`;
}

export function turnName({ san, piece_san, duck_anywhere }: Move): string {
  return duck_anywhere ? `${piece_san}, Duck anywhere` : san;
}

export function blame(san: string, mistake: Mistake | null): string {
  if (!mistake) return `${san} was a best move.`;
  if (mistake.unsure) return `${san} was not best. Whether that changes the result is not certain.`;
  if (mistake.had === "draw") return `${san} threw the draw away.`;
  if (mistake.had === "loss") return `${san} shortened the defence by ${counted(mistake.moves, "move")}.`;
  if (mistake.has === "win") return `${san} cost ${counted(mistake.moves, "move")}.`;
  return `${san} threw the win away${mistake.has === "loss" ? ", and loses" : ""}.`;
}

export function gradeOf(mistake: Mistake | null): "good" | "slow" | "bad" {
  return !mistake ? "good" : mistake.had === mistake.has || mistake.unsure ? "slow" : "bad";
}

export function annotation(mistake: Mistake | null): string {
  return { good: "", slow: "?!", bad: "??" }[gradeOf(mistake)];
}

export function warning({ claim, value, side }: Ply, lineDelayed: boolean): string | null {
  if (claim === "fifty") return "A draw could now be claimed by the 50-move rule. The tables play on.";
  if (claim === "repetition") return "A draw could now be claimed by repetition. The tables play on.";
  if (lineDelayed) return "That count is without the 50-move rule. The win holds with it, by a different line.";
  if (!value?.fifty) return null;
  const winner = sideName(value.result === "win" || value.fifty === "cursed" ? side : other(side));
  const win = `${winner} would ${value.stalemate ? "win" : "mate"} in ${String(value.moves)}`;
  return value.fifty === "unsure"
    ? `${win}, but the 50-move rule may come first. Only a dtz table can tell, and it is not here.`
    : `Without that rule ${win}.`;
}

export const twoHalves = "A turn has two halves: move a piece, then put the Duck on another empty square.";

/** The server's messages are the command line's, and their cures name options that a visitor cannot give. */
export function withoutOptions(message: string): string {
  return message
    .replace(/^bad material '[^']*': /, "")
    .replace(/use --rules (duck|orthodox)/, (_, rules: string) => `choose ${sentence(rules)} at the top of the page`)
    .replace(/define it with --piece \S+/, "the Pieces tab lists the letters")
    .replace(/; [^;]*\s--(rules|piece)\b[^;]*$/, "");
}

/** In the largest unit of which it has at least one, to two figures. */
function roughly(amount: number, units: [size: number, one: string, many?: string][]): string {
  const [size, one, many] = units.filter(([least], place) => place === 0 || amount >= least).at(-1) ?? [1, ""];
  return counted(Number(Math.max(amount / size, 1).toPrecision(2)), one, many);
}

export function costInWords({ tables, file_bytes, least_memory, core_seconds }: Cost): string {
  const bytes = (count: number): string =>
    roughly(
      count,
      ["MB", "GB", "TB", "PB"].map((unit, place) => [1e6 * 1000 ** place, unit, unit]),
    );
  const time = roughly(core_seconds, [
    [1, "second"],
    [60, "minute"],
    [3600, "hour"],
    [86400, "day"],
    [365 * 86400, "year"],
  ]);
  const others = tables > 1 ? `, with ${counted(tables - 1, "smaller table")},` : "";
  return `Building it${others} takes about ${bytes(file_bytes)} of disk, ${time} of one core, and at least ${bytes(least_memory)} of memory.`;
}
