// The report in a real browser.
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { useScratch } from "@duckomics/testing";
import { analyze } from "duckomics";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { experimentOf, simulatedCounts } from "../analyze/support.js";

const scratch = useScratch();
let browser: Browser;

beforeAll(async () => {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error("chromium is not on PATH. Run npm run setup:peers.");
  browser = await chromium.launch({
    executablePath,
    // Chromium does not start as root with its sandbox.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
});
afterAll(() => browser?.close());

async function open(report: string) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 900 } });
  const events = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  await page.goto(pathToFileURL(report).href);
  expect(events).toEqual([pathToFileURL(report).href]);
  return page;
}

test("draws every figure offline, and shows names as the text they are", async () => {
  const counts = simulatedCounts();
  const odd = `</title></svg><u id="x">&amp; 'é'`;
  const symbol = counts.map((_, gene) => (gene === 59 ? "MT-CO1" : `<u>${gene}${odd}`));
  const colNames = counts[0].map((_, cell) => `${odd}${cell}`);
  const { report, markers } = await analyze(
    experimentOf(counts, { rowData: { symbol }, colNames }),
    scratch(),
    { title: odd },
  );
  const page = await open(report);

  expect(await page.locator("u, script").count()).toBe(0);
  expect([await page.title(), await page.locator("h1").textContent()]).toEqual([odd, odd]);
  expect(await page.locator("td").first().textContent()).toBe((await markers.pull("symbol"))[0]);
  const tips = await page.locator("circle > title").allTextContents();
  expect(tips).toContain(symbol[3]);
  expect(tips.filter((tip) => tip.startsWith(`${colNames[7]}, cluster`))).toHaveLength(2);

  const figures = await page.locator("figure").all();
  expect(figures).toHaveLength(8);
  for (const figure of figures) {
    expect((await figure.locator("svg").first().boundingBox()).height).toBeGreaterThan(150);
    expect(await figure.locator("circle, rect").count()).toBeGreaterThan(10);
  }
  await page.setViewportSize({ width: 400, height: 800 });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(400);
});

test("draws a sample of many cells, and says so", async () => {
  const { report } = await analyze(experimentOf(simulatedCounts({ cells: 12_000 })), scratch(), {
    components: 5,
  });
  const figure = (await open(report)).locator("figure", { hasText: "Components 1 and 2" });
  const drawn = await figure.locator("circle").count();
  expect(Math.abs(drawn - 4000)).toBeLessThan(100);
  expect(await figure.locator("figcaption").textContent()).toContain(
    `sample is drawn: ${drawn.toLocaleString("en")} of 11,`,
  );
  expect(statSync(report).size).toBeLessThan(2e6);
});
