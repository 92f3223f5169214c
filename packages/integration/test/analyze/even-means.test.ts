import { logNormCounts, modelGeneVar } from "duckomics";
import { expect, test } from "vitest";
import { experimentOf } from "./support.js";

test("genes whose means hardly differ still get a trend", async () => {
  const positions = Array.from({ length: 45 }, (_, i) => i);
  const counts = positions.map((gene) =>
    positions.map((cell) => ((gene * 7 + cell * 3) % 5) + (gene % 3 === cell % 3 ? 20 : 0)),
  );
  const variance = await modelGeneVar(await logNormCounts(experimentOf(counts)), { onWarning() {} });
  // The genes are alike, so the trend must pass close to every one.
  for (const { tech, total } of await variance.toRows()) expect(tech / total).toBeCloseTo(1, 1);
});
