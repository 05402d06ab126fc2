// A server on an empty folder, a headless Chromium, and the gestures of a visitor.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";

function setting(name: string): string {
  const value = process.env[name];
  assert(value, `set ${name} to the program's path`);
  return value;
}

export interface Site {
  /** Fails if the page throws, or asks another server for anything. */
  visit(link: string, act: (visitor: Visitor) => Promise<void>, options?: BrowserContextOptions): Promise<void>;
  close(): Promise<void>;
}

export async function openSite(): Promise<Site> {
  const dir = await mkdtemp(join(tmpdir(), "ducktb-page-"));
  const browser = await chromium.launch({ executablePath: setting("CHROMIUM"), args: ["--disable-gpu"] });
  const server = spawn(setting("DUCKTB"), ["serve", "--port", "0", "--dir", dir, "--piece", "X=FAmW"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.once("exit", () => server.kill());
  const [url] = (await once(createInterface(server.stdout), "line")) as [string];
  return {
    async visit(link, act, options = {}) {
      const page = await browser.newPage({
        reducedMotion: "reduce",
        viewport: { width: 1280, height: 800 },
        ...options,
      });
      const faults: string[] = [];
      page.setDefaultTimeout(120_000);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
      try {
        await page.goto(url + link);
        const visitor = new Visitor(page);
        await visitor.settle();
        await act(visitor);
        assert.deepEqual(faults, []);
      } finally {
        await page.close();
      }
    },
    async close() {
      await browser.close();
      server.kill();
      await once(server, "exit");
      await rm(dir, { recursive: true });
    },
  };
}

export class Visitor {
  constructor(readonly page: Page) {}

  /** Waits until the page has drawn its URL and, in a game, the tables have replied. */
  async settle(): Promise<void> {
    await this.page.waitForSelector("main[aria-busy=false]");
  }

  async click(selector: string): Promise<void> {
    await this.page.click(selector);
    await this.settle();
  }

  async awaits(what: "piece" | "duck" | "promotion"): Promise<void> {
    await this.page.waitForSelector(`#board[data-awaits=${what}]`);
  }

  async centre(square: string): Promise<[number, number]> {
    const box = await this.page.evaluate(
      (name) => document.querySelector(`[data-cell=${name}]`)?.getBoundingClientRect(),
      square,
    );
    assert(box, `no square ${square}`);
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  async press(...squares: string[]): Promise<void> {
    for (const square of squares) await this.page.mouse.click(...(await this.centre(square)));
    await this.settle();
  }

  async drag(from: string, to: string | [number, number]): Promise<void> {
    const { mouse } = this.page;
    await mouse.move(...(await this.centre(from)));
    await mouse.down();
    await mouse.move(...(typeof to === "string" ? await this.centre(to) : to), { steps: 2 });
    await mouse.up();
    await this.settle();
  }

  async turn(from: string, to: string, duck: string): Promise<void> {
    await this.press(from, to);
    await this.awaits("duck");
    await this.press(duck);
  }

  async back(): Promise<void> {
    await this.page.goBack();
    await this.settle();
  }

  async text(selector: string): Promise<string> {
    return this.page.innerText(selector);
  }

  async fen(): Promise<string> {
    return this.page.inputValue("#fen");
  }

  /** Waits until the board has drawn this man, such as "wq", on the square. */
  async sees(man: string, square: string): Promise<void> {
    await this.page.waitForSelector(`.pieces [data-piece="${man}"][data-square=${square}]`);
  }
}
