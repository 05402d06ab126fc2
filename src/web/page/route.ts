// All that the page shows follows from its URL, so every state is a link and the back button works.
import { queryString, type Rules, type Side } from "./api";
import { sideOf } from "./placement";
import { other } from "./words";

export const views = ["play", "puzzles", "review", "analyse", "edit", "tables", "pieces"] as const;
export type View = (typeof views)[number];

export interface Route {
  view: View;
  rules: Rules;
  fen: string; // where the game starts
  moves: string[];
  ply: number | null; // how many of the moves are shown; null for all
  side: Side | null; // the visitor's; null for the side that moves first
  flip: boolean;
  material: string; // of a table's page, or of a game that has yet to be set up
  longest: boolean; // such a game starts from the longest mate
  duckPuzzle: boolean; // the point of the puzzle is the Duck's square
  game: number; // which of the reviewed games is shown
}

export function blankRoute(view: View, rules: Rules): Route {
  return {
    view,
    rules,
    fen: "",
    moves: [],
    ply: null,
    side: null,
    flip: false,
    material: "",
    longest: false,
    duckPuzzle: false,
    game: 0,
  };
}

let firstRules: Rules = "duck";

/** For URLs that name none. */
export function setFirstRules(rules: Rules): void {
  firstRules = rules;
}

export function currentRoute(): Route {
  const [path = "", ...rest] = location.hash.split("?");
  const query = new URLSearchParams(rest.join("?"));
  const rules = query.get("rules");
  const side = query.get("side");
  const ply = query.get("ply") ?? "";
  return {
    view: views.find((view) => path === `#/${view}`) ?? "play",
    rules: rules === "duck" || rules === "orthodox" ? rules : firstRules,
    fen: (query.get("fen") ?? "").replaceAll("_", " "),
    moves: (query.get("moves") ?? "").split("_").filter(Boolean),
    ply: /^\d+$/.test(ply) ? Number(ply) : null,
    side: side === "w" || side === "b" ? side : null,
    flip: query.has("flip"),
    material: query.get("material") ?? "",
    longest: query.has("longest"),
    duckPuzzle: query.get("kind") === "duck",
    game: Number(query.get("game")) || 0,
  };
}

/** Who is to move after so many of the route's moves. */
export function sideAt({ fen }: Route, plies: number): Side {
  return plies % 2 === 0 ? sideOf(fen) : other(sideOf(fen));
}

/** Where the visitor plays one side, that side is below. */
export function isBlackBelow(route: Route): boolean {
  const playing = route.view === "play" || route.view === "puzzles";
  return (playing && (route.side ?? sideAt(route, 0)) === "b") !== route.flip;
}

export function linkTo(route: Route): string {
  const fields = Object.entries({
    rules: route.rules,
    material: route.material,
    longest: route.longest ? "1" : "",
    kind: route.duckPuzzle ? "duck" : "",
    game: route.game > 0 ? String(route.game) : "",
    fen: route.fen.replaceAll(" ", "_"),
    moves: route.moves.join("_"),
    ply: route.ply === null ? "" : String(route.ply),
    side: route.side ?? "",
    flip: route.flip ? "1" : "",
  });
  return `#/${route.view}?${queryString(Object.fromEntries(fields.filter(([, value]) => value)))}`;
}

export function go(route: Route, how: "push" | "replace" = "push"): void {
  if (how === "push" && linkTo(route) !== location.hash) history.pushState(null, "", linkTo(route));
  else history.replaceState(null, "", linkTo(route));
  dispatchEvent(new PopStateEvent("popstate"));
}
