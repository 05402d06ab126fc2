// The header. Its links carry the position on the board from view to view.
import type { Rules } from "./api";
import { byId, choice, html, redraw } from "./dom";
import { withoutDuck } from "./placement";
import { blankRoute, go, linkTo, type Route, type View } from "./route";

const titles: [View, string][] = [
  ["play", "Play"],
  ["analyse", "Analyse"],
  ["edit", "Edit"],
  ["tables", "Tables"],
  ["pieces", "Pieces"],
];

interface Shown {
  fen: string;
  flip: boolean; // Black is below
  ply: number;
}

function destination(route: Route, view: View, shown?: Shown): Route {
  const blank = blankRoute(view, route.rules);
  if (!shown || view === "tables" || view === "pieces") return blank;
  if (view === route.view) return route;
  if (view === "edit") return { ...blank, fen: shown.fen, flip: shown.flip };
  if (view === "analyse") return { ...route, view, flip: shown.flip };
  if (route.side) return { ...blank, fen: route.fen, moves: route.moves.slice(0, shown.ply), side: route.side };
  return { ...blank, fen: shown.fen };
}

export function showNavigation(route: Route, shown?: Shown): void {
  const links = titles.map(([view, title]) => {
    const current = view === route.view ? "page" : undefined;
    return html(
      "a",
      { id: `to-${view}`, href: linkTo(destination(route, view, shown)), "aria-current": current },
      title,
    );
  });
  const switchTo = (rules: Rules): void => {
    if (rules !== route.rules) go({ ...route, rules, fen: withoutDuck(shown?.fen ?? route.fen), moves: [], ply: null });
  };
  const rules: [Rules, string][] = [
    ["duck", "Duck"],
    ["orthodox", "Orthodox"],
  ];
  redraw(byId("views"), ...links);
  redraw(byId("rules"), choice("rules", "Rules", rules, route.rules, switchTo));
  document.title = `${route.material || (titles.find(([view]) => view === route.view)?.[1] ?? "")} · ducktb`;
}
