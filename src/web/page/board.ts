// The large board. cm-chessboard draws and animates it. Input goes through 64 buttons that lie over it, so that
// mouse, finger, keyboard and screen reader share one path, and a turn can have two halves.
import { Chessboard } from "cm-chessboard/src/Chessboard.js";
import { Arrows } from "cm-chessboard/src/extensions/arrows/Arrows.js";
import { Markers } from "cm-chessboard/src/extensions/markers/Markers.js";
import { fill, html } from "./dom";
import { watchForDrag } from "./drag";
import { isHeld, whenReady } from "./gestures";
import { heatInWords, heatTile, type Heat } from "./heat";
import { fullNameOf } from "./pieces";
import { fieldOf, squares, type Placement } from "./placement";

export interface Scene {
  placement: Placement;
  last?: string[];
  selected?: string;
  targets?: string[];
  movable?: string[];
  heat?: Map<string, Heat>;
  /** A "hint" shows a best move, and a "trial" any other. */
  arrow?: { from: string; to: string; style: "hint" | "trial" };
  dialog?: HTMLElement;
}

export interface BoardInput {
  press(square: string): void;
  lift?(square: string): void;
  /** `to` is undefined off the board. */
  drop(from: string, to: string | undefined): void;
  /** A man has been dragged here from outside the board. */
  add?(letter: string, to: string): void;
  cancel(): void;
}

const keySteps: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Board {
  input: BoardInput | null = null;
  private scene: Scene = { placement: new Map() };
  private order = squares; // as they are seen, from the top left
  private readonly drawing: Chessboard;
  private readonly cells = new Map(squares.map((square) => [square, this.makeCell(square)]));
  private readonly grid = html("div", { class: "cells", role: "group", "aria-label": "Board" }, ...this.cells.values());
  private readonly cover = html("div", { class: "cover" });
  private turning = Promise.resolve();
  private dragged = false;

  constructor(private readonly root: HTMLElement) {
    const canvas = html("div", { "aria-hidden": true });
    root.append(canvas, this.grid, this.cover);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.drawing = new Chessboard(canvas, {
      style: { cssClass: "pond", animationDuration: calm ? 0 : 200 },
      extensions: [
        { class: Markers, props: { autoMarkers: null } },
        { class: Arrows, props: { headSize: 4, offsetFrom: 0.5, offsetTo: 0.4 } },
      ],
    });
    root.addEventListener("keydown", (event) => this.onKey(event));
  }

  turn(blackBelow: boolean): void {
    if (blackBelow === (this.order !== squares)) return;
    this.order = blackBelow ? [...squares].reverse() : squares;
    fill(this.grid, ...this.order.map((square) => this.cells.get(square)));
    this.turning = this.turning.then(() => this.drawing.setOrientation(blackBelow ? "b" : "w"));
  }

  show(scene: Scene): void {
    const { drawing } = this;
    const animated = !this.dragged;
    this.scene = scene;
    this.turning = this.turning.then(() => void drawing.setPosition(fieldOf(scene.placement), animated));
    this.root.dataset.placement = fieldOf(scene.placement);
    drawing.removeMarkers();
    drawing.removeArrows();
    for (const square of scene.last ?? []) drawing.addMarker({ class: "last", slice: "tint" }, square);
    if (scene.selected) drawing.addMarker({ class: "selected", slice: "tint" }, scene.selected);
    for (const square of new Set(scene.targets)) {
      const slice = scene.placement.has(square) ? "ring" : "dot";
      drawing.addMarker({ class: slice, slice }, square);
    }
    if (scene.arrow) drawing.addArrow({ class: scene.arrow.style }, scene.arrow.from, scene.arrow.to);
    for (const [square, cell] of this.cells) this.dressCell(square, cell);
    const hadFocus = this.cover.contains(document.activeElement);
    fill(this.cover, scene.dialog);
    if (scene.dialog) scene.dialog.querySelector("button")?.focus();
    else if (hadFocus) this.grid.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  }

  private dressCell(square: string, cell: HTMLElement): void {
    const { placement, heat, targets, movable, selected } = this.scene;
    const letter = placement.get(square);
    const warmth = heat?.get(square);
    const facts = [square, letter && fullNameOf(letter), targets?.includes(square) && "can move here"];
    cell.setAttribute("aria-label", [...facts, warmth && heatInWords(warmth)].filter(Boolean).join(", "));
    cell.setAttribute("aria-pressed", String(square === selected));
    cell.classList.toggle("taken", letter !== undefined);
    cell.classList.toggle("movable", movable?.includes(square) ?? false);
    fill(cell, warmth && heatTile(warmth));
  }

  private makeCell(square: string): HTMLElement {
    const cell = html("button", { type: "button", "data-cell": square, tabindex: square === "e4" ? 0 : -1 });
    cell.addEventListener("focus", () => this.cells.forEach((each) => (each.tabIndex = each === cell ? 0 : -1)));
    cell.addEventListener("pointerdown", (event) => this.startDrag(event, square));
    // A click leaves the focus off the board, so that the arrow keys go on stepping through the moves.
    cell.addEventListener("mousedown", (event) => {
      event.preventDefault();
      (document.activeElement as HTMLElement | null)?.blur();
    });
    cell.addEventListener("click", (event) => {
      const endOfDrag = this.dragged && event.detail > 0;
      if (!endOfDrag) whenReady(() => this.input?.press(square));
    });
    return cell;
  }

  private startDrag(start: PointerEvent, square: string): void {
    this.dragged = false;
    const letter = this.scene.placement.get(square);
    // While a reply is awaited, nobody knows which men will be free to move.
    if (!letter || !(isHeld() || this.scene.movable?.includes(square))) return;
    watchForDrag(start, {
      letter,
      lift: () => {
        whenReady(() => this.input?.lift?.(square));
        this.root.querySelector(`.pieces [data-square="${square}"]`)?.classList.add("lifted");
      },
      end: () => {
        this.root.querySelector(".lifted")?.classList.remove("lifted");
        this.dragged = true;
        setTimeout(() => (this.dragged = false), 150); // until then the piece is where it was dropped, with no glide
      },
      drop: (to) => whenReady(() => this.input?.drop(square, to)),
    });
  }

  private onKey(event: KeyboardEvent): void {
    const step = keySteps[event.key];
    const index = this.order.indexOf((event.target as HTMLElement).dataset.cell ?? "");
    if (!step || index < 0 || event.altKey) return;
    event.preventDefault();
    const within = (line: number): number => Math.min(7, Math.max(0, line));
    const next = within((index % 8) + step[0]) + 8 * within(Math.floor(index / 8) + step[1]);
    this.cells.get(this.order[next] ?? "")?.focus();
  }
}
