// The list of tables.
import { ask, ServerError } from "../api";
import { card, html } from "../dom";
import { blankRoute, linkTo } from "../route";
import { showPanel, type Screen } from "../screen";
import { drafts, endingForm, endings, showEndingProblem } from "./ending_field";
import { materialPictures, showTable } from "./table";

async function showList({ route, signal }: Screen): Promise<void> {
  const tables = await ask("tables", { rules: route.rules }, signal);
  const tiles = (materials: string[]): HTMLElement =>
    html(
      "div",
      { class: "tiles" },
      ...materials.map((material) =>
        html("a", { href: linkTo({ ...route, material }) }, materialPictures(material), material),
      ),
    );
  const groups = [...new Set(tables.map(({ men }) => men))].map((men) =>
    card(`${String(men)} men`, tiles(tables.filter((table) => table.men === men).map(({ material }) => material))),
  );
  showPanel(
    "sheet",
    html("h1", {}, route.rules === "duck" ? "Duck Chess tables" : "Orthodox tables"),
    card(
      "Open an ending",
      endingForm(blankRoute("tables", route.rules), "KQvKR", html("button", { id: "open", class: "primary" }, "Open")),
    ),
    ...groups,
    card(
      "More endings",
      html("p", { class: "quiet" }, "Tables of up to four men are built when you open them."),
      tiles(endings[route.rules].filter((ending) => !tables.some(({ material }) => material === ending))),
    ),
  );
}

export async function showTables(screen: Screen): Promise<void> {
  if (!screen.route.material) return showList(screen);
  try {
    await showTable(screen);
  } catch (error) {
    if (!(error instanceof ServerError) || error.status !== 400) throw error;
    drafts.set("tables", screen.route.material);
    await showList(screen);
    showEndingProblem(error);
  }
}
