import { ask, type Piece, type Rules } from "./api";
import { Board } from "./board";
import { commandCard, NeedsCommand } from "./building";
import { byId, html, row } from "./dom";
import { showNavigation } from "./navigation";
import { byFamiliarity, installPictures } from "./pieces";
import { blankRoute, currentRoute, linkTo, type Route, type View } from "./route";
import { alertBox, reasonOf, showPanel, type Screen } from "./screen";
import { showAnalysis } from "./views/analyse";
import { showEditor } from "./views/edit";
import { showPieces } from "./views/pieces";
import { showPlay } from "./views/play";
import { showTables } from "./views/tables";

const views: Record<View, (screen: Screen) => Promise<void> | void> = {
  play: showPlay,
  analyse: showAnalysis,
  edit: showEditor,
  tables: showTables,
  pieces: showPieces,
};

function showFailure(route: Route, error: unknown): void {
  if (error instanceof NeedsCommand) {
    showPanel(route.fen ? "board" : "sheet", commandCard(error));
    return;
  }
  const link = (to: Route, text: string): HTMLElement => html("a", { class: "button", href: linkTo(to) }, text);
  const exits = row(
    route.fen && link({ ...blankRoute("edit", route.rules), fen: route.fen }, "Open it in the editor"),
    link(blankRoute("play", route.rules), "New game"),
  );
  showPanel(
    "sheet",
    html("section", { class: "card" }, html("h1", {}, "That did not work"), alertBox(reasonOf(error)), exits),
  );
}

async function start(): Promise<void> {
  installPictures();
  const forever = new AbortController().signal;
  const firstRules = (await ask("variant", {}, forever)).rules;
  const piecesUnder = async (rules: Rules): Promise<Piece[]> =>
    (await ask("variant", { rules }, forever)).pieces.sort((a, b) => byFamiliarity(a.letter, b.letter));
  const pieces = { duck: await piecesUnder("duck"), orthodox: await piecesUnder("orthodox") };
  const board = new Board(byId("board"));
  let visit = new AbortController();

  const show = async (): Promise<void> => {
    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    const route = currentRoute(firstRules);
    board.input = null;
    delete byId("board").dataset.awaits;
    byId("main").ariaBusy = "true";
    showNavigation(route);
    try {
      await views[route.view]({ route, signal, board, pieces: pieces[route.rules] });
    } catch (error) {
      if (!signal.aborted) showFailure(route, error);
    }
    if (!signal.aborted) byId("main").ariaBusy = "false";
  };
  addEventListener("popstate", () => void show());
  addEventListener("keydown", ({ key }) => key === "Escape" && board.input?.cancel());
  await show();
}

start().catch((error: unknown) => showPanel("sheet", alertBox(reasonOf(error))));
