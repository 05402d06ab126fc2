// Small boards that take no input.
import type { Piece } from "./api";
import { html, svg, type Child } from "./dom";
import { picture } from "./pieces";
import { squares, type Placement } from "./placement";

export function diagram(
  placement: Placement,
  label: string,
  extra: (square: string) => Child = () => null,
  blackBelow = false,
): HTMLElement {
  const cells = (blackBelow ? [...squares].reverse() : squares).map((square) => {
    const letter = placement.get(square);
    return html("span", {}, letter && picture(letter), extra(square));
  });
  return html("div", { class: "diagram", role: "img", "aria-label": label }, ...cells);
}

/** A line for each leap that can be blocked, through the squares that block it. */
function lamePaths({ from, lame }: Piece): SVGElement {
  const point = (square: string): string =>
    `${String(squares.indexOf(square) % 8)},${String(Math.floor(squares.indexOf(square) / 8))}`;
  const lines = lame.map((path) => svg("polyline", { points: [from, ...path].map(point).join(" ") }));
  return svg("svg", { class: "paths", viewBox: "-0.5 -0.5 8 8" }, ...lines);
}

export function moveDiagram(piece: Piece): HTMLElement {
  const blocks = new Set(piece.lame.flatMap((path) => path.slice(0, -1)));
  const blocked = blocks.size > 0 ? `. It can be blocked on ${[...blocks].join(", ")}` : "";
  const label = `From ${piece.from} it reaches ${Object.keys(piece.targets).join(", ")}${blocked}`;
  const board = diagram(new Map([[piece.from, piece.letter]]), label, (square) => {
    const mode = piece.targets[square];
    return (
      (mode || blocks.has(square)) && html("i", { class: `reach ${mode ?? ""} ${blocks.has(square) ? "block" : ""}` })
    );
  });
  board.append(lamePaths(piece));
  return board;
}
