// A finished game: the result over its course, and each mistake of its ending.
import type { Ply, Review, ReviewedGame } from "../api";
import { buildTable, commandLines, NeedsCommand } from "../building";
import { announce, button, card, centredOnCurrent, html, type Child } from "../dom";
import { turnList } from "../game";
import { blankRoute, go, linkTo } from "../route";
import { alertBox, showPanel, type Screen } from "../screen";
import { stepButtons } from "../stepper";
import { showToolbar } from "../toolbar";
import { sceneOf } from "../turn_input";
import { annotation, gradeOf, sentence, verdict } from "../words";
import { resultChart } from "./result_chart";
import { lastReview, sourceForm } from "./review_source";

/** For each game whose small tables have been built: the nearest table that the server would not build. */
const stillLacking = new WeakMap<ReviewedGame, NeedsCommand | undefined>();

async function withSmallTables(screen: Screen, review: Review, game: ReviewedGame): Promise<Review> {
  if (stillLacking.has(game)) return review;
  const underItsRules = { ...screen, route: { ...screen.route, rules: game.rules } };
  const refusals = new Map<string, NeedsCommand>();
  let built = false;
  for (const { material, metric } of game.wanted) {
    if (refusals.has(metric)) continue; // the rest are no smaller
    try {
      await buildTable(underItsRules, material, metric, (progress) => showPanel("sheet", progress));
      built = true;
    } catch (error) {
      if (!(error instanceof NeedsCommand)) throw error;
      refusals.set(metric, error);
    }
  }
  const fresh = (built && (await lastReview(screen.route.rules, true))) || review;
  const same = fresh.games[screen.route.game] ?? game;
  // New tables may have shown that a dtz table is needed.
  if (JSON.stringify(same.wanted) !== JSON.stringify(game.wanted)) return withSmallTables(screen, fresh, same);
  stillLacking.set(same, [...refusals.values()][0]);
  return fresh;
}

function turnLabel(plies: Ply[], index: number): string {
  const [before, ply] = [plies[index - 1], plies[index]];
  if (!before || !ply?.turn) return "the start";
  return `${String(before.number)}${before.side === "w" ? "." : "…"} ${ply.turn.san}`;
}

function gameChooser({ route }: Screen, { games, more }: Review): Child[] {
  const name = ({ white, black, result, error }: ReviewedGame): string =>
    `${white || "White"} – ${black || "Black"}, ${result}${error ? " (has an error)" : ""}`;
  const options = games.map((game, index) =>
    html("option", { selected: index === route.game }, `${String(index + 1)}. ${name(game)}`),
  );
  const onchange = (): void => go({ ...route, game: list.selectedIndex, ply: null });
  const list = html("select", { id: "game", "aria-label": "Game", onchange }, ...options);
  return [
    games.length === 1 && games[0] ? html("p", { id: "game", class: "quiet" }, name(games[0])) : list,
    more && html("p", { class: "caution" }, `Only the first ${String(games.length)} games are shown.`),
  ];
}

function boardCard({ route }: Screen, { plies, rules }: ReviewedGame, ply: Ply, index: number): Child[] {
  const mistakes = plies.flatMap(({ mistake }, at) => (mistake ? [at] : []));
  const jump = (id: string, label: string, to: number | undefined): HTMLElement =>
    button(id, label, () => to !== undefined && go({ ...route, ply: to }), { "aria-disabled": to === undefined });
  // From the position before, so that the better turn can be tried.
  const before = plies[index - 1]?.outcome ? plies[index - 1] : undefined;
  const own = before && ply.turn ? { fen: before.fen, moves: [ply.turn.uci], ply: ply.mistake && 0 } : { fen: ply.fen };
  const analysis = linkTo({ ...blankRoute("analyse", rules), ...own, flip: route.flip });
  const remark = `${sentence(turnLabel(plies, index))}${ply.remark ? `: ${ply.remark}` : ""}`;
  announce(`${remark} ${verdict(ply)}`);
  return [
    html("h1", { id: "verdict" }, verdict(ply)),
    html(
      "div",
      { class: "row jumps" },
      ...stepButtons({
        Home: index > 0 && { ...route, ply: 0 },
        ArrowLeft: index > 0 && { ...route, ply: index - 1 },
        ArrowRight: index < plies.length - 1 && { ...route, ply: index + 1 },
        End: index < plies.length - 1 && { ...route, ply: plies.length - 1 },
      }),
      jump("last-mistake", "‹ Mistake", mistakes.filter((at) => at < index).at(-1)),
      jump(
        "next-mistake",
        "Mistake ›",
        mistakes.find((at) => at > index),
      ),
    ),
    html("p", { id: "feedback", class: `remark feedback ${ply.remark ? gradeOf(ply.mistake) : "plain"}` }, remark),
    resultChart(plies, index, (to) => go({ ...route, ply: to })),
    ply.outcome && html("a", { id: "analyse-this", href: analysis }, "Analyse this position"),
  ];
}

function mistakesCard({ route }: Screen, { plies }: ReviewedGame, index: number): HTMLElement {
  const items = plies.map(({ mistake, remark }, at) => {
    const link = { id: `mistake-${String(at)}`, href: linkTo({ ...route, ply: at }), "aria-current": at === index };
    return (
      mistake &&
      html(
        "li",
        { class: gradeOf(mistake) },
        html("a", link, html("b", {}, turnLabel(plies, at), annotation(mistake)), " ", remark),
      )
    );
  });
  const none = plies.some(({ remark }) => remark) ? "None, as far as the tables reach." : "No table reaches this game.";
  return card(
    "Mistakes",
    items.some(Boolean) ? centredOnCurrent(html("ol", { id: "mistakes" }, ...items)) : html("p", {}, none),
  );
}

function lackCard(game: ReviewedGame): Child {
  const nearest = stillLacking.get(game);
  const items = game.wanted.map(({ material, metric, ply }) =>
    html(
      "li",
      {},
      html("b", {}, material),
      metric === "dtz" ? " for the 50-move rule" : "",
      `, from ${turnLabel(game.plies, ply)}`,
    ),
  );
  return (
    items.length > 0 &&
    card(
      "Tables that would tell more",
      html("ul", { id: "wanted" }, ...items),
      nearest &&
        html("details", {}, html("summary", {}, `How to get ${nearest.build.material}`), ...commandLines(nearest)),
    )
  );
}

export async function showReview(screen: Screen): Promise<void> {
  const { route, signal, board } = screen;
  let review = await lastReview(route.rules);
  const chosen = review?.games[route.game];
  if (review && chosen) review = await withSmallTables(screen, review, chosen);
  signal.throwIfAborted();
  const game = review?.games[route.game];
  if (!review || !game) {
    const purpose = "From the first position that the tables know, each turn gets its verdict.";
    showPanel(
      "sheet",
      html("h1", {}, "Review a game"),
      html("section", { class: "card" }, html("p", {}, purpose), sourceForm()),
    );
    return;
  }
  const { plies } = game;
  const heading = [
    ...gameChooser(screen, review),
    game.error && alertBox(sentence(game.error)),
    game.warning && html("p", { class: "caution" }, sentence(game.warning)),
  ];
  const firstKnown = plies.findIndex(({ outcome }) => outcome !== null);
  const index = Math.min(route.ply ?? (firstKnown < 0 ? Infinity : firstKnown), plies.length - 1);
  const ply = plies[index];
  if (!ply)
    return showPanel("sheet", card("This game cannot be shown", ...heading), card("Another game", sourceForm()));

  const better = ply.mistake?.duck_at_fault ? undefined : ply.mistake?.better;
  const scene = sceneOf(ply);
  board.turn(route.flip);
  board.show({
    ...scene,
    arrow: better ? { ...better, style: "hint" } : undefined,
    selected: ply.mistake?.better?.duck ?? undefined,
  });
  showToolbar(ply.fen);
  showPanel(
    "board",
    html("section", { class: "card" }, ...boardCard(screen, game, ply, index), ...heading),
    mistakesCard(screen, game, index),
    card("Moves", turnList(plies, index, route)),
    lackCard(game),
    card("Another game", sourceForm()),
  );
}
