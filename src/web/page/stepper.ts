// The buttons and keys that step through a game. Each step enters the history, so that Back undoes it.
import { button } from "./dom";
import { whenReady } from "./gestures";
import { go, type Route } from "./route";

const steps = [
  ["Home", "«", "To the start"],
  ["ArrowLeft", "‹", "Back"],
  ["ArrowRight", "›", "Forward"],
  ["End", "»", "To the end"],
] as const;

/** They are never `disabled`: a step that is closed now may be open when a waiting click has its turn. */
export function stepButtons(targets: Record<(typeof steps)[number][0], Route | false>): HTMLElement[] {
  return steps.map(([key, label, title]) => {
    const to = targets[key];
    const more = { class: "step", title, "aria-label": title, "aria-disabled": !to };
    return button(`step-${key}`, label, () => to && go(to), more);
  });
}

export function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.matches("input, textarea, select");
}

export function onStepKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.altKey || event.metaKey || isTyping(event)) return;
  if (!steps.some(([key]) => key === event.key)) return;
  event.preventDefault();
  whenReady(() => document.getElementById(`step-${event.key}`)?.click());
}
