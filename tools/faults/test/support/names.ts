import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import { isOurError } from "./contents.js";

export const NUL = "nul\0byte";
export const LONG = "long".repeat(75);

// biome-ignore format: a kind of name on each line.
export const NAMES = [
  "it's", 'say "x"', "back\\slash\\", "`$(x)`",
  "'); DROP TABLE t; --", "</script><img src=x onerror=1>&amp;",
  "two\nlines", "tab\tstop", NUL, " padded ", "a,b;c",
  "a/b", "..", "../up", "*?[a]{b,c}", "100%", "%41", "k=v",
  "_under", ".dot", "-dash", "", LONG,
  "caf\u00e9", "cafe\u0301", "\u{1F9EC}", "twin", "TWIN", "twin_1",
  "__proto__", "constructor", "NULL", "007",
  "__name__", "__sample__", "__index__", "__row__", "__type__", "_INCOMPLETE", "datapackage.json", "features", "value", "rowid",
  "=1+1", "@SUM(A1)",
];

/**
 * Writes all the names at once, but for those that are `refused`, and has `check` read them back. Each of the
 * refused is written alone, and must get a clear error and leave nothing behind.
 */
export async function expectSurvival(scratch, { write, check, refused = [], names = NAMES, file = "out" }) {
  const kept = names.filter((name) => !refused.includes(name));
  const path = scratch(file);
  await write(kept, path);
  await check(kept, path);
  for (const name of refused) await expectRefusal(scratch(file), (target) => write([name], target), name);
}

export async function expectRefusal(path, write, name) {
  const outcome = await (async () => write(path))().then(
    () => "written",
    (error) => error,
  );
  const isClear = isOurError(outcome) && outcome.code !== "QUERY_FAILED";
  expect.soft(isClear, `${JSON.stringify(name)}: ${outcome}`).toBe(true);
  const folder = dirname(path);
  expect.soft(existsSync(folder) ? readdirSync(folder) : [], JSON.stringify(name)).toEqual([]);
}
