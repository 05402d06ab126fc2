// The heat map of Duck squares. Each square has its value in figures, and the two best ranks a symbol and a frame.
import type { DuckMap, DuckSquare } from "./api";
import { html } from "./dom";
import { mark, worth } from "./words";

export interface Heat {
  square: DuckSquare;
  place: "best" | "second" | "crowd" | null;
  strength: number; // 0 to 1, among the squares with the same result
}

export function heatOf(map: DuckMap): Map<string, Heat> {
  const crowded = (rank: number): boolean =>
    map.squares.filter((each) => each.rank === rank).length > map.squares.length / 2;
  return new Map(
    map.squares.map((square) => {
      const alike = map.squares.filter(({ value }) => value.result === square.value.result).map(({ rank }) => rank);
      const [first, last] = [Math.min(...alike), Math.max(...alike)];
      const part = first === last ? 0.5 : (square.rank - first) / (last - first);
      // The value that most squares share is drawn small, so that the exceptions stand out. The legend ranks it.
      const place = crowded(square.rank) ? "crowd" : ((["best", "second"] as const)[square.rank - 1] ?? null);
      return [square.square, { square, place, strength: square.value.result === "loss" ? part : 1 - part }];
    }),
  );
}

export function heatTile({ square, place, strength }: Heat): HTMLElement {
  return html(
    "span",
    {
      class: `heat ${square.value.result} ${place ?? ""}`,
      style: `--strength:${place === "crowd" ? "-0.2" : strength.toFixed(2)}`,
    },
    mark(square.value),
  );
}

export function heatInWords({ square }: Heat): string {
  return worth(square.value) + (square.rank === 1 ? ", best" : square.rank === 2 ? ", second best" : "");
}

export function heatLegend(map: DuckMap): HTMLElement {
  const line = (rank: number, place: string, title: string): HTMLElement | undefined => {
    const found = map.squares.filter((square) => square.rank === rank);
    if (!found[0]) return undefined;
    const where =
      found.length === map.squares.length
        ? "anywhere"
        : found.length > 6
          ? `${String(found.length)} squares`
          : found.map(({ square }) => square).join(" ");
    return html("li", { class: place }, html("b", {}, title), ` ${where}: ${worth(found[0].value).toLowerCase()}`);
  };
  return html(
    "ul",
    { class: "legend" },
    line(1, "best", "Best"),
    line(2, "second", "Second"),
    html("li", { class: "quiet" }, "+5 mates in 5; −5 is mated in 5; = draws; # is a king's capture."),
  );
}
