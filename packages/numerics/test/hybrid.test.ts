import { ByteWriter, writeHybrid } from "@duckomics/core/parquet";
import { Workspace } from "@duckomics/numerics";
import { randomLcg } from "d3-random";
import { expect, test } from "vitest";

test.each([1, 2, 4, 8, 16, 24])("runs and packed codes of %d bits decode as they were", (width) => {
  const random = randomLcg(width / 100);
  using workspace = Workspace.open();
  for (let round = 0; round < 20; round++) {
    const runs = Array.from({ length: 40 }, () =>
      Array(Math.ceil(5000 ** (random() ** 3))).fill(Math.floor(random() * 2 ** width)),
    );
    const codes = (width <= 8 && round % 2 ? Uint8Array : Int32Array).from(runs.flat());
    const [start, end] = [round, codes.length - (round % 3)];
    const out = new ByteWriter();
    writeHybrid(out, codes, start, end, width);
    const [packed, decoded] = [workspace.put(out.view()), workspace.allocate(4 * codes.length)];
    const isSound = workspace.wasm.decodeRuns(
      decoded,
      end - start,
      packed,
      packed + out.length,
      width,
      2 ** width,
      0,
    );
    expect(isSound).toBeTruthy();
    expect(workspace.view(Int32Array, decoded, end - start).join()).toBe(codes.subarray(start, end).join());
  }
});
