// Nothing that a visitor has set up, typed or played is lost.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rookEnding, site } from "./visitor";

void test("the editor's position outlasts other views and rules, and edits can be undone", () =>
  site.visit("#/edit", async (visitor) => {
    const { page } = visitor;
    const start = await visitor.fen();
    for (const [man, square] of Object.entries({ R: "a1", "*": "d5" })) {
      const box = await page.locator(`[id="tool-${man}"]`).boundingBox();
      assert(box);
      await visitor.drag([box.x + 9, box.y + 9], square);
    }
    const edited = "4k3/8/8/3*4/8/8/8/R3K3 w - - 0 1";
    assert.equal(await visitor.fen(), edited);
    for (const id of ["to-pieces", "rules-orthodox", "to-tables", "to-edit"]) await visitor.click(`#${id}`);
    assert.equal(await visitor.fen(), "4k3/8/8/8/8/8/8/R3K3 w - - 0 1");
    await visitor.drag("a1", "a2");
    await visitor.click("#rules-duck");
    assert.equal(await visitor.fen(), "4k3/8/8/3*4/8/8/R7/4K3 w - - 0 1");

    await visitor.click("#clear");
    await visitor.click("#undo");
    await visitor.sees("wr", "a2");
    for (let edit = 0; edit < 5; ++edit) await page.keyboard.press("Control+z");
    assert.equal(await visitor.fen(), start);
    await visitor.click("#redo");
    await visitor.sees("wr", "a1");
  }));

void test("an illegal FEN can be loaded and mended", () =>
  site.visit(`#/analyse?fen=${rookEnding}`, async (visitor) => {
    await visitor.page.fill("#fen", "P3k3/8/8/8/8/8/8/4K3 b - - 7 9");
    await visitor.click("#load-fen");
    await visitor.click("#mend");
    assert.match(await visitor.text("#legality"), /pawn on a8/);
    await visitor.loadFen("4k3/8/8/2**4/8/8/8/R3K3 b - - 7 9");
    assert.match(await visitor.text("#legality"), /two Ducks/);
    await visitor.drag("c5", [5, 400]);
    assert.equal(await visitor.fen(), "4k3/8/8/3*4/8/8/8/R3K3 b - - 7 9");
    assert.match(await visitor.text("#legality"), /White mates in/);
  }));

void test("the Duck and the moves come back with their rules, and a typed ending outlasts a change of sides", () =>
  site.visit(`#/play?fen=${rookEnding}`, async (visitor) => {
    await visitor.turn("a1", "a2", "d4");
    const [fen, moves] = [await visitor.fen(), visitor.moves()];
    await visitor.click("#rules-orthodox");
    assert.doesNotMatch(await visitor.fen(), /\*/);
    await visitor.click("#rules-duck");
    assert.deepEqual([await visitor.fen(), visitor.moves()], [fen, moves]);

    await visitor.page.fill("#ending", "KQvK");
    await visitor.click("#side-b");
    await visitor.click("#random");
    assert.match(await visitor.text(".verdict"), /KQvK · Black to move/);
  }));

void test("in Analyse, Back undoes a step and keeps the pasted position", () =>
  site.visit(`#/analyse?fen=${rookEnding}`, async (visitor) => {
    const pasted = "8/8/3k4/8/8/2*5/7R/4K3 w - - 0 1";
    await visitor.loadFen(pasted);
    await visitor.click("#step-ArrowRight");
    await visitor.page.keyboard.press("ArrowRight");
    await visitor.settle();
    await visitor.back();
    assert.equal(visitor.moves().length, 1);
    await visitor.back();
    assert.equal(await visitor.fen(), pasted);
  }));

void test("the arrow returns to the best move", () =>
  site.visit(`#/analyse?fen=${rookEnding}`, async ({ page }) => {
    const arrow = (): Promise<string | null> => page.getAttribute(".arrows [data-arrow]", "data-arrow");
    const best = await arrow();
    await page.hover("#moves li:last-child");
    assert.notEqual(await arrow(), best);
    await page.hover("#verdict");
    assert.equal(await arrow(), best);
  }));

void test("after a king's capture the Duck stays, and Play shows the finished game", () =>
  site.visit("#/analyse?fen=R3k3/8/8/8/3*4/8/8/4K3_w", async (visitor) => {
    await visitor.press("a8", "e8");
    assert.equal(await visitor.fen(), "4R3/8/8/8/3*4/8/8/4K3 b - - 0 1");
    assert.equal(await visitor.text("#turn-0"), "Rxe8");
    await visitor.click("#to-play");
    assert.equal(await visitor.text("#verdict"), "White took the king and wins");
    await visitor.sees("w*", "d4");
  }));
