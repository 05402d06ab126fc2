import { ask, type Piece } from "./api";
import { Board } from "./board";
import { commandCard, NeedsCommand } from "./building";
import { byId, html, row } from "./dom";
import { busyWith, deferPanelClicks, forgetGestures, whenReady } from "./gestures";
import { showNavigation } from "./navigation";
import { byFamiliarity, installPictures } from "./pieces";
import { blankRoute, currentRoute, linkTo, setFirstRules, type Route, type View } from "./route";
import { alertBox, reasonOf, showPanel, type Screen } from "./screen";
import { onStepKey } from "./stepper";
import { showAnalysis } from "./views/analyse";
import { showEditor } from "./views/edit";
import { showPieces } from "./views/pieces";
import { showPlay } from "./views/play";
import { showPuzzles } from "./views/puzzles";
import { showReview } from "./views/review";
import { showTables } from "./views/tables";

const views: Record<View, (screen: Screen) => Promise<void> | void> = {
  play: showPlay,
  puzzles: showPuzzles,
  review: showReview,
  analyse: showAnalysis,
  edit: showEditor,
  tables: showTables,
  pieces: showPieces,
};

function showFailure(route: Route, error: unknown): void {
  const link = (to: Route, text: string): HTMLElement => html("a", { class: "button", href: linkTo(to) }, text);
  const exits = row(
    route.fen && link({ ...blankRoute("edit", route.rules), fen: route.fen }, "Open it in the editor"),
    link(blankRoute(route.view === "edit" ? "play" : route.view, route.rules), "Start afresh"),
  );
  forgetGestures();
  if (error instanceof NeedsCommand) {
    showPanel(route.fen ? "board" : "sheet", commandCard(error), exits);
    return;
  }
  showPanel(
    "sheet",
    html("section", { class: "card" }, html("h1", {}, "That did not work"), alertBox(reasonOf(error)), exits),
  );
}

/** What stays the same while the visitor moves or edits. */
function subjectOf({ view, rules, fen, material }: Route): string {
  return [view, rules, view === "edit" ? "" : fen, material].join();
}

function isBoardMostlyHidden(): boolean {
  const { top, height } = byId("board").getBoundingClientRect();
  return top + height / 2 < 0;
}

async function start(): Promise<void> {
  installPictures();
  setFirstRules((await ask("variant", {})).rules);
  const board = new Board(byId("board"));
  let visit = new AbortController();
  let pieces: Piece[] = [];
  let subject = "";

  const show = async (ready: () => void): Promise<void> => {
    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    const route = currentRoute();
    board.input = null;
    delete byId("board").dataset.awaits;
    showNavigation(route);
    if (subject !== subjectOf(route) || isBoardMostlyHidden()) scrollTo(0, 0);
    try {
      if (subject !== subjectOf(route)) {
        // A table that has appeared may have brought a new piece.
        ({ pieces } = await ask("variant", { rules: route.rules }, signal));
        pieces.sort((a, b) => byFamiliarity(a.letter, b.letter));
        subject = subjectOf(route);
      }
      await views[route.view]({ route, signal, board, pieces, ready });
    } catch (error) {
      if (!signal.aborted) showFailure(route, error);
    }
  };
  history.scrollRestoration = "manual";
  deferPanelClicks();
  addEventListener("popstate", ({ isTrusted }) => {
    if (isTrusted) forgetGestures(); // they were meant for the page that the visitor has left
    void busyWith(show);
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && whenReady(() => board.input?.cancel()));
  addEventListener("keydown", (event) => ["analyse", "review"].includes(currentRoute().view) && onStepKey(event));
  await busyWith(show);
}

start().catch((error: unknown) => showPanel("sheet", alertBox(reasonOf(error))));
