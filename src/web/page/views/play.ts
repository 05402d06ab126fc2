// A game against perfect play.
import type { Side } from "../api";
import { announce, button, card, choice, html, redraw, row, type Child } from "../dom";
import { fairyCard, loadGame, replyAfterPause, startGame, turnList, verdictCard, type Loaded } from "../game";
import { heatLegend } from "../heat";
import { blankRoute, go, linkTo } from "../route";
import { showPanel, type Screen } from "../screen";
import { TurnInput } from "../turn_input";
import { blame, gradeOf, turnName, twoHalves, verdict, worth } from "../words";
import { endingForm, openEnding } from "./ending_field";

function feedback({ game }: Loaded, own: Side): HTMLElement | undefined {
  const last = game.plies.filter(({ side, turn }) => turn && side !== own).at(-1);
  if (!last?.turn) return undefined;
  const { mistake } = last;
  return html("p", { id: "feedback", class: `feedback ${gradeOf(mistake)}` }, blame(last.turn.san, mistake));
}

function newGameCard({ route }: Screen, { game }: Loaded, own: Side): HTMLElement {
  // A defender stays the defender in the next game.
  const side = own === game.plies[0].side ? null : own;
  const next = { ...blankRoute("play", route.rules), side };
  const editor = linkTo({ ...blankRoute("edit", route.rules), fen: game.plies[0].fen });
  return card(
    "New game",
    endingForm(
      next,
      game.plies[0].material,
      html("button", { id: "random", class: "primary" }, "Random win"),
      button("longest", "Longest mate", () => openEnding({ ...next, longest: true })),
      html("a", { class: "button", href: editor }, "Your own"),
    ),
  );
}

function prompt({ route }: Screen, input: TurnInput | null, loaded: Loaded): Child[] {
  const say = (text: string): HTMLElement => html("p", { id: "prompt", class: "prompt" }, text);
  if (!input) return [say(loaded.ply.end ? "The game is over." : "The tables reply…")];
  if (input.half) return [say("Now place the Duck."), input.half.map && heatLegend(input.half.map)];
  if (input.hint) return [say(`Try ${turnName(input.hint)}: ${worth(input.hint.value).toLowerCase()}.`)];
  return [say("Your move."), route.rules === "duck" && loaded.index < 2 && html("p", { id: "how" }, twoHalves)];
}

function controls({ route }: Screen, loaded: Loaded, own: Side, input: TurnInput | null): HTMLElement {
  const earlier = loaded.game.plies
    .slice(0, -1)
    .map(({ side }) => side)
    .lastIndexOf(own);
  const hint = (): void => {
    if (!input) return;
    input.hint = loaded.analysis.moves[0];
    input.showHeat();
    input.refresh();
    announce(input.half ? "Each square now tells its value." : `Try ${input.hint ? turnName(input.hint) : ""}`);
  };
  const sides: [Side, string][] = [
    ["w", "White"],
    ["b", "Black"],
  ];
  return row(
    button("hint", "Hint", hint, { "aria-disabled": !input }),
    input?.half
      ? button("undo", "Take back", () => input.cancel())
      : button("undo", "Undo", () => earlier >= 0 && go({ ...route, moves: route.moves.slice(0, earlier) }), {
          "aria-disabled": earlier < 0,
        }),
    html(
      "div",
      { class: "row spaced" },
      html("span", { class: "quiet" }, "You play"),
      choice("side", "You play", sides, own, (side) => go({ ...route, side, flip: false })),
    ),
  );
}

export async function showPlay(screen: Screen): Promise<void> {
  const { route, board } = screen;
  if (!route.fen) return startGame(screen);
  if (route.ply !== null) return go({ ...route, moves: route.moves.slice(0, route.ply), ply: null }, "replace");
  const loaded = await loadGame(screen);
  const { game, ply, analysis } = loaded;
  const own = route.side ?? game.plies[0].side;

  const live = html("div", { class: "stack" });
  const update = (): void => redraw(live, ...prompt(screen, input, loaded), controls(screen, loaded, own, input));
  const listener = {
    changed: update,
    played: (uci: string) => go({ ...route, side: own, moves: [...route.moves, uci] }),
  };
  const input = ply.side === own && !ply.end ? new TurnInput(screen, ply, analysis.moves, listener) : null;
  const remark = feedback(loaded, own);
  update();
  showPanel(
    "board",
    verdictCard(screen, loaded, remark, live),
    route.moves.length > 0 &&
      card("Moves", turnList(game.plies, loaded.index, { ...route, view: "analyse", side: own, flip: loaded.flip })),
    newGameCard(screen, loaded, own),
    fairyCard(screen, ply.material),
  );
  board.input = input;
  input?.refresh();

  if (!input && !ply.end) return replyAfterPause(screen, loaded);
  const answer = ply.side === own && ply.turn && `The reply is ${ply.turn.san}.`;
  announce([remark?.textContent, answer, verdict(ply)].filter(Boolean).join(" "));
}
