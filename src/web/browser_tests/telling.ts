// What the page says is true, complete, and of use to a visitor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rookEnding, site } from "./visitor";

void test("too many men cannot be played, and a large table comes with its cost", () =>
  site.visit("#/edit?fen=4k3/p7/8/8/8/8/PPPPP3/1N2K3_w", async (visitor) => {
    assert.match(await visitor.text("#legality"), /^Too many men: 9/);
    assert(await visitor.page.isDisabled("#play-this"));
    await visitor.loadFen("1n2k2r/1q6/8/8/8/8/8/RB2K3 w");
    assert.match(await visitor.text("#legality"), /KQRNvKRB, is not here.* [GT]B of disk/);
    await visitor.open("#/analyse?rules=orthodox&fen=4k3/7r/8/8/8/8/8/RB2K3_w");
    assert.match(await visitor.text("#missing pre"), / build KRBvKR --rules orthodox --dir /);
    assert.match(await visitor.text("#cost"), /smaller tables, takes about \d+ MB of disk, [\d.]+ \w+ of one core/);
  }));

void test("the 50-move rule is heeded, by a dtz table that is built when it is needed", () =>
  site.visit("#/analyse?rules=orthodox&fen=8/8/8/3k4/8/8/8/R3K3_w_-_-_90_100", async (visitor) => {
    assert.equal(await visitor.text("#verdict"), "Draw by the 50-move rule");
    assert.equal(await visitor.text("#fifty"), "Without that rule White would mate in 14.");
    await visitor.page.route("**/api/build?*", async (route) => {
      const build = (await (await route.fetch()).json()) as object;
      await route.fulfill({ json: { ...build, buildable: false } }); // as under --no-build
    });
    await site.run("build", "KQvK", "--rules", "orthodox");
    await visitor.loadFen("8/8/8/3k4/8/8/8/Q3K3 w - - 97 100");
    assert.equal(await visitor.text("#verdict"), "White may win: not certain");
    assert.match((await visitor.page.textContent("#doubt pre")) ?? "", /--metric dtz/);
  }));

void test("sampled shares are not shown as exact", () =>
  site.visit("#/tables?material=KNvK", async (visitor) => {
    const quiet = await visitor.text(".shares:has-text('Quiet positions, from a sample of')");
    assert.match(quiet, /over 99% win/);
    assert.match(await visitor.text("#basis"), /goes by a sample of the quiet positions/);
  }));

void test("a typing error can be mended where it was made, and no message names an option", () =>
  site.visit("#/tables?material=KJvK", async (visitor) => {
    const { page } = visitor;
    assert.equal(await visitor.text("#ending-problem"), "Unknown piece J; the Pieces tab lists the letters");
    assert.equal(await page.inputValue("#ending"), "KJvK");
    await page.fill("#ending", "KQvKK");
    await visitor.click("#open");
    assert.match(await visitor.text("#ending-problem"), /two kings.*choose Orthodox at the top of the page$/);
    await page.fill("#ending", "kkr");
    await visitor.click("#open");
    assert.match(await visitor.text("#verdict"), /^KRvK/);
    await visitor.open(`#/play?rules=orthodox&fen=${rookEnding}`);
    assert.match(await visitor.text("#panel .alert"), /choose Duck at the top of the page$/);
  }));

void test("a newcomer learns of the two halves, and in a draw the Duck may go anywhere", () =>
  site.visit("#/play?fen=8/8/5k2/8/8/2K5/8/7*_w", async (visitor) => {
    assert.match(await visitor.text("#how"), /two halves/);
    await visitor.click("#hint");
    assert.match(await visitor.text("#prompt"), /^Try K[a-h][1-8], Duck anywhere: draw\.$/);
    await visitor.turn("c3", "d3", "h8");
    assert.match(visitor.moves()[1] ?? "", /[c-e][2-4]$/, "the tables put the Duck in the king's way");
  }));

void test("a lame knight shows where it is blocked, and a piece that comes later is found", () =>
  site.visit("#/pieces", async (visitor) => {
    const blocks = (name: string): Promise<number> =>
      visitor.page.locator(`.card:has(h3:text("${name}")) .reach.block`).count();
    assert.equal(await blocks("Piece Z"), 4);
    assert.equal(await blocks("Knight"), 0);
    assert.doesNotMatch(await visitor.text("#panel"), /--piece|Piece U/);
    await site.run("build", "KUvK", "--piece", "U=nD", "--metric", "dtz");
    await visitor.click("#to-tables");
    await visitor.click("#to-pieces");
    assert.equal(await blocks("Piece U"), 4);
  }));
