// While the page waits for the server, what it shows is out of date. Clicks and keys wait too, and then count in order.
import { byId } from "./dom";

const waiting: (() => void)[] = [];
let holds = 0;
let tasks = 0;

function drain(): void {
  while (holds === 0 && waiting.length > 0) waiting.shift()?.();
}

export function isHeld(): boolean {
  return holds > 0;
}

export function whenReady(gesture: () => void): void {
  waiting.push(gesture);
  drain();
}

/** Marks the page as busy during a task. Gestures wait until it ends, or calls `ready`. */
export async function busyWith(task: (ready: () => void) => Promise<void>): Promise<void> {
  let held = true;
  const ready = (): void => {
    if (held) --holds;
    held = false;
    drain();
  };
  ++holds;
  ++tasks;
  byId("main").ariaBusy = "true";
  try {
    await task(ready);
  } finally {
    ready();
    byId("main").ariaBusy = String(--tasks > 0);
  }
}

export function forgetGestures(): void {
  waiting.length = 0;
}

/** A click on the stale panel goes to the control of the same id in the fresh one. */
export function deferPanelClicks(): void {
  const defer = (event: MouseEvent): void => {
    const id = (event.target as Element).closest("button[id], a[id]")?.id;
    if (!id || !isHeld() || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    whenReady(() => document.getElementById(id)?.click());
  };
  byId("panel").addEventListener("click", defer, { capture: true });
}
