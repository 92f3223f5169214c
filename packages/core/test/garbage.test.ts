import { expect, test } from "vitest";
import { freeBuffer } from "../src/index.js";

test("freeBuffer empties a large buffer, and leaves Node's pool alone", () => {
  const [large, pooled] = [Buffer.allocUnsafe(2 ** 21), Buffer.from("kept")];
  freeBuffer(large.subarray(5));
  freeBuffer(pooled);
  expect([large.length, pooled.toString()]).toEqual([0, "kept"]);
});
