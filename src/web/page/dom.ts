// Strings become text nodes and attribute values, never markup: that is what keeps users' text harmless.
export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

export function fill<T extends Element>(element: T, ...children: Child[]): T {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

function dress<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (name.startsWith("aria-") && value !== undefined) element.setAttribute(name, String(value));
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return dress(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element ${id}`);
  return element;
}

export function button(id: string, label: Child, action: () => void, more: Attributes = {}): HTMLButtonElement {
  return html("button", { id, type: "button", onclick: action, ...more }, label);
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return html("section", { class: "card" }, html("h2", {}, title), ...children);
}

export function row(...children: Child[]): HTMLElement {
  return html("div", { class: "row" }, ...children);
}

/** A few buttons of which one is pressed. */
export function choice<T extends string>(
  name: string,
  label: string,
  options: [T, string][],
  chosen: T,
  choose: (option: T) => void,
): HTMLElement {
  const buttons = options.map(([option, text]) =>
    button(`${name}-${option}`, text, () => choose(option), { "aria-pressed": option === chosen }),
  );
  return html("div", { class: "choice", role: "group", "aria-label": label }, ...buttons);
}

/** Replaces an element's children. The focus, and text that is being typed, go to the new child with the same id. */
export function redraw(element: Element, ...children: Child[]): void {
  const old = element.contains(document.activeElement) ? document.activeElement : null;
  const group = old?.parentElement?.closest("[id]")?.id ?? "";
  fill(element, ...children);
  if (!old?.id) return;
  const heir = document.getElementById(old.id) ?? document.querySelector<HTMLElement>(`ol[id="${group}"] button`);
  heir?.focus({ preventScroll: true });
  if (old instanceof HTMLInputElement && heir instanceof HTMLInputElement && old.type === "text") {
    const { selectionStart, selectionEnd } = old;
    const allSelected = selectionStart === 0 && selectionEnd === old.value.length;
    if (old.value !== old.defaultValue) heir.value = old.value;
    heir.setSelectionRange(selectionStart, allSelected ? heir.value.length : selectionEnd);
  }
}

/** Once the list is drawn, scrolls its current item to its middle. */
export function centredOnCurrent(list: HTMLElement): HTMLElement {
  requestAnimationFrame(() => {
    list.scrollTop = (list.querySelector<HTMLElement>("[aria-current=true]")?.offsetTop ?? 0) - list.clientHeight / 2;
  });
  return list;
}

export function announce(text: string): void {
  byId("announcer").textContent = text;
}
