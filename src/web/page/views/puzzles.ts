// Positions in which one move, or one Duck square, wins or holds. The tables refute a wrong try on the board.
import { ask, type Ply } from "../api";
import { withTable } from "../building";
import { announce, button, card, choice, html, redraw, row, type Child } from "../dom";
import { fairyCard, loadGame, replyAfterPause, type Loaded } from "../game";
import { blankRoute, go, isBlackBelow, linkTo, type Route } from "../route";
import { alertBox, showPanel, type Screen } from "../screen";
import { TurnInput } from "../turn_input";
import { counted, sideName, turnName, twoHalves, verdict } from "../words";
import { endingForm, openEnding } from "./ending_field";

const firstEnding = "KPvK";
const patience = 400; // a quicker search shows no progress bar

function anotherPuzzle({ rules, duckPuzzle }: Route, material: string): Route {
  return { ...blankRoute("puzzles", rules), duckPuzzle, material };
}

function chooser({ route }: Screen, material: string): HTMLElement {
  const next = anotherPuzzle(route, material);
  const kinds: ["move" | "duck", string][] = [
    ["move", "One move"],
    ["duck", "One Duck square"],
  ];
  const choose = (kind: "move" | "duck"): void => openEnding({ ...next, duckPuzzle: kind === "duck" });
  return card(
    "Another puzzle",
    endingForm(
      next,
      material,
      html("button", { id: "new-puzzle" }, "New puzzle"),
      route.rules === "duck" && choice("kind", "Kind of puzzle", kinds, route.duckPuzzle ? "duck" : "move", choose),
    ),
  );
}

/** For a URL with no position: finds one, and puts it into the URL. */
async function findPuzzle(screen: Screen): Promise<void> {
  const { route, signal } = screen;
  const material = route.material || firstEnding;
  const kind = route.duckPuzzle ? "duck" : "move";
  const { fen } = await withTable(
    screen,
    material,
    (progress) => showPanel("sheet", progress),
    () => {
      const wait = card("Looking for a puzzle", html("progress", { "aria-label": "Searching" }));
      const timer = setTimeout(() => showPanel("sheet", wait), patience);
      return ask("puzzle", { rules: route.rules, material, kind }, signal).finally(() => clearTimeout(timer));
    },
  );
  if (fen) return go({ ...route, material: "", fen, moves: [] }, "replace");
  const lack = `The search met no puzzle of this kind in ${material}. Try another kind or ending.`;
  showPanel("sheet", html("h1", {}, "Puzzles"), alertBox(lack), chooser(screen, material));
}

function task({ side, value, end }: Ply): string {
  if (end) return "This game is over";
  return `${sideName(side)} to move and ${value?.result === "win" ? "win" : value?.result === "draw" ? "hold" : "resist"}`;
}

function awaitTry(screen: Screen, { ply, analysis }: Loaded): HTMLElement {
  const { route, board } = screen;
  const live = html("div", { class: "stack" });
  const reveal = (): void => {
    input.hint = analysis.moves[0];
    input.showHeat();
    input.refresh();
  };
  const changed = (): void => {
    const { half, hint } = input;
    const goal = route.duckPuzzle ? "The Duck's square is the point." : "Find the move.";
    const prompt = hint ? `The solution is ${turnName(hint)}.` : goal;
    redraw(
      live,
      html("p", { id: "prompt", class: "prompt" }, half && !hint ? "Now place the Duck." : prompt),
      route.rules === "duck" && html("p", { class: "quiet" }, twoHalves),
      row(button("solution", "Show the solution", reveal), half && button("undo", "Take back", () => input.cancel())),
    );
  };
  const input = new TurnInput(screen, ply, analysis.moves, {
    changed,
    played: (uci) => go({ ...route, moves: [uci] }),
  });
  board.input = input;
  input.refresh();
  return live;
}

const fails = ({ mistake }: Ply): boolean => mistake !== null && mistake.had !== mistake.has;

function outcome({ route }: Screen, { game, ply }: Loaded, tried: Ply): Child[] {
  const [start, , reply] = game.plies;
  const { mistake } = tried;
  const san = tried.turn?.san ?? "";
  const link = (id: string, to: Route, text: string): HTMLElement =>
    html("a", { id, class: "button", href: linkTo(to) }, text);
  const same = { ...blankRoute("analyse", route.rules), fen: route.fen, moves: route.moves };
  const analyse = link("analyse-this", { ...same, flip: isBlackBelow(route) }, "Analyse");
  const say = (grade: string, ...parts: (string | false | undefined)[]): HTMLElement => {
    const text = parts.filter(Boolean).join(" ");
    announce(text);
    return html("p", { id: "feedback", class: `feedback ${grade}` }, text);
  };
  if (fails(tried)) {
    const fault = mistake?.duck_at_fault ? `${san}: the right move, but the wrong square for the Duck.` : `Not ${san}.`;
    const answer = reply?.turn ? `The answer is ${reply.turn.san}.` : undefined;
    const again = button("again", "Try again", () => go({ ...route, moves: [] }), { class: "primary" });
    return [say("bad", fault, answer, `${verdict(ply)}.`), row(again, analyse)];
  }
  const slower = mistake?.has === "win" && `It is ${counted(mistake.moves, "move")} slower than the best.`;
  const next = button("next", "Next puzzle", () => go(anotherPuzzle(route, start.material)), { class: "primary" });
  const playOn = link("play-this", { ...same, view: "play", side: start.side }, "Play on");
  return [say("good", `Solved: ${san}.`, `${verdict(ply)}.`, slower), row(next, playOn, analyse)];
}

export async function showPuzzles(screen: Screen): Promise<void> {
  if (!screen.route.fen) return findPuzzle(screen);
  const loaded = await loadGame(screen);
  const [start, tried] = loaded.game.plies;
  const body = tried ? outcome(screen, loaded, tried) : [!start.end && awaitTry(screen, loaded)];
  showPanel(
    "board",
    html("section", { class: "card" }, html("h1", { id: "task" }, task(start)), ...body),
    chooser(screen, start.material),
    fairyCard(screen, start.material),
  );
  if (tried && loaded.index === 1 && fails(tried)) await replyAfterPause(screen, loaded);
}
