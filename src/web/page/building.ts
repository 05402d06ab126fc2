// Builds a missing table while the visitor watches, or says how to.
import { ask, ServerError, type Build } from "./api";
import { announce, html, type Child } from "./dom";
import { pause, type Screen } from "./screen";
import { counted } from "./words";

const phases = ["setting up", "solving", "compressing", "writing"];

/** The server will not build this table. */
export class NeedsCommand extends Error {
  constructor(readonly build: Build) {
    super(`${build.material} has not been built`);
  }
}

export function commandCard({ build }: NeedsCommand): HTMLElement {
  return html(
    "section",
    { class: "card", id: "missing" },
    html("h1", {}, `${build.material} is not here yet`),
    html("p", {}, "The server does not build this table by itself. Run this, then reload the page:"),
    html("pre", { tabindex: 0 }, build.command),
  );
}

function progressCard(build: Build): HTMLElement {
  const step = build.phase === "solving" ? `solving, ply ${String(build.ply)}` : build.phase;
  const share = (phases.indexOf(build.phase) + (build.total > 0 ? build.done / build.total : 0)) / phases.length;
  const tables = build.tables_done + 1 + build.tables_left;
  return html(
    "section",
    { class: "card", id: "building" },
    html("h1", {}, `Building ${build.material}`),
    html("progress", { max: tables, value: build.tables_done + share, "aria-label": "Tables built" }),
    html(
      "p",
      {},
      build.state === "waiting" ? "Waiting for another build." : `${build.table || build.material}: ${step}.`,
    ),
    html("p", { class: "quiet" }, `${counted(build.tables_done, "table")} done. Each is built once, and kept.`),
  );
}

/** Runs `task`. If it fails for want of a table, has `material` built, and runs it again. */
export async function withTable<T>(
  { route, signal }: Screen,
  material: string,
  show: (progress: Child) => void,
  task: () => Promise<T>,
): Promise<T> {
  try {
    return await task();
  } catch (error) {
    if (!(error instanceof ServerError) || error.status !== 404) throw error;
  }
  const table = { rules: route.rules, material };
  let build = await ask("build", table, signal);
  if (!build.buildable) throw new NeedsCommand(build);
  announce(`Building ${build.material}`);
  build = await ask("build", table, signal, "POST");
  while (build.state === "waiting" || build.state === "building") {
    show(progressCard(build));
    await pause(150, signal);
    build = await ask("build", table, signal);
  }
  if (build.state === "failed") throw new Error(build.error);
  return task();
}
