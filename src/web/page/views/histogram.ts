// Positions by their depth: wins above the axis, losses below.
import { html, svg, type Child } from "../dom";
import { counted } from "../words";

const box = { width: 460, height: 190, left: 44, right: 8, top: 10, bottom: 22 };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function tickStep(plies: number): number {
  return [1, 2, 5, 10, 20, 50, 100, 200, 500].find((step) => plies / step <= 8) ?? 1000;
}

export function histogram(wins: number[], losses: number[]): Child {
  const plies = Math.max(wins.length, losses.length);
  if (plies === 0) return null;
  // A logarithmic scale, since quick captures outnumber the long wins by millions.
  const size = (count: number): number => (count > 0 ? Math.log10(count) + 0.3 : 0);
  const [up, down] = [size(Math.max(0, ...wins)), size(Math.max(0, ...losses))];
  const unit = (box.height - box.top - box.bottom) / (up + down);
  const axis = box.top + up * unit;
  const pitch = (box.width - box.left - box.right) / (plies + 1);
  const x = (ply: number): number => box.left + (ply + 1) * pitch;

  const bars = (counts: number[], result: "win" | "loss"): Child[] =>
    counts.map((count, ply) => {
      const height = size(count) * unit;
      const width = Math.min(1.6 * pitch, 24);
      const shape = { class: result, x: x(ply) - width / 2, y: result === "win" ? axis - height : axis, width, height };
      const title = `${counted(count, result, result === "win" ? "wins" : "losses")} in ${counted(ply, "ply", "plies")}`;
      return count > 0 && svg("rect", shape, svg("title", {}, title));
    });
  const rules = (extent: number, sign: number): SVGElement[] =>
    (up + down > 10 ? [1e3, 1e6, 1e9] : [1e2, 1e4, 1e6, 1e8])
      .filter((count) => size(count) <= extent)
      .flatMap((count) => {
        const y = axis - sign * size(count) * unit;
        const label = svg("text", { x: box.left - 6, y: y + 4, "text-anchor": "end" }, compact.format(count));
        return [svg("line", { x1: box.left, x2: box.width - box.right, y1: y, y2: y }), label];
      });
  const step = tickStep(plies);
  const ticks = Array.from({ length: Math.ceil(plies / step) }, (_, index) =>
    svg("text", { x: x(index * step), y: box.height - 5, "text-anchor": "middle" }, String(index * step)),
  );
  const caption = "Positions by plies to the end: wins above the line, losses below, on a log scale.";
  const plot = svg(
    "svg",
    {
      class: "histogram",
      viewBox: `0 0 ${String(box.width)} ${String(box.height)}`,
      role: "img",
      "aria-label": caption,
    },
    ...rules(up, 1),
    ...rules(down, -1),
    ...bars(wins, "win"),
    ...bars(losses, "loss"),
    svg("line", { class: "axis", x1: box.left, x2: box.width - box.right, y1: axis, y2: axis }),
    ...ticks,
  );
  return html("figure", {}, plot, html("figcaption", { class: "quiet" }, caption));
}
