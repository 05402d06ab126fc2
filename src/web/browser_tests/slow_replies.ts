// Gestures that are made while the server has yet to answer all count, and in their order.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rookEnding, site } from "./visitor";

void test("clicks for several turns, and then keys", () =>
  site.visit("#/analyse?fen=7k/3R4/8/8/8/*7/8/K7_w", async (visitor) => {
    const { keyboard } = visitor.page;
    await visitor.beforeAnyReply(() => visitor.hurry("d7", "d4", "d5", "h8", "g8", "c1", "d4", "h4", "g7"));
    assert.deepEqual(visitor.moves(), ["d7d4,d4d5", "h8g8,g8c1", "d4h4,h4g7"]);
    await visitor.beforeAnyReply(async () => {
      for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight"]) await keyboard.press(key);
      await visitor.page.click("#step-ArrowLeft");
    });
    assert.equal(await visitor.fen(), "6k1/8/8/8/3R4/8/8/K1*5 w - - 2 2");
  }));

void test("a move made before the tables' reply, and a FEN that is being typed", () =>
  site.visit(`#/play?fen=${rookEnding}`, async (visitor) => {
    await visitor.beforeAnyReply(async () => {
      await visitor.hurry("a1", "a4", "d4");
      await visitor.page.click("#undo");
      await visitor.hurry("e1", "f2", "h8");
      await visitor.page.fill("#fen", "8/8/");
    });
    assert.equal(visitor.moves()[0], "e1f2,f2h8");
    assert.equal(visitor.moves().length, 2);
    assert.equal(await visitor.fen(), "8/8/");
  }));

void test("the last edit", () =>
  site.visit(`#/edit?fen=${rookEnding}`, async (visitor) => {
    await visitor.beforeAnyReply(async () => {
      await visitor.hurry("a1", "a2", "e1", "h1");
      await visitor.page.click("#mover-b");
      await visitor.page.click("#analyse-this");
    });
    assert.equal(await visitor.fen(), "8/8/8/4k3/8/2*5/R7/7K b - - 0 1");
    assert.match(visitor.page.url(), /analyse/);
  }));
