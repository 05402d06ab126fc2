import assert from "node:assert/strict";
import { test } from "node:test";
import type { Analysis, DuckMap } from "../page/api";
import { site, type Visitor } from "./visitor";

async function askAbout<T>(visitor: Visitor, name: string, more = ""): Promise<T> {
  const url = new URL(`api/${name}?fen=${await visitor.fen()}${more}`, visitor.page.url());
  return (await (await visitor.page.request.get(url.href)).json()) as T;
}

/** The same puzzle in every run. */
async function openSeeded(visitor: Visitor, link: string): Promise<void> {
  await visitor.page.route("**/api/puzzle?*", (route) => route.continue({ url: `${route.request().url()}&seed=1` }));
  await visitor.open(link);
}

void test("a puzzle has a link and one right move; a wrong try is refuted, and any equal Duck square will do", () =>
  site.visit("#/review", async (visitor) => {
    await openSeeded(visitor, "#/puzzles");
    const fen = await visitor.fen();
    await visitor.page.reload();
    await visitor.settle();
    assert.equal(await visitor.fen(), fen);
    assert.match(await visitor.text("#task"), /to move and (win|hold)$/);
    const [best, wrong] = (await askAbout<Analysis>(visitor, "position")).moves;
    assert(best && wrong?.duck);
    assert.notEqual(best.value?.result, wrong.value?.result);
    const { squares } = await askAbout<DuckMap>(visitor, "duck-map", `&move=${best.piece_uci}`);

    await visitor.open(`#/puzzles?fen=${fen}&moves=${wrong.uci}`);
    assert.match(await visitor.text("#feedback"), /^Not .* The answer is /);
    assert.equal(visitor.moves().length, 2);
    await visitor.click("#again");
    assert.equal(await visitor.fen(), fen);
    const last = squares.filter(({ value }) => value.result === best.value?.result).at(-1);
    await visitor.turn(best.from, best.to, last?.square ?? "");
    assert.match(await visitor.text("#feedback"), /^Solved/);
  }));

void test("in a Duck puzzle the right move with another square fails", () =>
  site.visit("#/review", async (visitor) => {
    await openSeeded(visitor, "#/puzzles?material=KPvK&kind=duck");
    const [best] = (await askAbout<Analysis>(visitor, "position")).moves;
    assert(best);
    const { squares } = await askAbout<DuckMap>(visitor, "duck-map", `&move=${best.piece_uci}`);
    const wrong = squares.filter(({ value }) => value.result !== best.value?.result);
    assert.equal(wrong.length, squares.length - 1);
    await visitor.turn(best.from, best.to, wrong[0]?.square ?? "");
    assert.match(await visitor.text("#feedback"), /wrong square for the Duck\. The answer is /);
    await visitor.click("#again");
    await visitor.click("#solution");
    assert.equal(await visitor.text("#prompt"), `The solution is ${best.san}.`);
  }));
