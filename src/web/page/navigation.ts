// The header. Its links carry the game from view to view, and bring back what a view was left with.
import { ask, type Rules } from "./api";
import { byId, choice, html, redraw } from "./dom";
import { busyWith, forgetGestures } from "./gestures";
import { placementOf, squareOfDuck, withDuck } from "./placement";
import { blankRoute, currentRoute, go, isBlackBelow, linkTo, sideAt, views, type Route, type View } from "./route";
import { sentence } from "./words";

const sharesGame = (view: View): boolean => view === "play" || view === "analyse" || view === "edit";

/** The latest position of Play, Analyse or Edit. */
let game: Route | undefined;
/** Where each of the views with a state of its own was left. */
const left = new Map<View, Route>();
/** The game before the last change of rules, and the position that it became. */
let switched: { from: Route; fen: string } | undefined;

function carried(route: Route, view: View): Route {
  if (view === route.view) return route;
  const plies = Math.min(route.ply ?? Infinity, route.moves.length);
  const side = route.view === "play" ? (route.side ?? sideAt(route, 0)) : route.side;
  const same = { ...blankRoute(view, route.rules), fen: route.fen, moves: route.moves.slice(0, plies) };
  if (view === "play") return { ...same, side: side ?? sideAt(route, plies) };
  if (view === "edit") return { ...same, flip: isBlackBelow(route) };
  return { ...same, moves: route.moves, ply: route.ply, side, flip: isBlackBelow(route) };
}

function destination(route: Route, view: View): Route {
  const source = !sharesGame(view) ? left.get(view) : view === "analyse" && route.fen ? route : game;
  return source?.rules === route.rules ? carried(source, view) : blankRoute(view, route.rules);
}

/** The position that a route shows, or its first if the moves cannot be played. */
export async function shownFen({ rules, fen, moves, ply }: Route): Promise<string> {
  if (moves.length === 0) return fen;
  const played = moves.slice(0, ply ?? undefined).join("_");
  const reply = await ask("game", { rules, fen, moves: played }).catch(() => undefined);
  return reply?.plies.at(-1)?.fen ?? fen;
}

/** Moves do not carry over to other rules, so the game is put by for the way back. */
async function underRules(route: Route, rules: Rules): Promise<Route> {
  const before = switched?.from.rules === rules ? switched : undefined;
  let next: Route;
  if (before?.fen === route.fen && route.moves.length === 0) {
    next = carried(before.from, route.view);
  } else {
    const duck = before && squareOfDuck(placementOf(await shownFen(before.from)));
    const side = route.view === "play" ? (route.side ?? sideAt(route, 0)) : route.side;
    next = { ...route, rules, side, fen: withDuck(await shownFen(route), duck), moves: [], ply: null };
  }
  switched = { from: route, fen: next.fen };
  return next;
}

async function switchRules(rules: Rules): Promise<void> {
  const route = currentRoute();
  if (rules === route.rules) return;
  forgetGestures();
  if (game?.rules === route.rules) game = await underRules(game, rules);
  const { view, material } = route;
  if (currentRoute().view !== view) return;
  if (game && route.fen && sharesGame(view)) go(game);
  else go(view === "review" ? { ...route, rules } : { ...blankRoute(view, rules), material });
}

export function showNavigation(route: Route): void {
  if (sharesGame(route.view) && route.fen) game = route;
  if (route.view === "puzzles" || route.view === "review") left.set(route.view, route);
  const links = views.map((view) => {
    const current = view === route.view ? "page" : undefined;
    const href = linkTo(destination(route, view));
    return html("a", { id: `to-${view}`, href, "aria-current": current }, sentence(view));
  });
  const rules: [Rules, string][] = [
    ["duck", "Duck"],
    ["orthodox", "Orthodox"],
  ];
  redraw(byId("views"), ...links);
  redraw(
    byId("rules"),
    choice("rules", "Rules", rules, route.rules, (chosen) => void busyWith(() => switchRules(chosen))),
  );
  document.title = `${route.material || sentence(route.view)} · ducktb`;
}
