// A game against perfect play.
import type { Side } from "../api";
import { announce, button, card, choice, html, redraw, row, type Child } from "../dom";
import { fairyCard, loadGame, startGame, turnList, verdictCard, type Loaded } from "../game";
import { heatLegend } from "../heat";
import { blankRoute, go, linkTo } from "../route";
import { pause, showPanel, type Screen } from "../screen";
import { TurnInput } from "../turn_input";
import { blame, verdict, worth } from "../words";
import { endingField } from "./ending_field";

const replyDelay = 350; // long enough to see one's own move land

function feedback({ game }: Loaded, own: Side): HTMLElement | undefined {
  const last = game.plies.filter(({ side, turn }) => turn && side !== own).at(-1);
  if (!last?.turn) return undefined;
  const { mistake } = last;
  const grade = !mistake ? "good" : mistake.had === mistake.has ? "slow" : "bad";
  return html("p", { id: "feedback", class: `feedback ${grade}` }, blame(last.turn.san, mistake));
}

function newGameCard({ route }: Screen, { game }: Loaded, own: Side): HTMLElement {
  const [field, suggestions] = endingField(route.rules, game.plies[0].material);
  // A defender stays the defender in the next game.
  const side = own === game.plies[0].side ? null : own;
  const begin = (longest: boolean): void =>
    go({ ...blankRoute("play", route.rules), material: field.value.trim() || field.placeholder, longest, side });
  const submit = (event: Event): void => {
    event.preventDefault();
    begin(false);
  };
  const editor = linkTo({ ...blankRoute("edit", route.rules), fen: game.plies[0].fen });
  return card(
    "New game",
    html(
      "form",
      { onsubmit: submit },
      row(html("label", { for: field.id }, "Ending"), field, suggestions),
      row(
        html("button", { id: "random", class: "primary" }, "Random win"),
        button("longest", "Longest mate", () => begin(true)),
        html("a", { class: "button", href: editor }, "Your own"),
      ),
    ),
  );
}

function prompt(input: TurnInput | null, loaded: Loaded): Child[] {
  const say = (text: string): HTMLElement => html("p", { id: "prompt", class: "prompt" }, text);
  if (!input) return [say(loaded.ply.end ? "The game is over." : "The tables reply…")];
  if (input.half) return [say("Now place the Duck."), input.showsHeat && heatLegend(input.half.map)];
  return [say(input.hint ? `Try ${input.hint.san}: ${worth(input.hint.value).toLowerCase()}.` : "Your move.")];
}

function controls({ route }: Screen, loaded: Loaded, own: Side, input: TurnInput | null): HTMLElement {
  const earlier = loaded.game.plies
    .slice(0, -1)
    .map(({ side }) => side)
    .lastIndexOf(own);
  const hint = (): void => {
    if (!input) return;
    input.hint = loaded.analysis.moves[0];
    input.showsHeat = true;
    input.refresh();
    announce(input.half ? "Each square now tells its value." : `Try ${input.hint?.san ?? ""}`);
  };
  const sides: [Side, string][] = [
    ["w", "White"],
    ["b", "Black"],
  ];
  return row(
    button("hint", "Hint", hint, { disabled: !input }),
    input?.half
      ? button("undo", "Take back", () => input.cancel())
      : button("undo", "Undo", () => go({ ...route, moves: route.moves.slice(0, earlier) }), { disabled: earlier < 0 }),
    html(
      "div",
      { class: "row spaced" },
      html("span", { class: "quiet" }, "You play"),
      choice("side", "You play", sides, own, (side) => go({ ...route, side, flip: false })),
    ),
  );
}

export async function showPlay(screen: Screen): Promise<void> {
  const { route, signal, board } = screen;
  if (!route.fen) return startGame(screen);
  if (route.ply !== null) return go({ ...route, moves: route.moves.slice(0, route.ply), ply: null }, "replace");
  const loaded = await loadGame(screen);
  const { game, ply, analysis } = loaded;
  const own = route.side ?? game.plies[0].side;
  const after = (uci: string): typeof route => ({ ...route, side: own, moves: [...route.moves, uci] });

  const live = html("div", { class: "stack" });
  const update = (): void => redraw(live, ...prompt(input, loaded), controls(screen, loaded, own, input));
  const listener = { changed: update, played: (uci: string) => go(after(uci)) };
  const input = ply.side === own && !ply.end ? new TurnInput(screen, ply, analysis.moves, listener) : null;
  const remark = feedback(loaded, own);
  update();
  showPanel(
    "board",
    verdictCard(screen, loaded, remark, live),
    route.moves.length > 0 && card("Moves", turnList(screen, loaded)),
    newGameCard(screen, loaded, own),
    fairyCard(screen, ply.material),
  );
  board.input = input;
  input?.refresh();

  const reply = analysis.moves[0];
  if (input || !reply) {
    const answer = ply.side === own && ply.turn && `The reply is ${ply.turn.san}.`;
    announce([remark?.textContent, answer, verdict(ply)].filter(Boolean).join(" "));
  } else {
    await pause(matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : replyDelay, signal);
    go(after(reply.uci), "replace"); // so that the back button undoes a move and its reply together
  }
}
