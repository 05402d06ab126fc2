// Small boards that take no input.
import type { Piece } from "./api";
import { html, type Child } from "./dom";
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

export function moveDiagram(piece: Piece): HTMLElement {
  const label = `From ${piece.from} it reaches ${Object.keys(piece.targets).join(", ")}`;
  return diagram(new Map([[piece.from, piece.letter]]), label, (square) => {
    const mode = piece.targets[square];
    return mode && html("i", { class: `reach ${mode}` });
  });
}
