// What playing and analysing share: loading a game, and the cards that describe it.
import { ask, type Analysis, type Game, type Ply } from "./api";
import { buildTable, commandLines, NeedsCommand, withTable } from "./building";
import { moveDiagram } from "./diagram";
import { card, centredOnCurrent, html, type Child } from "./dom";
import { nameOf, noteOn, orthodoxKinds } from "./pieces";
import { blankRoute, go, isBlackBelow, linkTo, type Route } from "./route";
import { pause, showPanel, type Screen } from "./screen";
import { showToolbar } from "./toolbar";
import { sceneOf } from "./turn_input";
import { annotation, counted, sideName, verdict, warning } from "./words";

export interface Loaded {
  game: Game;
  index: number;
  ply: Ply;
  analysis: Analysis;
  flip: boolean; // Black is below
  doubt?: NeedsCommand; // the dtz table that would make the value certain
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

  const flip = isBlackBelow(route);
  board.turn(flip);
  board.show(sceneOf(shown()));
  showToolbar(fen, game.pgn);
  if (end) return { game, index, ply: shown(), flip, analysis: { moves: [], line: [], line_delayed: false } };

  const showProgress = (progress: Child): void => showPanel("board", progress);
  const analyse = (): Promise<Analysis> =>
    ask("position", { rules: route.rules, fen: route.fen, moves: route.moves.slice(0, index).join("_") }, signal);
  let analysis = await withTable(screen, material, showProgress, analyse);
  if (!value) game = await replay();

  // The position before counts too, since the last move is judged by it.
  const unsure = [game.plies[index - 1], shown()].find((ply) => ply?.value?.fifty === "unsure");
  let doubt: NeedsCommand | undefined;
  if (unsure ?? analysis.moves.some((move) => move.value?.fifty === "unsure")) {
    try {
      await buildTable(screen, unsure?.material ?? material, "dtz", showProgress);
      [game, analysis] = await Promise.all([replay(), analyse()]);
    } catch (error) {
      if (!(error instanceof NeedsCommand)) throw error;
      if (shown().value?.fifty === "unsure") doubt = error;
    }
  }
  return { game, index, ply: shown(), flip, analysis, doubt };
}

const replyDelay = 350; // long enough to see one's own move land

/** The tables move. The URL is replaced, so that the back button undoes a move and its reply together. */
export async function replyAfterPause({ route, signal }: Screen, { analysis }: Loaded): Promise<void> {
  const [reply] = analysis.moves;
  if (!reply) return;
  await pause(matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : replyDelay, signal);
  go({ ...route, moves: [...route.moves, reply.uci] }, "replace");
}

export function verdictCard({ route }: Screen, { ply, analysis, doubt }: Loaded, ...more: Child[]): HTMLElement {
  const table = linkTo({ ...blankRoute("tables", route.rules), material: ply.material });
  const caution = warning(ply, analysis.line_delayed);
  const plies = ply.value?.plies && !ply.value.fifty ? ` · ${counted(ply.value.plies, "ply", "plies")} to the end` : "";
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
    doubt && html("details", { id: "doubt" }, html("summary", {}, "How to get that table"), ...commandLines(doubt)),
    ...more,
  );
}

/** The game's turns, each a link to its ply of `target`. */
export function turnList(plies: Ply[], index: number, target: Route): HTMLElement {
  const items = plies.slice(0, -1).map(({ side, number }, before) => {
    const after = plies[before + 1];
    const label = side === "w" ? `${String(number)}.` : before === 0 ? `${String(number)}…` : "";
    const href = linkTo({ ...target, ply: before + 1 });
    return html(
      "li",
      {},
      label && html("span", { class: "quiet" }, label),
      html(
        "a",
        { id: `turn-${String(before)}`, href, "aria-current": before + 1 === index },
        after?.turn?.san,
        annotation(after?.mistake ?? null),
      ),
    );
  });
  return centredOnCurrent(html("ol", { class: "turns", id: "turns" }, ...items));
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
          noteOn(piece),
        ),
      ),
    );
  return notes.length > 0 && card("How they move", ...notes);
}
