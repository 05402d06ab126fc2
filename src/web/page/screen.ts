// What a view draws on. Each visit to a URL gets a new one, whose signal fires when the visitor moves on.
import { ServerError, type Piece } from "./api";
import type { Board } from "./board";
import { announce, byId, html, redraw, type Child } from "./dom";
import type { Route } from "./route";
import { sentence, withoutOptions } from "./words";

export interface Screen {
  route: Route;
  signal: AbortSignal;
  board: Board;
  pieces: Piece[];
  /** Lets the gestures that are waiting go ahead before the view has finished. */
  ready: () => void;
}

export function showPanel(layout: "board" | "sheet", ...children: Child[]): void {
  byId("stage").hidden = layout === "sheet";
  byId("main").className = layout === "sheet" ? "sheet" : "with-board";
  redraw(byId("panel"), ...children);
}

export function reasonOf(error: unknown): string {
  if (error instanceof ServerError) return sentence(withoutOptions(error.message));
  return sentence(error instanceof Error ? error.message : String(error));
}

export function alertBox(text: string): HTMLElement {
  return html("p", { class: "alert", role: "alert" }, text);
}

/** Runs what a click has started, and shows its failure above the panel. */
export function attempt(screen: Screen, task: () => Promise<void>): void {
  task().catch((error: unknown) => {
    if (screen.signal.aborted) return;
    byId("panel").querySelector(":scope > .alert")?.remove();
    byId("panel").prepend(alertBox(reasonOf(error)));
    announce(reasonOf(error));
  });
}

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
