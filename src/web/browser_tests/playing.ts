import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import type { Analysis } from "../page/api";
import { rookEnding, site } from "./visitor";

void test("a visitor to an empty folder plays a whole KRvK game, as fast as promised", () =>
  site.visit("", async (visitor) => {
    const { page } = visitor;
    const promised = Number(/^White mates in (\d+)$/.exec(await visitor.text("#verdict"))?.[1]);
    assert(promised >= 11);
    for (let left = promised; left >= 0; --left) {
      const fen = await visitor.fen();
      const reply = await page.request.get(new URL(`api/position?fen=${fen}`, page.url()).href);
      const [best] = ((await reply.json()) as Analysis).moves;
      assert(best);
      assert.equal(best.takes_king, left === 0);
      if (left % 2 === 0) await visitor.press(best.from, best.to);
      else await visitor.drag(best.from, best.to);
      if (best.takes_king) break;
      assert(best.duck);
      await visitor.awaits("duck");
      const duck = await page.getAttribute("[data-cell][aria-label$=Duck]", "data-cell");
      if (left % 2 === 0) await visitor.drag(duck ?? "", best.duck);
      else await visitor.press(best.duck);
      assert.equal(await visitor.text("#feedback"), `${best.san} was a best move.`);
    }
    assert.equal(await visitor.text("#verdict"), "White took the king and wins");
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#pgn")]);
    assert.match(await readFile(await download.path(), "utf8"), /\[Result "1-0"\][^]*x[a-h][1-8],[a-h][1-8]\s1-0/);
  }));

void test("take back, mistakes, undo, the back button and a hint", () =>
  site.visit(
    `#/play?fen=${rookEnding}`,
    async (visitor) => {
      const start = await visitor.fen();
      await visitor.press("a1", "a4");
      await visitor.awaits("duck");
      await visitor.press("c3"); // the Duck may not stay
      await visitor.sees("wr", "a4");
      await visitor.click("#undo");
      await visitor.sees("wr", "a1");

      await visitor.turn("a1", "a5", "h8");
      assert.match(await visitor.text("#feedback"), /^Ra5,h8 cost \d+ moves?\.$/);
      await visitor.back();
      assert.equal(await visitor.fen(), start);

      await visitor.turn("e1", "d1", "h8");
      await visitor.click("#undo");
      assert.equal(await visitor.fen(), start);
      await visitor.click("#hint");
      assert.match(await visitor.text("#prompt"), /^Try [KR][a-h][1-8],[a-h][1-8]: mate in \d+\.$/);
    },
    { reducedMotion: "no-preference" },
  ));

void test("a move that hangs the rook throws the win away", () =>
  site.visit("#/play?fen=8/8/8/4k3/R7/2*5/8/4K3_w", async (visitor) => {
    await visitor.turn("a4", "e4", "h8");
    assert.equal(await visitor.text("#feedback"), "Re4,h8 threw the win away.");
    assert.equal(await visitor.text("#verdict"), "Draw with best play");
  }));

void test("the defender's board is turned, and the tables move first", () =>
  site.visit("#/play?material=KRvK&longest=1&side=b", async (visitor) => {
    assert.equal(await visitor.text("#verdict"), "White mates in 22");
    assert.match(await visitor.fen(), / b /);
    assert((await visitor.centre("a1"))[1] < (await visitor.centre("a8"))[1]);
  }));

void test("a link holds the game, and analysis steps through it and the best line", () =>
  site.visit(`#/analyse?rules=duck&fen=${rookEnding}&moves=a1a4,a4d4_e5f5,f5b4&ply=1&flip=1`, async (visitor) => {
    const { page } = visitor;
    assert.equal(await visitor.fen(), "8/8/8/4k3/R2*4/8/8/4K3 b - - 1 1");
    await visitor.sees("w*", "d4");
    assert.equal(await page.locator("#moves li").count(), 7);
    assert.equal(await page.locator("#heat .heat").count(), 60);
    assert.match(await visitor.text("#heat .legend"), /Best .*: mated in \d+\s+Second /);
    await page.keyboard.press("ArrowRight");
    await visitor.settle();
    await page.reload();
    await visitor.settle();
    assert.equal(await visitor.fen(), "8/8/8/5k2/R*6/8/8/4K3 w - - 2 2");
    await visitor.click("#best-line");
    await visitor.click("#step-End");
    assert.equal(await visitor.text("#verdict"), "White took the king and wins");
  }));

void test("a pawn under-promotes, and then the Duck moves", () =>
  site.visit("#/analyse?fen=8/1P6/8/8/8/8/*5k1/K7_w", async (visitor) => {
    await visitor.press("b7", "b8");
    await visitor.awaits("promotion");
    await visitor.click("#promote-N");
    await visitor.awaits("duck");
    await visitor.page.waitForSelector("#board .heat");
    assert.equal(await visitor.page.locator("#board .heat").count(), 60);
    await visitor.press("b7");
    assert.equal(await visitor.fen(), "1N6/1*6/8/8/8/8/6k1/K7 b - - 0 1");
    await visitor.sees("wn", "b8");
  }));

void test("the editor sets up a fairy position, and says what is wrong with one", () =>
  site.visit("#/edit", async (visitor) => {
    await visitor.drag("e8", [5, 400]);
    assert.match(await visitor.text("#legality"), /king/);
    assert(await visitor.page.isDisabled("#play-this"));
    for (const [tool, square] of Object.entries({ k: "h8", X: "c1", "*": "d5", r: "a2", erase: "a2" })) {
      await visitor.click(`[id="tool-${tool}"]`);
      await visitor.press(square);
    }
    await visitor.drag("e1", "f6");
    await visitor.click("#mover-b");
    await visitor.click("#analyse-this");
    assert.equal(await visitor.fen(), "7k/8/5K2/3*4/8/8/8/2X5 b - - 0 1");
    assert.match(await visitor.text("#panel"), /Every move[^]*Piece X FAmW/);
  }));

void test("a bad FEN gets its reason as plain text, and the position stays", () =>
  site.visit(`#/analyse?fen=${rookEnding}`, async (visitor) => {
    const { page } = visitor;
    await page.fill("#fen", "k7/8/8/8/8/8/8/7K <i>w</i>");
    await page.keyboard.press("Enter");
    assert.match(await visitor.text("#fen-problem .alert"), /<i>w<\/i>/);
    await visitor.sees("wr", "a1");
    await page.goto(page.url().replace(/#.*/, "#/play?fen=k7/8/8/**6/8/8/8/7K_w"));
    assert.match(await visitor.text("#panel .alert"), /Duck/);
  }));

void test("the keyboard alone plays an orthodox move", () =>
  site.visit("#/play?rules=orthodox&fen=4k3/8/4K3/8/3R4/8/8/8_w", async (visitor) => {
    const { keyboard } = visitor.page;
    await visitor.page.focus("#rules-orthodox");
    const keys = "Tab ArrowLeft Enter ArrowUp ArrowUp ArrowUp Enter";
    for (const key of keys.split(" ")) await keyboard.press(key);
    await visitor.settle();
    assert.equal(await visitor.fen(), "5k2/3R4/4K3/8/8/8/8/8 w - - 2 2");
    assert.match(await visitor.text("#announcer"), /The reply is Kf8/);
  }));
