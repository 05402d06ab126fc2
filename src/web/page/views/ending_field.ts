import type { Rules } from "../api";
import { html } from "../dom";

/** Endings worth a first look, all small enough to build on demand. */
export const endings: Record<Rules, string[]> = {
  duck: ["KRvK", "KQvK", "KBvK", "KNvK", "KPvK", "KQvKR", "KRvKN", "KRvKB", "KCvK", "KLvK", "KHvK"],
  orthodox: ["KRvK", "KQvK", "KPvK", "KBNvK", "KBBvK", "KQvKR", "KRvKN", "KWvK", "KMvK", "KQvKL", "KQvKK"],
};

/** A text field for a material, and its list of suggestions. */
export function endingField(rules: Rules, value: string): [HTMLInputElement, HTMLElement] {
  const field = html("input", {
    id: "ending",
    list: "endings",
    placeholder: value || "KQvKR",
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "characters",
  });
  return [
    field,
    html("datalist", { id: "endings" }, ...endings[rules].map((ending) => html("option", { value: ending }))),
  ];
}
