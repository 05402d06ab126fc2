// The board editor. The position may be illegal on the way; the server says why.
import { ask, ServerError, type Side } from "../api";
import type { BoardInput } from "../board";
import { button, card, choice, html, redraw, row, type Child } from "../dom";
import { fairyCard } from "../game";
import { showNavigation } from "../navigation";
import { fullNameOf, orthodoxKinds, picture } from "../pieces";
import { duck, fieldOf, placementOf, squareOfDuck, type Placement } from "../placement";
import { blankRoute, go } from "../route";
import { reasonOf, showPanel, type Screen } from "../screen";
import { showToolbar } from "../toolbar";
import { verdict } from "../words";

const bareKings = "4k3/8/8/8/8/8/8/4K3 w - - 0 1";

/** The tool in hand is a man's letter, "move" or "erase". It outlasts a change of URL. */
let tool = "move";

function editing(screen: Screen, placement: Placement, save: (placement: Placement) => void): BoardInput {
  let selected: string | undefined;
  const select = (square?: string): void => {
    selected = square;
    screen.board.show({ placement, selected, movable: [...placement.keys()] });
  };
  const put = (letter: string | undefined, to: string | undefined, from?: string): void => {
    const next = new Map(placement);
    for (const square of [from, to, letter === duck ? squareOfDuck(placement) : undefined]) next.delete(square ?? "");
    if (letter && to) next.set(to, letter);
    save(next);
  };
  const press = (square: string): void => {
    if (tool !== "move") put(tool === "erase" || placement.get(square) === tool ? undefined : tool, square);
    else if (selected) put(placement.get(selected), square, selected);
    else if (placement.has(square)) select(square);
  };
  select();
  return { press, drop: (from, to) => put(placement.get(from), to, from), cancel: () => select() };
}

function palette({ route, pieces }: Screen): HTMLElement {
  const box = html("div", { class: "stack" });
  const option = (name: string, label: Child, title: string): HTMLElement => {
    const take = (): void => {
      tool = name;
      draw();
    };
    return button(`tool-${name}`, label, take, { title, "aria-label": title, "aria-pressed": tool === name });
  };
  const man = (letter: string): HTMLElement => option(letter, picture(letter), fullNameOf(letter));
  const shelf = (kinds: string[]): HTMLElement =>
    html("div", { class: "palette" }, ...kinds.map((kind) => html("div", {}, man(kind), man(kind.toLowerCase()))));
  const draw = (): void => {
    const usual = shelf(Array.from(orthodoxKinds));
    if (route.rules === "duck") usual.append(html("div", {}, man(duck)));
    redraw(
      box,
      html("div", { class: "choice" }, option("move", "Move", "Move"), option("erase", "Erase", "Erase")),
      usual,
      shelf(pieces.map(({ letter }) => letter).filter((letter) => !orthodoxKinds.includes(letter))),
    );
  };
  draw();
  return box;
}

async function judge({ route, signal }: Screen, fen: string): Promise<{ legal: boolean; text: string }> {
  try {
    const [ply] = (await ask("game", { rules: route.rules, fen }, signal)).plies;
    return {
      legal: true,
      text: ply.value ? `${verdict(ply)}.` : `A legal position. It needs the table ${ply.material}.`,
    };
  } catch (error) {
    if (error instanceof ServerError) return { legal: false, text: reasonOf(error) };
    throw error;
  }
}

export async function showEditor(screen: Screen): Promise<void> {
  const { route, board } = screen;
  const fen = route.fen || bareKings;
  const placement = placementOf(fen);
  const side: Side = fen.split(" ")[1] === "b" ? "b" : "w";
  const save = (next: Placement, mover = side): void =>
    go({ ...route, fen: `${fieldOf(next)} ${mover} - - 0 1` }, "replace");
  if (tool === duck && route.rules !== "duck") tool = "move";
  board.turn(route.flip);
  board.input = editing(screen, placement, save);
  showToolbar(screen, fen);
  showNavigation(route, { fen, flip: route.flip, ply: 0 });

  const { legal, text } = await judge(screen, fen);
  const exit = (view: "play" | "analyse", label: string, style: string): HTMLElement =>
    button(`${view}-this`, label, () => go({ ...blankRoute(view, route.rules), fen }), {
      class: style,
      disabled: !legal,
    });
  const movers: [Side, string][] = [
    ["w", "White to move"],
    ["b", "Black to move"],
  ];
  showPanel(
    "board",
    html(
      "section",
      { class: "card" },
      html("h1", {}, "Set up a position"),
      html("p", { class: "quiet" }, "Pick a man, then its square. Drag men about, or off the board."),
      palette(screen),
      row(
        choice("mover", "Side to move", movers, side, (mover) => save(placement, mover)),
        button("clear", "Clear", () => go({ ...route, fen: "8/8/8/8/8/8/8/8 w - - 0 1" })),
      ),
    ),
    card(
      "This position",
      html("p", { id: "legality", class: legal ? "" : "caution", role: "status" }, text),
      row(exit("play", "Play it", "primary"), exit("analyse", "Analyse it", "")),
    ),
    fairyCard(screen, [...placement.values()].join("").toUpperCase()),
  );
}
