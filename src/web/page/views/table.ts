// One table's page: verdict, shares, depths, and positions to click.
import { ask, type Example, type Report, type Shares, type SideReport } from "../api";
import { withTable } from "../building";
import { diagram } from "../diagram";
import { card, html, row, type Child } from "../dom";
import { fairyCard } from "../game";
import { picture } from "../pieces";
import { placementOf } from "../placement";
import { blankRoute, linkTo } from "../route";
import { showPanel, type Screen } from "../screen";
import { counted, sentence, sideName, verdict } from "../words";
import { histogram } from "./histogram";

export function materialPictures(material: string): HTMLElement {
  const [white = "", black = ""] = material.split("v");
  return html(
    "span",
    { class: "men" },
    ...Array.from(white, picture),
    html("i"),
    ...Array.from(black.toLowerCase(), picture),
  );
}

/** Never rounds a few to none, or most to all. */
function percent(part: number, whole: number): string {
  const share = (100 * part) / whole;
  if (part === 0 || part === whole) return `${share.toFixed(0)}%`;
  return share < 0.1 ? "<0.1%" : share > 99.9 ? ">99.9%" : `${share.toFixed(1)}%`;
}

/** A sample cannot show that something never or always happens. */
function estimate(part: number, whole: number): string {
  const share = Math.round((100 * part) / whole);
  return share === 0 ? "under 1%" : share === 100 ? "over 99%" : `about ${String(share)}%`;
}

const outOf = (part: number, whole: number): string => `${String(part)} of ${String(whole)}`;

const sum = ({ wins, draws, losses }: Shares): number => wins + draws + losses;

function sharesBar(title: string, { wins, draws, losses }: Shares, share: typeof percent): Child {
  const total = wins + draws + losses;
  const parts = Object.entries({ win: wins, draw: draws, loss: losses });
  const bar = parts.map(
    ([result, count]) => count > 0 && html("span", { class: result, style: `flex:${String(count / total)}` }),
  );
  const keys = parts.map(([result, count]) =>
    html(
      "span",
      { class: "key", title: count.toLocaleString("en") },
      html("i", { class: `swatch ${result}` }),
      `${share(count, total)} ${result}`,
    ),
  );
  return (
    total > 0 &&
    html("div", { class: "shares" }, html("b", {}, title), html("div", { class: "bar" }, ...bar), row(...keys))
  );
}

function sideCard(report: Report, side: SideReport): HTMLElement {
  const total = sum(side);
  const duckShare = (report.part_read < 1 ? estimate : percent)(side.duck_decides, total);
  return card(
    `${sideName(side.side)} to move`,
    sharesBar(`All ${counted(total, "position")}`, side, percent),
    sharesBar(
      `Quiet positions, from a sample of ${sum(side.quiet).toLocaleString("en")}`,
      side.quiet,
      sum(side.quiet) < 300 ? outOf : estimate,
    ),
    side.duck_decides > 0 &&
      html("p", { class: "quiet" }, `The Duck's duty to move changes the result in ${duckShare} of all.`),
    histogram(side.wins_by_plies, side.losses_by_plies),
  );
}

function basisOf({ sides }: Report): string {
  const count = (part: "quiet" | "sampled"): number => sides.reduce((total, side) => total + sum(side[part]), 0);
  return count("quiet") > 0.02 * count("sampled")
    ? "The verdict goes by a sample of the quiet positions, those that no quick tactic decides. There may be exceptions."
    : "Hardly any position is quiet, with no quick tactic to decide it, so the verdict goes by all positions.";
}

function boardLink({ route }: Screen, fen: string, title: string, caption: string): HTMLElement {
  const href = linkTo({ ...blankRoute("analyse", route.rules), fen });
  return html(
    "a",
    { class: "example", href },
    diagram(placementOf(fen), fen),
    html("b", {}, title),
    html("span", { class: "quiet" }, caption),
  );
}

async function longestWins(screen: Screen, report: Report): Promise<HTMLElement[]> {
  const boards = report.sides.map(async ({ longest_win_fen: fen, longest_win: plies }) => {
    if (!fen) return [];
    const [ply] = (await ask("game", { rules: screen.route.rules, fen }, screen.signal)).plies;
    return [boardLink(screen, fen, verdict(ply), counted(plies, "ply", "plies"))];
  });
  return (await Promise.all(boards)).flat();
}

function gallery(id: string, title: string, note: string, boards: HTMLElement[]): Child {
  return (
    boards.length > 0 &&
    card(title, html("p", { class: "quiet" }, note), html("div", { class: "gallery", id }, ...boards))
  );
}

export async function showTable(screen: Screen): Promise<void> {
  const { route, signal } = screen;
  const wait = (): void =>
    showPanel(
      "sheet",
      card(
        route.material,
        html("progress", { "aria-label": "Reading the table" }),
        "Reading the table, to judge it and find examples.",
      ),
    );
  const report = await withTable(
    screen,
    route.material,
    (progress) => showPanel("sheet", progress),
    () => {
      wait();
      return ask("report", { rules: route.rules, material: route.material }, signal);
    },
  );
  const longest = await longestWins(screen, report);
  const mover = (fen: string): string => `${sideName(fen.includes(" b") ? "b" : "w")} to move`;
  const example = ({ fen, result }: Example): HTMLElement => boardLink(screen, fen, mover(fen), sentence(result));
  const zugzwang = ({ fen, result, other_result }: Example): HTMLElement =>
    boardLink(screen, fen, `${mover(fen)}: ${result}`, `The other side to move: ${other_result}`);
  const more = (cutShort: boolean): string => (cutShort ? " There may be more." : "");
  const game = { ...blankRoute("play", route.rules), material: report.material };
  showPanel(
    "sheet",
    html(
      "section",
      { class: "card" },
      row(
        materialPictures(report.material),
        html("h1", { id: "verdict" }, `${report.material}: ${report.verdict_text}`),
      ),
      html("p", { id: "basis", class: "quiet" }, basisOf(report)),
      ...report.by_colour.map(({ name, verdict_text }) => html("p", {}, `${sentence(name)}: ${verdict_text}.`)),
      row(
        html("a", { class: "button primary", href: linkTo(game) }, "Play this ending"),
        longest.length > 0 &&
          html("a", { class: "button", href: linkTo({ ...game, longest: true }) }, "Play the longest mate"),
      ),
    ),
    html("div", { class: "pair" }, ...report.sides.map((side) => sideCard(report, side))),
    gallery("longest-wins", "Longest wins", "The longest for each side, with that side to move.", longest),
    gallery(
      "fortresses",
      "Fortresses",
      "Quiet positions that are drawn, in an ending that is won." + more(report.fortresses_cut_short),
      report.fortresses.map(example),
    ),
    gallery(
      "zugzwangs",
      "Mutual zugzwangs",
      "Whoever has the move would rather pass." + more(report.zugzwangs_cut_short),
      report.zugzwangs.map(zugzwang),
    ),
    fairyCard(screen, report.material),
  );
}
