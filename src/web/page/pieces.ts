// Names, notes and pictures of the men.
import type { Piece } from "./api";
import { html, svg } from "./dom";
import duckPicture from "./icon.svg";
import { duck } from "./placement";
import shapes from "./shapes.svg";

const known: Record<string, [name: string, note: string]> = {
  K: ["King", "One step in any direction."],
  Q: ["Queen", "Any distance along a rank, file or diagonal."],
  R: ["Rook", "Any distance along a rank or file."],
  B: ["Bishop", "Any distance along a diagonal."],
  N: ["Knight", "Leaps two squares one way and one the other."],
  P: ["Pawn", "Steps ahead, twice at first, and takes diagonally. Promotes to queen, rook, bishop or knight."],
  A: ["Amazon", "Moves as a queen or as a knight."],
  G: ["General", "Moves as a rook, or one step diagonally."],
  W: ["Warlord", "Moves as a bishop or as a knight."],
  M: ["Man", "Steps like a king, but may be lost like any piece."],
  C: ["Captain", "Leaps one or two squares along a rank or file."],
  E: ["Elephant", "Leaps one or two squares along a diagonal."],
  L: ["Lieutenant", "Leaps one or two squares along a diagonal, or steps sideways without capturing."],
  H: [
    "Hoplite",
    "Steps diagonally ahead, or jumps two squares at first, and takes straight ahead. Promotes to General, Warlord, " +
      "Lieutenant or Captain, or under orthodox rules to a second king.",
  ],
  Y: ["Berolina pawn", "Steps diagonally ahead, twice at first, and takes straight ahead. Promotes as a pawn does."],
  [duck]: ["Duck", "After each move, the mover must put it on another empty square. It blocks, and cannot be taken."],
};

export const orthodoxKinds = "KQRBNP";

export function nameOf(letter: string): string {
  return known[letter.toUpperCase()]?.[0] ?? `Piece ${letter.toUpperCase()}`;
}

export function noteOn({ letter, lame }: Pick<Piece, "letter" | "lame">): string {
  const blocked = lame.length > 0 ? " It is lame: it cannot leap past a framed square unless that is empty." : "";
  return known[letter]?.[1] ?? `A custom piece.${blocked}`;
}

export function isWhite(letter: string): boolean {
  return letter === letter.toUpperCase();
}

export function fullNameOf(letter: string): string {
  return letter === duck ? "Duck" : `${isWhite(letter) ? "white" : "black"} ${nameOf(letter)}`;
}

/** The usual men first, then the fairy ones, then the user's. */
export function byFamiliarity(a: string, b: string): number {
  const order = Object.keys(known).join("") + "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return order.indexOf(a) - order.indexOf(b);
}

/** cm-chessboard's name for a man. To it the Duck is a white one. */
export function spriteOf(letter: string): string {
  return `#${isWhite(letter) ? "w" : "b"}${letter.toLowerCase()}`;
}

export function picture(letter: string): SVGElement {
  return svg(
    "svg",
    { class: "picture", viewBox: "0 0 40 40", "aria-hidden": true },
    svg("use", { href: spriteOf(letter) }),
  );
}

function man(letter: string): SVGElement {
  const kind = letter.toUpperCase();
  const parts =
    kind in known
      ? [svg("use", { href: `#shape-${kind.toLowerCase()}` })]
      : [svg("use", { href: "#shape-custom" }), svg("text", { class: "spot", x: 50, y: 52 }, kind)];
  const colour = isWhite(letter) ? "white" : "black";
  return svg("g", { id: spriteOf(letter).slice(1), class: `man ${colour}`, transform: "scale(.4)" }, ...parts);
}

/** Puts every picture into the document, under the ids at which cm-chessboard would else load its own. */
export function installPictures(): void {
  const parse = (text: string): Element => new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const letters = Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZ").flatMap((kind) => [kind, kind.toLowerCase()]);
  const bird = parse(duckPicture);
  bird.setAttribute("width", "40");
  bird.setAttribute("height", "40");
  const men = svg("svg", {}, svg("defs", {}, ...letters.map(man), svg("g", { id: spriteOf(duck).slice(1) }, bird)));
  document.body.append(
    html("div", { id: "cm-chessboard-sprite", class: "unseen", "aria-hidden": true }, parse(shapes), men),
    html("div", { id: "cm-chessboard-markers" }),
    html("div", { id: "cm-chessboard-arrows" }),
  );
}
