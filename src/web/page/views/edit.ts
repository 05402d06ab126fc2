// The board editor. The position may be illegal on the way; the server says why.
import { ask, ServerError, type Side } from "../api";
import type { BoardInput } from "../board";
import { button, choice, html, row } from "../dom";
import { fairyCard } from "../game";
import { busyWith } from "../gestures";
import { shownFen } from "../navigation";
import { duck, fieldOf, placementOf, sideOf, squareOfDuck, type Placement } from "../placement";
import { blankRoute, go } from "../route";
import { reasonOf, showPanel, type Screen } from "../screen";
import { isTyping } from "../stepper";
import { showToolbar } from "../toolbar";
import { costInWords, verdict } from "../words";
import { palette, toolInHand } from "./palette";

const bareKings = "4k3/8/8/8/8/8/8/4K3 w - - 0 1";

/** The positions that the editor has shown, and the place of the present one. */
const edits = { fens: [] as string[], at: -1 };

function editing(screen: Screen, placement: Placement, save: (placement: Placement) => void): BoardInput {
  let selected: string | undefined;
  const select = (square?: string): void => {
    selected = square;
    screen.board.show({ placement, selected, movable: [...placement.keys()] });
  };
  const put = (letter: string | undefined, to: string | undefined, from?: string): void => {
    const next = new Map(placement);
    for (const square of [from ?? (letter === duck ? squareOfDuck(placement) : ""), to]) next.delete(square ?? "");
    if (letter && to) next.set(to, letter);
    save(next);
  };
  const press = (square: string): void => {
    const tool = toolInHand();
    if (tool !== "move") put(tool === "erase" || placement.get(square) === tool ? undefined : tool, square);
    else if (selected) put(placement.get(selected), square, selected);
    else if (placement.has(square)) select(square);
  };
  const drop = (from: string, to: string | undefined): void => {
    if (placement.has(from)) put(placement.get(from), to, from);
  };
  select();
  return { press, drop, add: put, cancel: () => select() };
}

function undoButtons({ route, signal }: Screen, fen: string): HTMLElement[] {
  if (edits.fens[edits.at] !== fen) edits.fens.splice(++edits.at, Infinity, fen);
  const step = (id: string, label: string, by: number): HTMLElement => {
    const to = edits.fens[edits.at + by] ?? "";
    const act = (): void => {
      edits.at += by;
      go({ ...route, fen: to });
    };
    return button(id, label, act, { disabled: !to });
  };
  const [undo, redo] = [step("undo", "Undo", -1), step("redo", "Redo", 1)];
  const onKey = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isTyping(event)) return;
    event.preventDefault();
    (event.shiftKey ? redo : undo).click();
  };
  addEventListener("keydown", onKey, { signal });
  return [undo, redo];
}

async function judge({ route: { rules }, signal }: Screen, fen: string): Promise<{ playable: boolean; text: string }> {
  try {
    const [ply] = (await ask("game", { rules, fen }, signal)).plies;
    if (ply.value) return { playable: !ply.end, text: `${verdict(ply)}.` };
    const table = { rules, material: ply.material };
    const { material, buildable } = await ask("build", table, signal);
    const outlook = buildable
      ? "will be built when you go on."
      : `is not here. ${costInWords(await ask("cost", table, signal))}`;
    return { playable: true, text: `A legal position. Its table, ${material}, ${outlook}` };
  } catch (error) {
    if (error instanceof ServerError) return { playable: false, text: reasonOf(error) };
    throw error;
  }
}

export async function showEditor(screen: Screen): Promise<void> {
  const { route, signal, board } = screen;
  if (route.moves.length > 0) {
    const reached = await shownFen(route);
    signal.throwIfAborted();
    return go({ ...route, fen: reached, moves: [], ply: null }, "replace");
  }
  const fen = route.fen || bareKings;
  const placement = placementOf(fen);
  const counters = / \d+ \d+$/.exec(fen)?.[0] ?? " 0 1";
  const save = (next: Placement, mover = sideOf(fen)): void =>
    go({ ...route, fen: `${fieldOf(next)} ${mover} - -${counters}` });
  board.turn(route.flip);
  board.input = editing(screen, placement, save);
  showToolbar(fen);

  const judged = judge(screen, fen);
  const exit = (view: "play" | "analyse", label: string, style: string): HTMLButtonElement => {
    const leave = async (): Promise<void> => {
      const found = await judged.catch(() => undefined); // the view itself reports a failure
      if (found?.playable) go({ ...blankRoute(view, route.rules), fen });
    };
    return button(`${view}-this`, label, () => void busyWith(leave), { class: style });
  };
  const exits = [exit("play", "Play it", "primary"), exit("analyse", "Analyse it", "")];
  const legality = html("p", { id: "legality", class: "quiet", role: "status" }, "Checking…");
  const movers: [Side, string][] = [
    ["w", "White to move"],
    ["b", "Black to move"],
  ];
  showPanel(
    "board",
    html(
      "section",
      { class: "card" },
      html("h1", { class: "roomy" }, "Set up a position"),
      legality,
      palette(screen),
      row(
        choice("mover", "Side to move", movers, sideOf(fen), (mover) => save(placement, mover)),
        ...undoButtons(screen, fen),
        button("clear", "Clear", () => go({ ...route, fen: "8/8/8/8/8/8/8/8 w - - 0 1" })),
      ),
      row(...exits),
      html("p", { class: "quiet" }, "Drag a man onto the board, about it, or off it. Or pick one, then its square."),
    ),
    fairyCard(screen, [...placement.values()].join("").toUpperCase()),
  );
  screen.ready();

  const { playable, text } = await judged;
  legality.textContent = text;
  legality.className = playable ? "" : "caution";
  for (const each of exits) each.disabled = !playable;
}
