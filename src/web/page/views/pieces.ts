// Every man, with a note on how it moves.
import { moveDiagram } from "../diagram";
import { html } from "../dom";
import { nameOf, noteOn, picture } from "../pieces";
import { duck } from "../placement";
import { showPanel, type Screen } from "../screen";

export function showPieces({ route, pieces }: Screen): void {
  const cards = pieces.map((piece) =>
    html(
      "section",
      { class: "card" },
      html("h3", {}, picture(piece.letter), picture(piece.letter.toLowerCase()), nameOf(piece.letter)),
      moveDiagram(piece),
      html("p", {}, noteOn(piece)),
      html(
        "p",
        { class: "quiet" },
        "Letter ",
        html("code", {}, piece.letter),
        ", Betza ",
        html("code", {}, piece.betza),
      ),
    ),
  );
  const key = (mode: string, text: string): HTMLElement =>
    html("span", { class: "key" }, html("i", { class: `reach ${mode}` }), text);
  const rules = " There is no check: taking the king wins, and so does having no move.";
  showPanel(
    "sheet",
    html("h1", {}, "Pieces"),
    route.rules === "duck" &&
      html(
        "section",
        { class: "card" },
        html("h3", {}, picture(duck), nameOf(duck)),
        html("p", {}, noteOn({ letter: duck, lame: [] }) + rules),
      ),
    html(
      "p",
      { class: "row" },
      key("both", "moves or takes"),
      key("move", "only moves"),
      key("capture", "only takes"),
      key("block", "blocks a leap"),
    ),
    html("div", { class: "gallery" }, ...cards),
  );
}
