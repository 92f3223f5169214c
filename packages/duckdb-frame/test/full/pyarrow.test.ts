import { readFileSync, writeFileSync } from "node:fs";
import { PYTHON, runProgram, useScratch } from "@duckomics/testing";
import { tableFromIPC, tableToIPC } from "apache-arrow";
import { expect, it } from "vitest";
import { frame, readFrame } from "../../src/index.js";
import { everyType } from "../frame/samples.js";

const scratch = useScratch();

it("pyarrow accepts our Arrow, and we its own", async () => {
  const [ours, theirs] = [scratch("ours.arrow"), scratch("theirs.arrow")];
  writeFileSync(ours, tableToIPC(await everyType.toArrow(), "file"));
  const script = `
import sys, pyarrow as pa, pyarrow.feather as feather
table = pa.ipc.open_file(sys.argv[1]).read_all()
table.validate(full=True)
feather.write_feather(table.take([2, 1, 0]), sys.argv[2], compression="uncompressed", chunksize=2)`;
  await runProgram(PYTHON, ["-c", script, ours, theirs]);
  expect(await frame(tableFromIPC(readFileSync(theirs))).toRows()).toEqual(
    (await everyType.toRows()).reverse(),
  );
});

it("pyarrow reads our Hive folders", async () => {
  const path = scratch("hive");
  await frame({ k: ["a/b c", "é=%", null], v: [1, 2, 3] }).writeParquet(path, { partitionBy: "k" });
  const script =
    "import sys, json, pyarrow.dataset as ds; print(json.dumps(ds.dataset(sys.argv[1], partitioning='hive').to_table().sort_by('v').to_pylist()))";
  expect(JSON.parse(await runProgram(PYTHON, ["-c", script, path]))).toEqual(
    await (await readFrame(path)).arrange("v").toRows(),
  );
});
