// The strip under the board: the FEN field, flip, link and PGN.
import { ask } from "./api";
import { announce, button, byId, fill, html, redraw, row } from "./dom";
import { busyWith, forgetGestures } from "./gestures";
import { placementOf } from "./placement";
import { blankRoute, currentRoute, go, linkTo, type Route } from "./route";
import { alertBox, reasonOf } from "./screen";

/** On a phone the field is far below the board and its message. */
function show(route: Route): void {
  go(route);
  scrollTo(0, 0);
}

function refuse(text: string, error: unknown): void {
  const editor = { ...blankRoute("edit", currentRoute().rules), fen: text };
  const drawable = text.includes("/") && placementOf(text).size > 0;
  if (drawable && currentRoute().view === "edit") {
    show({ ...editor, flip: currentRoute().flip });
    return;
  }
  const field = byId("fen") as HTMLInputElement;
  field.value = text;
  field.setAttribute("aria-invalid", "true");
  fill(
    byId("fen-problem"),
    alertBox(reasonOf(error)),
    drawable && html("a", { id: "mend", href: linkTo(editor) }, "Mend it in the editor"),
  );
}

async function load(text: string): Promise<void> {
  forgetGestures();
  try {
    const { view, rules, flip } = currentRoute();
    const [{ fen }] = (await ask("game", { rules, fen: text })).plies;
    show({ ...blankRoute(view === "play" || view === "edit" ? view : "analyse", rules), fen, flip });
  } catch (error) {
    refuse(text, error);
  }
}

function fenForm(fen: string): HTMLElement {
  const field = html("input", {
    id: "fen",
    value: fen,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  const submit = (event: Event): void => {
    event.preventDefault();
    field.defaultValue = field.value; // no longer a draft that a redraw must keep
    void busyWith(() => load(field.value.trim()));
  };
  const line = row(html("label", { for: "fen" }, "FEN"), field, html("button", { id: "load-fen" }, "Load"));
  return html("form", { onsubmit: submit }, line, html("div", { id: "fen-problem", class: "stack" }));
}

function copyLink(): void {
  const say = (text: string): void => {
    byId("link").textContent = text;
    announce(text);
  };
  // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
  Promise.resolve()
    .then(() => navigator.clipboard.writeText(location.href))
    .then(
      () => say("Link copied"),
      () => say("Copy it from the address bar"),
    );
}

function download(pgn: string): void {
  const url = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  html("a", { href: url, download: "ducktb.pgn" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function flipBoard(): void {
  const route = currentRoute();
  go({ ...route, flip: !route.flip }, "replace");
}

export function showToolbar(fen: string, pgn?: string): void {
  byId("board").dataset.fen = fen;
  redraw(
    byId("toolbar"),
    fenForm(fen),
    row(
      button("flip", "Flip board", flipBoard),
      currentRoute().view !== "review" && button("link", "Copy link", copyLink),
      pgn !== undefined && button("pgn", "Export PGN", () => download(pgn)),
    ),
  );
}
