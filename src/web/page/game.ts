// What playing and analysing share: loading a game, and the cards that describe it.
import { ask, type Analysis, type Game, type Ply } from "./api";
import { withTable } from "./building";
import { moveDiagram } from "./diagram";
import { card, html, type Child } from "./dom";
import { showNavigation } from "./navigation";
import { nameOf, noteOn, orthodoxKinds } from "./pieces";
import { blankRoute, go, linkTo } from "./route";
import { showPanel, type Screen } from "./screen";
import { showToolbar } from "./toolbar";
import { sceneOf } from "./turn_input";
import { annotation, counted, sideName, verdict, warning } from "./words";

export interface Loaded {
  game: Game;
  index: number;
  ply: Ply;
  analysis: Analysis;
  flip: boolean; // Black is below
}

/** For a URL with no position: finds one, and puts it into the URL. */
export async function startGame(screen: Screen): Promise<void> {
  const { route, signal } = screen;
  const material = route.material || "KRvK";
  const start = await withTable(
    screen,
    material,
    (progress) => showPanel("sheet", progress),
    () => ask(route.longest ? "longest" : "random", { rules: route.rules, material }, signal),
  );
  go({ ...blankRoute(route.view, route.rules), fen: start.fen, side: route.side }, "replace");
}

export async function loadGame(screen: Screen): Promise<Loaded> {
  const { route, signal, board } = screen;
  const replay = (): Promise<Game> =>
    ask("game", { rules: route.rules, fen: route.fen, moves: route.moves.join("_") }, signal);
  let game = await replay();
  const index = Math.min(route.ply ?? Infinity, game.plies.length - 1);
  const shown = (): Ply => game.plies[index] ?? game.plies[0];
  const { fen, material, end, value } = shown();

  const own = route.view === "play" ? (route.side ?? game.plies[0].side) : "w";
  const flip = (own === "b") !== route.flip;
  board.turn(flip);
  board.show(sceneOf(shown()));
  showToolbar(screen, fen, game.pgn);
  showNavigation(route, { fen, flip, ply: index });
  if (end) return { game, index, ply: shown(), flip, analysis: { moves: [], line: [], fifty: null } };

  const analysis = await withTable(
    screen,
    material,
    (progress) => showPanel("board", progress),
    () => ask("position", { rules: route.rules, fen }, signal),
  );
  if (!value) game = await replay();
  return { game, index, ply: shown(), flip, analysis };
}

export function verdictCard({ route }: Screen, { ply, analysis }: Loaded, ...more: Child[]): HTMLElement {
  const table = linkTo({ ...blankRoute("tables", route.rules), material: ply.material });
  const caution = warning(ply, analysis.fifty);
  const plies = ply.value?.plies ? ` · ${counted(ply.value.plies, "ply", "plies")} to the end` : "";
  return html(
    "section",
    { class: "card verdict" },
    html("h1", { id: "verdict" }, verdict(ply)),
    !ply.end &&
      html(
        "p",
        { class: "quiet" },
        html("a", { href: table }, ply.material),
        ` · ${sideName(ply.side)} to move${plies}`,
      ),
    caution && html("p", { class: "caution", id: "fifty" }, caution),
    ...more,
  );
}

/** The game's turns, each a link to its position on the analysis board. */
export function turnList({ route }: Screen, { game, index, flip }: Loaded): HTMLElement {
  const items = game.plies.slice(1).map(({ turn, mistake }, before) => {
    const { side, number } = game.plies[before] ?? game.plies[0];
    const label = side === "w" ? `${String(number)}.` : before === 0 ? `${String(number)}…` : "";
    const href = linkTo({ ...route, view: "analyse", ply: before + 1, flip });
    return html(
      "li",
      {},
      label && html("span", { class: "quiet" }, label),
      html(
        "a",
        { id: `turn-${String(before)}`, href, "aria-current": before + 1 === index },
        turn?.san,
        annotation(mistake),
      ),
    );
  });
  const list = html("ol", { class: "turns", id: "turns" }, ...items);
  requestAnimationFrame(() => {
    list.scrollTop = (list.querySelector<HTMLElement>("[aria-current=true]")?.offsetTop ?? 0) - list.clientHeight / 2;
  });
  return list;
}

/** How the unusual men of a material move. */
export function fairyCard({ pieces }: Screen, material: string): Child {
  const notes = pieces
    .filter(({ letter }) => material.includes(letter) && !orthodoxKinds.includes(letter))
    .map((piece) =>
      html(
        "div",
        { class: "piece-note" },
        moveDiagram(piece),
        html(
          "p",
          {},
          html("b", {}, nameOf(piece.letter)),
          " ",
          html("code", {}, piece.betza),
          html("br"),
          noteOn(piece.letter),
        ),
      ),
    );
  return notes.length > 0 && card("How they move", ...notes);
}
