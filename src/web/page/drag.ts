// Carries a man under the pointer, from the board or the palette to a square.
import { html } from "./dom";
import { picture } from "./pieces";

const threshold = 6;

interface Drag {
  letter: string;
  lift?(): void;
  /** `to` is undefined off the board. */
  drop(to: string | undefined): void;
  /** Comes first however the drag ends, even if the browser breaks it off. */
  end?(): void;
}

/** Listens on the window, since a redraw may take away the element on which the drag began. */
export function watchForDrag(start: PointerEvent, drag: Drag): void {
  if (start.button !== 0) return;
  const width = document.querySelector<HTMLElement>("[data-cell]")?.offsetWidth ?? 0;
  const ghost = html("div", { class: "ghost", style: `width:${String(width)}px` }, picture(drag.letter));
  const watch = new AbortController();
  const onMove = (event: PointerEvent): void => {
    if (event.pointerId !== start.pointerId) return;
    if (!ghost.isConnected) {
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < threshold) return;
      document.body.append(ghost);
      drag.lift?.();
    }
    ghost.style.translate = `calc(${String(event.clientX)}px - 50%) calc(${String(event.clientY)}px - 50%)`;
  };
  const onEnd = (event: PointerEvent): void => {
    if (event.pointerId !== start.pointerId) return;
    watch.abort();
    if (!ghost.isConnected) return;
    ghost.remove();
    drag.end?.();
    const under = document.elementFromPoint(event.clientX, event.clientY)?.closest<HTMLElement>("[data-cell]");
    if (event.type === "pointerup") drag.drop(under?.dataset.cell);
  };
  addEventListener("pointermove", onMove, { signal: watch.signal });
  addEventListener("pointerup", onEnd, { signal: watch.signal });
  addEventListener("pointercancel", onEnd, { signal: watch.signal });
}
