import assert from "node:assert/strict";
import { test } from "node:test";
import { sideways, site, upright } from "./visitor";

for (const [held, phone] of Object.entries({ upright, sideways }))
  void test(`on a phone held ${held}, a board opens whole, and the editor's message is beside it`, () =>
    site.visit(
      "#/tables?material=KRvK",
      async (visitor) => {
        const { page } = visitor;
        const fits = (): Promise<boolean> =>
          page.evaluate((width) => document.documentElement.scrollWidth <= width, phone.viewport.width);
        assert.match(await visitor.text("#verdict"), /^KRvK: won/);
        assert((await page.locator(".histogram rect").count()) > 40);
        assert(await fits());
        await page.tap("#longest-wins a");
        await page.waitForSelector("#moves");
        assert.equal(await visitor.text("#verdict"), "White mates in 23");
        assert(await visitor.isInView("#board"));
        await page.tap("[data-cell][aria-label$='white King']");
        await page.tap("[data-cell][aria-label$='can move here']");
        await visitor.awaits("duck");
        assert(await fits());
        await visitor.click("#to-edit");
        await visitor.loadFen("8/8/8/8/8/8/8/R3K3 w");
        for (const part of ["#board", "#legality", "#tool-k", "#to-pieces", "#rules"])
          assert(await visitor.isInView(part), part);
      },
      phone,
    ));
