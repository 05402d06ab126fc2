// Every move with its value, the heat map of Duck squares, and the best line.
import { ask, type DuckMap, type Move } from "../api";
import { diagram } from "../diagram";
import { announce, button, card, fill, html, redraw, row, type Child } from "../dom";
import { fairyCard, loadGame, startGame, turnList, verdictCard, type Loaded } from "../game";
import { heatLegend, heatOf, heatTile } from "../heat";
import { placementOf } from "../placement";
import { go, type Route } from "../route";
import { attempt, showPanel, type Screen } from "../screen";
import { stepButtons } from "../stepper";
import { TurnInput } from "../turn_input";
import { mark, turnName, twoHalves, verdict, worth } from "../words";

/** Playing the game's own next turn keeps the rest of the game; any other replaces it. */
function afterTurn(route: Route, { game, index }: Loaded, uci: string): Route {
  if (game.plies[index + 1]?.turn?.uci === uci) return { ...route, ply: index + 1 };
  return { ...route, moves: [...route.moves.slice(0, index), uci], ply: null };
}

/** Forward goes through the game's turns, and on along the best line. */
function stepper({ route }: Screen, loaded: Loaded): HTMLElement {
  const { index, analysis } = loaded;
  const next = route.moves[index] === undefined ? analysis.moves[0] : loaded.game.plies[index + 1]?.turn;
  const line = [...route.moves.slice(0, index), ...analysis.line];
  return row(
    ...stepButtons({
      Home: index > 0 && { ...route, ply: 0 },
      ArrowLeft: index > 0 && { ...route, ply: index - 1 },
      ArrowRight: next ? afterTurn(route, loaded, next.uci) : false,
      End: index < route.moves.length && { ...route, ply: null },
    }),
    button("best-line", "Best line", () => go({ ...route, moves: line, ply: index }), {
      title: "Continue the game with best play to its end",
      disabled: analysis.line.length === 0,
    }),
  );
}

/** Points at nothing when the mouse or the focus has left. */
function moveList(moves: Move[], point: (move?: Move) => void, play: (move: Move) => void): HTMLElement {
  const items = moves.map((move) => {
    const item = html(
      "button",
      { id: `move-${move.piece_uci}`, type: "button", onclick: () => play(move) },
      html(
        "b",
        { title: turnName(move) },
        move.duck_anywhere ? move.piece_san : move.san,
        move.duck_anywhere && html("span", {}, ", anywhere"),
      ),
      html("span", {}, worth(move.value)),
      move.value && html("span", { class: `badge ${move.value.result}`, "aria-hidden": true }, mark(move.value)),
    );
    item.addEventListener("pointerenter", () => point(move));
    item.addEventListener("focus", () => item.matches(":focus-visible") && point(move));
    return html("li", {}, item);
  });
  return html(
    "ol",
    { class: "moves", id: "moves", onpointerleave: () => point(), onfocusout: () => point() },
    ...items,
  );
}

function heatPreview({ route }: Screen, move: Move, map: DuckMap): Child[] {
  const heat = heatOf(map);
  const tile = (square: string): Child => {
    const found = heat.get(square);
    return found && heatTile(found);
  };
  return [
    html("h2", {}, "Duck squares after ", html("b", {}, move.piece_san)),
    diagram(placementOf(move.halfway), `What each Duck square is worth after ${move.piece_san}`, tile, route.flip),
    heatLegend(map),
  ];
}

export async function showAnalysis(screen: Screen): Promise<void> {
  const { route, signal, board } = screen;
  if (!route.fen) return startGame(screen);
  const loaded = await loadGame(screen);
  const { ply, analysis } = loaded;
  const [best] = analysis.moves;
  const hasMap = route.rules === "duck" && best !== undefined;

  const preview = html("div", { id: "heat", class: "stack" });
  const prompt = html("div", { class: "stack" });
  const played = (uci: string): void => go(afterTurn(route, loaded, uci));
  const changed = (): void => {
    const { half } = input;
    if (half?.map) fill(preview, ...heatPreview(screen, half.move, half.map));
    const takeBack = button("undo", "Take back", () => input.cancel());
    redraw(
      prompt,
      half
        ? row(html("p", { class: "prompt" }, "Now place the Duck."), takeBack)
        : hasMap && route.moves.length === 0 && html("p", { class: "quiet" }, twoHalves),
    );
  };
  const input = new TurnInput(screen, ply, analysis.moves, { changed, played });
  const isHalfway = (): boolean => input.half !== null;
  const point = async (move = best): Promise<void> => {
    if (!move || input.hint === move) return;
    input.hint = move;
    if (isHalfway()) return;
    input.refresh();
    if (!hasMap) return;
    const map = await ask("duck-map", { rules: route.rules, fen: ply.fen, move: move.piece_uci }, signal);
    if (input.hint === move && !isHalfway()) fill(preview, ...heatPreview(screen, move, map));
  };
  input.showHeat();

  const list = moveList(
    analysis.moves,
    (move) => attempt(screen, () => point(move)),
    ({ uci }) => played(uci),
  );
  showPanel(
    "board",
    verdictCard(
      screen,
      loaded,
      stepper(screen, loaded),
      route.moves.length > 0 && turnList(loaded.game.plies, loaded.index, route),
      prompt,
    ),
    best &&
      html(
        "div",
        { class: hasMap ? "pair" : "" },
        hasMap && html("section", { class: "card" }, preview),
        card("Every move", list),
      ),
    fairyCard(screen, ply.material),
  );
  board.input = input;
  announce([ply.turn?.san, verdict(ply)].filter(Boolean).join(". "));
  const pointed = point();
  screen.ready();
  await pointed;
}
