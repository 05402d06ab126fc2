// The field in which an ending is typed.
import { ask, type Rules } from "../api";
import { byId, fill, html, row, type Child } from "../dom";
import { busyWith } from "../gestures";
import { currentRoute, go, type Route, type View } from "../route";
import { alertBox, reasonOf } from "../screen";

/** Endings worth a first look, all small enough to build on demand. */
export const endings: Record<Rules, string[]> = {
  duck: ["KRvK", "KQvK", "KBvK", "KNvK", "KPvK", "KQvKR", "KRvKN", "KRvKB", "KCvK", "KLvK", "KHvK"],
  orthodox: ["KRvK", "KQvK", "KPvK", "KBNvK", "KBBvK", "KQvKR", "KRvKN", "KWvK", "KMvK", "KQvKL", "KQvKK"],
};

/** What has been typed in each view and not yet used. */
export const drafts = new Map<View, string>();

export function showEndingProblem(error: unknown): void {
  document.getElementById("ending")?.setAttribute("aria-invalid", "true");
  fill(byId("ending-problem"), alertBox(reasonOf(error)));
}

/** Goes to the route with the typed ending as its material. A typing error is shown under the field. */
export function openEnding(route: Route): void {
  const field = byId("ending") as HTMLInputElement;
  const material = field.value.trim() || field.placeholder;
  const { view } = currentRoute();
  const open = (): void => {
    drafts.delete(view);
    if (currentRoute().view === view) go({ ...route, material });
  };
  void busyWith(() => ask("build", { rules: route.rules, material }).then(open, showEndingProblem));
}

/** `usual` stands in while nothing is typed. Enter opens `route`, as does the first of the buttons. */
export function endingForm(route: Route, usual: string, ...buttons: Child[]): HTMLElement {
  const field = html("input", {
    id: "ending",
    list: "endings",
    value: drafts.get(route.view),
    placeholder: usual,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "characters",
    oninput: () => drafts.set(route.view, field.value),
  });
  const suggestions = endings[route.rules].map((value) => html("option", { value }));
  const submit = (event: Event): void => {
    event.preventDefault();
    openEnding(route);
  };
  return html(
    "form",
    { onsubmit: submit },
    row(html("label", { for: field.id }, "Ending"), field, html("datalist", { id: "endings" }, ...suggestions)),
    html("div", { id: "ending-problem", class: "stack" }),
    row(...buttons),
  );
}
