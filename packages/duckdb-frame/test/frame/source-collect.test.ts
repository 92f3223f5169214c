import { expect, test } from "vitest";
import { batchOf, batchRelation } from "../../src/engine/index.js";
import { Frame } from "../../src/index.js";

test("a source's collect serves the frame itself, and its relation serves later verbs", async () => {
  const batch = batchOf({ a: [1, 2, 3] });
  const used: string[] = [];
  const noting =
    <T>(way: string, value: T) =>
    async () => {
      used.push(way);
      return value;
    };
  const table = Frame.fromSource({
    label: "rows",
    open: noting("open", batchRelation(batch)),
    collect: noting("collect", batch),
  });
  expect(await table.toRows()).toEqual([{ a: 1 }, { a: 2 }, { a: 3 }]);
  expect(await table.filter((d) => d.a > 2).toRows()).toEqual([{ a: 3 }]);
  expect(used).toEqual(["collect", "open"]);
});
