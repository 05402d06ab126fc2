// A server on an empty folder, a headless Chromium, and the gestures of a visitor.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { promisify } from "node:util";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";

export const upright = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
export const sideways = { ...upright, viewport: { width: 640, height: 320 } };

function setting(name: string): string {
  const value = process.env[name];
  assert(value, `set ${name} to the program's path`);
  return value;
}

export interface Site {
  /** Runs the program on the server's folder. */
  run(...words: string[]): Promise<void>;
  /** Fails if the page throws, or asks another server for anything. */
  visit(link: string, act: (visitor: Visitor) => Promise<void>, options?: BrowserContextOptions): Promise<void>;
  close(): Promise<void>;
}

async function openSite(): Promise<Site> {
  const dir = await mkdtemp(join(tmpdir(), "ducktb-page-"));
  const browser = await chromium.launch({ executablePath: setting("CHROMIUM"), args: ["--disable-gpu"] });
  const server = spawn(
    setting("DUCKTB"),
    ["serve", "--port", "0", "--dir", dir, "--piece", "X=FAmW", "--piece", "Z=nN"],
    {
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  process.once("exit", () => server.kill());
  const [url] = (await once(createInterface(server.stdout), "line")) as [string];
  return {
    async run(...words) {
      await promisify(execFile)(setting("DUCKTB"), [...words, "--dir", dir]);
    },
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

  /** The server's replies are kept back until all of `gestures` have been made. */
  async beforeAnyReply(gestures: () => Promise<void>): Promise<void> {
    let release = (): void => undefined;
    const released = new Promise<void>((resolve) => (release = resolve));
    await this.page.route("**/api/**", (route) => released.then(() => route.continue()));
    await gestures();
    release();
    await this.settle();
  }

  async open(link: string): Promise<void> {
    await this.page.goto(this.page.url().replace(/#.*|$/, link));
    await this.settle();
  }

  async loadFen(fen: string): Promise<void> {
    await this.page.fill("#fen", fen);
    await Promise.all([this.page.waitForEvent("framenavigated"), this.page.keyboard.press("Enter")]);
    await this.settle();
  }

  async isInView(selector: string): Promise<boolean> {
    return this.page.$eval(selector, (element) => {
      const { top, bottom, left, right } = element.getBoundingClientRect();
      return top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth && bottom > top;
    });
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

  /** Waits for nothing. */
  async hurry(...squares: string[]): Promise<void> {
    for (const square of squares) await this.page.mouse.click(...(await this.centre(square)));
  }

  async press(...squares: string[]): Promise<void> {
    await this.hurry(...squares);
    await this.settle();
  }

  async drag(from: string | [number, number], to: string | [number, number]): Promise<void> {
    const { mouse } = this.page;
    await mouse.move(...(typeof from === "string" ? await this.centre(from) : from));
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

  /** The link's moves. */
  moves(): string[] {
    return new URLSearchParams(this.page.url().split("?")[1]).get("moves")?.split("_") ?? [];
  }

  /** Waits until the board has drawn this man, such as "wq", on the square. */
  async sees(man: string, square: string): Promise<void> {
    await this.page.waitForSelector(`.pieces [data-piece="${man}"][data-square=${square}]`);
  }
}

/** One server and one browser for all the tests. */
export const site = await openSite();
after(() => site.close());

export const rookEnding = "8/8/8/4k3/8/2*5/8/R3K3_w";
