// Turns presses and drags into a turn: a piece, its square, perhaps a promotion, then the Duck.
import { ask, type DuckMap, type Move, type Ply } from "./api";
import type { BoardInput, Scene } from "./board";
import { announce, button, byId, html } from "./dom";
import { heatOf } from "./heat";
import { byFamiliarity, nameOf, picture } from "./pieces";
import { placeDuck, placementOf, squareOfDuck } from "./placement";
import { attempt, type Screen } from "./screen";

interface Listener {
  changed(): void;
  played(uci: string): void;
}

export class TurnInput implements BoardInput {
  /** The piece has moved, and the Duck has not. */
  half: { move: Move; map?: DuckMap } | null = null;
  hint: Move | undefined;
  private showsHeat = false;
  private selected: string | undefined;
  private promotions: Move[] = [];
  private finished = false;

  constructor(
    private readonly screen: Screen,
    private readonly ply: Ply,
    private readonly moves: Move[],
    private readonly listener: Listener,
  ) {}

  press(square: string): void {
    if (this.half) {
      if (square === this.half.move.to) this.cancel();
      else this.placeDuck(square);
    } else if (!this.selected || !this.movePiece(this.selected, square)) {
      this.selected = square !== this.selected && this.moves.some(({ from }) => from === square) ? square : undefined;
      this.refresh();
    }
  }

  lift(square: string): void {
    if (this.half) return;
    this.selected = this.moves.some(({ from }) => from === square) ? square : undefined;
    this.refresh();
  }

  drop(from: string, to: string | undefined): void {
    if (!this.half) {
      if (from !== to && !this.movePiece(from, to)) this.cancel();
    } else if (from === squareOfDuck(placementOf(this.half.move.halfway))) {
      this.placeDuck(to);
    } else if (from === this.half.move.to && to === this.half.move.from) {
      this.cancel();
    }
  }

  cancel(): void {
    this.half = null;
    this.selected = undefined;
    this.promotions = [];
    this.refresh();
  }

  refresh(): void {
    if (this.finished || this.screen.signal.aborted) return;
    this.screen.board.show(this.scene());
    byId("board").dataset.awaits = this.half ? "duck" : this.promotions.length > 0 ? "promotion" : "piece";
    this.listener.changed();
  }

  /** From now on, each square shows its value while the Duck is to be placed. */
  showHeat(): void {
    const { half, screen } = this;
    this.showsHeat = true;
    if (!half || half.map) return;
    attempt(screen, async () => {
      const move = { rules: screen.route.rules, fen: this.ply.fen, move: half.move.piece_uci };
      half.map = await ask("duck-map", move, screen.signal);
      this.refresh();
    });
  }

  /** Plays the piece's half. It asks the server nothing, so the next click is always the Duck's. */
  private choose(move: Move): void {
    if (this.screen.route.rules === "orthodox" || move.takes_king) {
      this.finish(move);
      return;
    }
    this.half = { move };
    this.selected = undefined;
    this.promotions = [];
    announce(`${move.piece_san}. Now place the Duck.`);
    if (this.showsHeat) this.showHeat();
    this.refresh();
  }

  private movePiece(from: string, to: string | undefined): boolean {
    const matches = this.moves.filter((move) => move.from === from && move.to === to);
    if (matches.length > 1) {
      this.promotions = matches.sort((a, b) => byFamiliarity(a.promotion ?? "", b.promotion ?? ""));
      this.refresh();
    } else if (matches[0]) {
      this.choose(matches[0]);
    }
    return matches.length > 0;
  }

  private placeDuck(square: string | undefined): void {
    if (this.half && square && !placementOf(this.half.move.halfway).has(square)) this.finish(this.half.move, square);
  }

  private finish(move: Move, duck?: string): void {
    if (this.finished) return;
    this.finished = true;
    const halfway = placementOf(move.halfway);
    this.screen.board.show({ placement: duck ? placeDuck(halfway, duck) : halfway, last: [move.from, move.to] });
    this.listener.played(duck ? `${move.piece_uci},${move.to}${duck}` : move.piece_uci);
  }

  private scene(): Scene {
    if (this.half) {
      const { move, map } = this.half;
      const placement = placementOf(move.halfway);
      const duck = squareOfDuck(placement);
      const heat = map && heatOf(map);
      return { placement, last: [move.from, move.to], selected: duck, movable: [move.to, duck ?? ""], heat };
    }
    const { hint } = this;
    return {
      ...sceneOf(this.ply),
      selected: this.selected,
      targets: this.moves.filter(({ from }) => from === this.selected).map(({ to }) => to),
      movable: this.moves.map(({ from }) => from),
      arrow: hint && { from: hint.from, to: hint.to, style: hint === this.moves[0] ? "hint" : "trial" },
      dialog: this.promotions.length > 0 ? this.promotionDialog() : undefined,
    };
  }

  private promotionDialog(): HTMLElement {
    const options = this.promotions.map((move) => {
      const kind = move.promotion ?? "";
      const letter = this.ply.side === "w" ? kind : kind.toLowerCase();
      return button(`promote-${kind}`, picture(letter), () => this.choose(move), {
        "aria-label": nameOf(kind),
        title: nameOf(kind),
      });
    });
    return html(
      "div",
      { class: "promotion", role: "dialog", "aria-label": "Promote to" },
      html("h2", {}, "Promote to"),
      html("div", {}, ...options),
      button("promote-cancel", "Cancel", () => this.cancel()),
    );
  }
}

export function sceneOf({ fen, turn }: Ply): Scene {
  return { placement: placementOf(fen), last: turn ? [turn.from, turn.to] : [] };
}
