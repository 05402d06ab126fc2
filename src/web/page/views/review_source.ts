// Takes a game as a paste or a file, and keeps the server's review of it. A game is too long for a URL.
import { ask, type Review, type Rules } from "../api";
import { byId, fill, html, row } from "../dom";
import { busyWith } from "../gestures";
import { blankRoute, currentRoute, go } from "../route";
import { alertBox, reasonOf } from "../screen";

const mostBytes = 1 << 20;

let draft = "";
let kept: { source: Blob; rules: Rules; review: Review } | undefined;

async function send(source: Blob, rules: Rules): Promise<Review> {
  if (source.size > mostBytes) throw new Error("the page takes up to 1 MiB of games; `ducktb review` takes any number");
  kept = { source, rules, review: await ask("review", { rules }, undefined, source) };
  return kept.review;
}

/** Undefined if no game has been given. */
export async function lastReview(rules: Rules, afresh = false): Promise<Review | undefined> {
  return kept && (afresh || kept.rules !== rules) ? send(kept.source, rules) : kept?.review;
}

function open(source: File | string): void {
  const { rules } = currentRoute();
  void busyWith(async () => {
    try {
      await send(new Blob([typeof source === "string" ? source : await source.arrayBuffer()]), rules);
      go(blankRoute("review", rules));
      scrollTo(0, 0);
    } catch (error) {
      fill(byId("review-problem"), alertBox(reasonOf(error)));
    }
  });
}

export function sourceForm(): HTMLElement {
  const onDrop = (event: Event): void => {
    const dropped = (event as DragEvent).dataTransfer?.files[0];
    if (!dropped) return;
    event.preventDefault();
    open(dropped);
  };
  const text = html(
    "textarea",
    {
      id: "games",
      rows: 6,
      spellcheck: "false",
      "aria-label": "The game's text",
      placeholder: "Paste PGN from pychess or elsewhere, or PGN4 from chess.com",
      oninput: () => (draft = text.value),
      ondrop: onDrop,
    },
    draft,
  );
  const onFile = (): void => {
    if (file.files?.[0]) open(file.files[0]);
    file.value = ""; // so that the same file can be chosen again
  };
  const file = html("input", { id: "file", type: "file", class: "unseen", onchange: onFile });
  const submit = (event: Event): void => {
    event.preventDefault();
    open(text.value);
  };
  return html(
    "form",
    { onsubmit: submit },
    text,
    row(
      html("button", { id: "review", class: "primary" }, "Review"),
      html("label", { class: "button" }, "Open a file", file),
    ),
    html("div", { id: "review-problem", class: "stack" }),
  );
}
