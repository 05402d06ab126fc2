// The result over a game: White's wins above the line and Black's below, the taller the nearer to mate.
import type { Ply } from "../api";
import { html, svg, type Child } from "../dom";
import { annotation, gradeOf, verdict } from "../words";

const box = { width: 460, height: 110, margin: 10 };
const middle = box.height / 2;

/** From -1 to 1. */
function lead({ outcome, side, value }: Ply): number {
  if (outcome === "draw" || !outcome) return 0;
  const size = 0.4 + 0.6 / (1 + (value?.plies ?? 100) / 20);
  return (outcome === "win") === (side === "w") ? size : -size;
}

export function resultChart(plies: Ply[], shown: number, jump: (ply: number) => void): HTMLElement {
  // The part that no table knows gets no more than a quarter of the width.
  const first = Math.max(
    0,
    plies.findIndex(({ outcome }) => outcome !== null),
  );
  const opening = Math.min(first / plies.length, 0.25) * box.width;
  const x = (ply: number): number =>
    ply < first ? (opening * ply) / first : opening + ((box.width - opening) * (ply - first)) / (plies.length - first);
  const y = (ply: Ply): number => middle - lead(ply) * (middle - box.margin);

  const column = (ply: Ply, index: number): SVGElement => {
    const across = { x: x(index), width: x(index + 1) - x(index) };
    const winner = lead(ply) > 0 ? "white" : lead(ply) < 0 ? "black" : "drawn";
    const height = Math.abs(y(ply) - middle) || 4;
    const top = winner === "drawn" ? middle - 2 : Math.min(y(ply), middle);
    return svg(
      "g",
      { "data-ply": index, onclick: () => jump(index) },
      svg("title", {}, `${ply.turn?.san ?? "Start"}${annotation(ply.mistake)}: ${verdict(ply)}`),
      svg("rect", { class: ply.outcome ? "known" : "unknown", ...across, y: 0, height: box.height }),
      ply.outcome && svg("rect", { class: winner, ...across, y: top, height }),
    );
  };
  const centre = (index: number): number => (x(index) + x(index + 1)) / 2;
  const dot = (ply: Ply, index: number): Child => {
    const thrown = gradeOf(ply.mistake) === "bad";
    return (
      ply.mistake &&
      svg("circle", { class: thrown ? "thrown" : "slow", cx: centre(index), cy: y(ply), r: thrown ? 6 : 3 })
    );
  };
  const caption = "White's wins are above the line, and Black's below. Dots are mistakes.";
  const chart = svg(
    "svg",
    { id: "chart", viewBox: `0 0 ${String(box.width)} ${String(box.height)}`, role: "img", "aria-label": caption },
    ...plies.map(column),
    svg("line", { class: "axis", x1: 0, x2: box.width, y1: middle, y2: middle }),
    svg("line", { class: "cursor", x1: centre(shown), x2: centre(shown), y1: 0, y2: box.height }),
    ...plies.map(dot),
  );
  return html("figure", {}, chart, html("figcaption", { class: "quiet" }, caption));
}
