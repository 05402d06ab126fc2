// The strip under the board: the FEN field, flip, link and PGN.
import { ask } from "./api";
import { announce, button, byId, fill, html, redraw, row } from "./dom";
import { go } from "./route";
import { alertBox, reasonOf, type Screen } from "./screen";

function fenForm(screen: Screen, fen: string): HTMLElement {
  const { route, signal } = screen;
  const field = html("input", {
    id: "fen",
    value: fen,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  const problem = html("div", { id: "fen-problem" });
  const load = async (): Promise<void> => {
    const game = await ask("game", { rules: route.rules, fen: field.value }, signal);
    go({ ...route, fen: game.plies[0].fen, moves: [], ply: null, side: null });
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    load().catch((error: unknown) => {
      field.setAttribute("aria-invalid", "true");
      fill(problem, alertBox(reasonOf(error)));
    });
  };
  const line = row(html("label", { for: "fen" }, "FEN"), field, html("button", { id: "load-fen" }, "Load"));
  return html("form", { onsubmit: submit }, line, problem);
}

function copyLink(): void {
  const show = (text: string): void => {
    byId("link").textContent = text;
    announce(text);
  };
  // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
  Promise.resolve()
    .then(() => navigator.clipboard.writeText(location.href))
    .then(
      () => show("Link copied"),
      () => show("Copy it from the address bar"),
    );
}

function download(pgn: string): void {
  const url = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  html("a", { href: url, download: "ducktb.pgn" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export function showToolbar(screen: Screen, fen: string, pgn?: string): void {
  const { route } = screen;
  byId("board").dataset.fen = fen;
  redraw(
    byId("toolbar"),
    fenForm(screen, fen),
    row(
      button("flip", "Flip board", () => go({ ...route, flip: !route.flip }, "replace")),
      button("link", "Copy link", copyLink),
      pgn !== undefined && button("pgn", "Export PGN", () => download(pgn)),
    ),
  );
}
