// Builds a missing table while the visitor watches, or says how to.
import { ask, ServerError, type Build, type Cost } from "./api";
import { announce, html, type Child } from "./dom";
import { pause, type Screen } from "./screen";
import { costInWords, counted } from "./words";

/** The server will not build this table. */
export class NeedsCommand extends Error {
  constructor(
    readonly build: Build,
    readonly cost: Cost,
  ) {
    super(`${build.material} has not been built`);
  }
}

export function commandLines({ build, cost }: NeedsCommand): HTMLElement[] {
  return [
    html("p", { id: "cost" }, costInWords(cost)),
    html("p", {}, "The server does not do that by itself. Whoever runs it can, with this command:"),
    html("pre", { tabindex: 0 }, build.command),
  ];
}

export function commandCard(need: NeedsCommand): HTMLElement {
  const title = html("h1", {}, `${need.build.material} is not here yet`);
  return html("section", { class: "card", id: "missing" }, title, ...commandLines(need));
}

function progressCard(build: Build, metric: string): HTMLElement {
  const step = build.phase === "solving" ? `solving, ply ${String(build.ply)}` : build.phase;
  const tables = build.tables_done + 1 + build.tables_left;
  return html(
    "section",
    { class: "card", id: "building" },
    html("h1", {}, `Building ${build.material}${metric === "dtz" ? " for the 50-move rule" : ""}`),
    html("progress", { max: tables, value: build.tables_done + build.fraction, "aria-label": "Tables built" }),
    html(
      "p",
      {},
      build.state === "waiting" ? "Waiting for another build." : `${build.table || build.material}: ${step}.`,
    ),
    html("p", { class: "quiet" }, `${counted(build.tables_done, "table")} done. Each is built once, and kept.`),
  );
}

/** Throws NeedsCommand if the server will not. */
export async function buildTable(
  { route, signal }: Screen,
  material: string,
  metric: "dtm" | "dtz",
  show: (progress: Child) => void,
): Promise<void> {
  const table = { rules: route.rules, material, metric };
  let build = await ask("build", table, signal);
  if (!build.buildable) throw new NeedsCommand(build, await ask("cost", table, signal));
  announce(`Building ${build.material}`);
  build = await ask("build", table, signal, "");
  while (build.state === "waiting" || build.state === "building") {
    show(progressCard(build, metric));
    await pause(150, signal);
    build = await ask("build", table, signal);
  }
  if (build.state === "failed") throw new Error(build.error);
}

/** Runs `task`. If it fails for want of a table, has `material` built, and runs it again. */
export async function withTable<T>(
  screen: Screen,
  material: string,
  show: (progress: Child) => void,
  task: () => Promise<T>,
): Promise<T> {
  try {
    return await task();
  } catch (error) {
    if (!(error instanceof ServerError) || error.status !== 404) throw error;
  }
  await buildTable(screen, material, "dtm", show);
  return task();
}
