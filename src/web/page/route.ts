// All that the page shows follows from its URL, so every state is a link and the back button works.
import { queryString, type Rules, type Side } from "./api";

const views = ["play", "analyse", "edit", "tables", "pieces"] as const;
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
}

export function blankRoute(view: View, rules: Rules): Route {
  return { view, rules, fen: "", moves: [], ply: null, side: null, flip: false, material: "", longest: false };
}

export function currentRoute(firstRules: Rules): Route {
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
  };
}

export function linkTo(route: Route): string {
  const fields = Object.entries({
    rules: route.rules,
    material: route.material,
    longest: route.longest ? "1" : "",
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
