import { fileURLToPath } from "node:url";
import { runProgram, samplePath, useScratch } from "@duckomics/testing";
import { expect, test } from "vitest";

const scratch = useScratch();
/** Of fifteen jobs each, and most jobs are several queries. */
const ROUNDS = 140;

test("thousands of queries, failed and cancelled ones too, leave the process holding no more", async () => {
  const program = fileURLToPath(new URL("rounds.js", import.meta.url));
  const args = [samplePath(), scratch(), String(ROUNDS)];
  const { warm, end } = JSON.parse(await runProgram(process.execPath, ["--expose-gc", program, ...args]));

  expect(end.counts).toEqual(warm.counts);
  expect(end.counts).toMatchObject({ tables: 0, connections: 1 });
  expect(end.megabytes.heap - warm.megabytes.heap).toBeLessThan(4);
  expect(end.megabytes.external - warm.megabytes.external).toBeLessThan(4);
  // Allocators keep some of what is freed. Each round loads more than a megabyte, so a leak of that would show.
  expect(end.megabytes.rss - warm.megabytes.rss).toBeLessThan(120);
});
