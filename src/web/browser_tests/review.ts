import assert from "node:assert/strict";
import { test } from "node:test";
import { site } from "./visitor";

const tags = `[White "<b>Ann</b>"]\n[Black "Bo"]\n[Variant "Duck"]\n[FEN "8/8/8/4k3/R7/2*5/8/4K3 w - - 0 1"]\n\n`;

void test("a pasted game is drawn as a chart, and each mistake can be jumped to", () =>
  site.visit("#/review", async (visitor) => {
    const { page } = visitor;
    await page.fill("#games", `${tags}1. Ra1,h8 {slow} Kd5,h7 2. Rd1,h8 Ke5,h7 3. Rd5,h8 Kxd5,h7 1/2-1/2`);
    await visitor.click("#review");
    assert.equal(await visitor.text("#game"), "<b>Ann</b> – Bo, 1/2-1/2");
    assert.equal(await page.locator("#chart .white").count(), 5);
    assert.equal(await page.locator("#chart .drawn").count(), 2);
    await visitor.click("#next-mistake");
    assert.match(await visitor.text("#feedback"), /^1\. Ra1,h8: Slower by \d+ plies.* Better was /);
    await visitor.click("#mistakes .bad a");
    assert.match(await visitor.text("#feedback"), /^3\. Rd5,h8: Throws away the win/);
    await visitor.sees("wr", "d5");
    await visitor.click("#to-pieces");
    await visitor.click("#to-review");
    await visitor.click("#analyse-this");
    assert.equal(await visitor.fen(), "8/7*/8/4k3/8/8/8/3RK3 w - - 4 3");
  }));

void test("a file's games are offered, past one with an illegal move, with the tables that would reach further", () =>
  site.visit("#/review", async (visitor) => {
    const { page } = visitor;
    await visitor.click("#review");
    assert.match(await visitor.text("#review-problem"), /no game/);
    const large = `[Variant "Duck"]\n[FEN "1n2k2r/8/8/8/8/8/8/R3K3 w - - 0 1"]\n\n1. Ra2,d4 *`;
    const buffer = Buffer.from(`\ufeff${tags}1. Ra1,h8 Ka1,h7 *\n\n${large}`.replaceAll("\n", "\r\n"), "utf16le");
    await page.setInputFiles("#file", { name: "games.pgn", mimeType: "text/plain", buffer });
    await visitor.settle();
    assert.match(await visitor.text("#panel .alert"), /1\.\.\..*Ka1/);
    await page.selectOption("#game", { index: 1 });
    await visitor.settle();
    assert.equal(await visitor.text("#wanted"), "KRNvKR, from the start");
  }));
