// The list of tables.
import { ask } from "../api";
import { card, html, row } from "../dom";
import { blankRoute, go, linkTo } from "../route";
import { showPanel, type Screen } from "../screen";
import { endingField, endings } from "./ending_field";
import { materialPictures, showTable } from "./table";

export async function showTables(screen: Screen): Promise<void> {
  const { route, signal } = screen;
  if (route.material) return showTable(screen);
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
  const [field, suggestions] = endingField(route.rules, "");
  const submit = (event: Event): void => {
    event.preventDefault();
    go({ ...blankRoute("tables", route.rules), material: field.value.trim() || field.placeholder });
  };
  const form = row(
    html("label", { for: field.id }, "Ending"),
    field,
    suggestions,
    html("button", { class: "primary" }, "Open"),
  );
  showPanel(
    "sheet",
    html("h1", {}, route.rules === "duck" ? "Duck Chess tables" : "Orthodox tables"),
    ...groups,
    card(
      "More endings",
      html("p", { class: "quiet" }, "Tables of up to four men are built when you open them."),
      tiles(endings[route.rules].filter((ending) => !tables.some(({ material }) => material === ending))),
      html("form", { onsubmit: submit }, form),
    ),
  );
}
