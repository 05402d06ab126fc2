// The editor's men and tools. A man is picked and then placed, or dragged onto the board.
import { button, html, redraw, type Child } from "../dom";
import { watchForDrag } from "../drag";
import { whenReady } from "../gestures";
import { fullNameOf, orthodoxKinds, picture } from "../pieces";
import { duck } from "../placement";
import type { Screen } from "../screen";

let tool = "move";

/** A man's letter, "move" or "erase". It outlasts a change of URL. */
export function toolInHand(): string {
  return tool;
}

export function palette({ route, pieces, board }: Screen): HTMLElement {
  const box = html("div", { class: "stack" });
  const option = (name: string, label: Child, title: string): HTMLElement => {
    const take = (): void => {
      tool = name;
      draw();
    };
    return button(`tool-${name}`, label, take, { title, "aria-label": title, "aria-pressed": tool === name });
  };
  const man = (letter: string): HTMLElement => {
    const element = option(letter, picture(letter), fullNameOf(letter));
    const drop = (to: string | undefined): void => whenReady(() => to && board.input?.add?.(letter, to));
    element.addEventListener("pointerdown", (event) => watchForDrag(event, { letter, drop }));
    return element;
  };
  const shelf = (kinds: string[]): HTMLElement =>
    html("div", { class: "palette" }, ...kinds.map((kind) => html("div", {}, man(kind), man(kind.toLowerCase()))));
  const draw = (): void => {
    const usual = shelf(Array.from(orthodoxKinds));
    if (route.rules === "duck") usual.append(html("div", {}, man(duck)));
    redraw(
      box,
      usual,
      html("div", { class: "choice" }, option("move", "Move", "Move"), option("erase", "Erase", "Erase")),
      shelf(pieces.map(({ letter }) => letter).filter((letter) => !orthodoxKinds.includes(letter))),
    );
  };
  if (tool === duck && route.rules !== "duck") tool = "move";
  draw();
  return box;
}
