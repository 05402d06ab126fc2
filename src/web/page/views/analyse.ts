// Every move with its value, the heat map of Duck squares, and the best line.
import { ask, type DuckMap, type Move } from "../api";
import { diagram } from "../diagram";
import { announce, button, card, fill, html, redraw, row, type Child } from "../dom";
import { fairyCard, loadGame, startGame, turnList, verdictCard, type Loaded } from "../game";
import { heatLegend, heatOf, heatTile } from "../heat";
import { placementOf } from "../placement";
import { go, type Route } from "../route";
import { attempt, showPanel, type Screen } from "../screen";
import { TurnInput } from "../turn_input";
import { mark, verdict, worth } from "../words";

/** Playing the game's own next turn keeps the rest of the game; any other replaces it. */
function afterTurn(route: Route, { game, index }: Loaded, uci: string): Route {
  if (game.plies[index + 1]?.turn?.uci === uci) return { ...route, ply: index + 1 };
  return { ...route, moves: [...route.moves.slice(0, index), uci], ply: null };
}

/** Forward goes through the game's turns, and on along the best line. */
function stepper({ route, signal }: Screen, loaded: Loaded): HTMLElement {
  const { index, analysis } = loaded;
  const next = route.moves[index] === undefined ? analysis.moves[0] : loaded.game.plies[index + 1]?.turn;
  const line = [...route.moves.slice(0, index), ...analysis.line.map(({ uci }) => uci)];
  const steps: [key: string, label: string, title: string, to: Route | false][] = [
    ["Home", "«", "To the start", index > 0 && { ...route, ply: 0 }],
    ["ArrowLeft", "‹", "Back", index > 0 && { ...route, ply: index - 1 }],
    ["ArrowRight", "›", "Forward", next ? afterTurn(route, loaded, next.uci) : false],
    ["End", "»", "To the end", index < route.moves.length && { ...route, ply: null }],
  ];
  const onKey = (event: KeyboardEvent): void => {
    const to = steps.find(([key]) => key === event.key)?.[3];
    if (!to || event.defaultPrevented || event.altKey || event.metaKey || event.target instanceof HTMLInputElement)
      return;
    event.preventDefault();
    go(to, "replace");
  };
  addEventListener("keydown", onKey, { signal });
  return row(
    ...steps.map(([key, label, title, to]) =>
      button(`step-${key}`, label, () => to && go(to, "replace"), {
        class: "step",
        title,
        "aria-label": title,
        disabled: !to,
      }),
    ),
    button("best-line", "Best line", () => go({ ...route, moves: line, ply: index }), {
      title: "Continue the game with best play to its end",
      disabled: analysis.line.length === 0,
    }),
  );
}

function moveList(moves: Move[], point: (move: Move) => void, play: (move: Move) => void): HTMLElement {
  const items = moves.map((move, index) => {
    const item = html(
      "button",
      { id: `move-${String(index)}`, type: "button", onclick: () => play(move) },
      html("b", {}, move.san),
      html("span", {}, worth(move.value)),
      move.value && html("span", { class: `badge ${move.value.result}`, "aria-hidden": true }, mark(move.value)),
    );
    item.addEventListener("pointerenter", () => point(move));
    item.addEventListener("focus", () => point(move));
    return html("li", {}, item);
  });
  return html("ol", { class: "moves", id: "moves" }, ...items);
}

function heatPreview({ route }: Screen, move: Move, map: DuckMap): Child[] {
  const heat = heatOf(map);
  const tile = (square: string): Child => {
    const found = heat.get(square);
    return found && heatTile(found);
  };
  return [
    html("h2", {}, "Duck squares after ", html("b", {}, move.piece_san)),
    diagram(placementOf(map.fen), `What each Duck square is worth after ${move.piece_san}`, tile, route.flip),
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
    if (input.half) fill(preview, ...heatPreview(screen, input.half.move, input.half.map));
    const takeBack = button("undo", "Take back", () => input.cancel());
    redraw(prompt, input.half && row(html("p", { class: "prompt" }, "Now place the Duck."), takeBack));
  };
  const input = new TurnInput(screen, ply, analysis.moves, { changed, played });
  const point = async (move: Move): Promise<void> => {
    if (input.half) return;
    input.hint = move;
    input.refresh();
    if (!hasMap) return;
    const map = await ask("duck-map", { rules: route.rules, fen: ply.fen, move: move.piece_uci }, signal);
    if (input.hint === move) fill(preview, ...heatPreview(screen, move, map));
  };
  input.showsHeat = true;
  if (best) await point(best);

  const list = moveList(
    analysis.moves,
    (move) => attempt(screen, () => point(move)),
    ({ uci }) => played(uci),
  );
  showPanel(
    "board",
    verdictCard(screen, loaded, stepper(screen, loaded), route.moves.length > 0 && turnList(screen, loaded), prompt),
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
}
