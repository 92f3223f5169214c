import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, sharedPath } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { genoToParquet, listGenoVersions } from "../../src/geno/index.js";
import { tally, usePanels } from "./support.js";

const { scratch, convertPath } = usePanels();
const STORE = sharedPath("data", "geno", "lmdb", "store");

function copyOfStore(change: (bytes: Buffer) => Buffer = (bytes) => bytes) {
  const dir = scratch("store");
  mkdirSync(dir);
  writeFileSync(join(dir, "data.mdb"), change(readFileSync(join(STORE, "data.mdb"))));
  return dir;
}

function stamps(dir: string) {
  return ["", ...readdirSync(dir, { recursive: true, encoding: "utf8" })].map((name) => {
    const { ino, size, mtimeNs } = statSync(join(dir, name), { bigint: true });
    return [name, ino, size, mtimeNs];
  });
}

describe.skipIf(!hasShared)("a store that GeneNetwork wrote", () => {
  it("gives each version as GeneNetwork rebuilds it", async () => {
    const expected = JSON.parse(readFileSync(join(STORE, "..", "expected.json"), "utf8"));
    const versions = await listGenoVersions(STORE);
    expect(versions).toHaveLength(Object.values(expected).flat().length);
    for (const { dataset, version, markers, samples, hash } of versions) {
      const known = expected[dataset][version - 1];
      const { info, panel, warnings } = await convertPath(STORE, { dataset, version });
      const calls = await panel.genotypes().toRows();
      const codes = Uint8Array.from(calls, ({ genotype }) => genotype ?? known.unk_code);
      expect(known).toMatchObject({
        shape: [markers, samples],
        code_counts: tally(codes),
        matrix_sha256: createHash("sha256").update(codes).digest("hex"),
        first_markers: (await panel.markers().pull("marker_id")).slice(0, 3),
        first_samples: calls.slice(0, 3).map((call) => call.sample_id),
        allele_map: info.store?.alleleMap,
        chain_hash: info.store?.hash,
      });
      expect(hash).toBe(known.chain_hash);
      const isAmbiguous = "DD" in known.allele_map;
      const dosages = Array.from(codes, (code) => (isAmbiguous ? null : ([0, 2, 1][code] ?? null)));
      expect(calls.map(({ dosage }) => dosage)).toEqual(dosages);
      expect(warnings.some((text) => text.includes("code 2 is both DD and heterozygous"))).toBe(isAmbiguous);
      expect(warnings.some((text) => text.includes("3 of its markers were comment lines"))).toBe(isAmbiguous);
      expect(warnings.some((text) => text.includes("lacks the file's first sample"))).toBe(dataset === "AXB");
    }
  });

  it("is left untouched, and a repeated export changes nothing", async () => {
    const store = copyOfStore();
    const before = stamps(store);
    const { dir, info } = await convertPath(store, { dataset: "B6D2F2" });
    expect(info).toMatchObject({ written: true, store: { version: 5 } });
    const exported = stamps(dir);
    expect(await genoToParquet(store, dir, { dataset: "B6D2F2", version: 5 })).toMatchObject({
      written: false,
    });
    expect(stamps(dir)).toEqual(exported);
    for (const other of [{ version: 4 }, { long: true }]) {
      await expect(genoToParquet(store, dir, { dataset: "B6D2F2", ...other })).rejects.toThrow(
        "already exists",
      );
    }
    const files = ["datapackage.json", "markers/part-0.parquet", "genotypes/part-00000.parquet"];
    const bytes = () => files.map((file) => readFileSync(join(dir, file), "hex"));
    const first = bytes();
    truncateSync(join(dir, files[2]), 10);
    await expect(genoToParquet(store, dir, { dataset: "B6D2F2" })).rejects.toThrow("already exists");
    await genoToParquet(store, dir, { dataset: "B6D2F2", overwrite: true });
    expect(bytes()).toEqual(first);
    expect(stamps(store)).toEqual(before);
  });

  it("is refused after one call of an early version is altered", async () => {
    const store = copyOfStore((bytes) => {
      // The head of version 1's plain payload: full, 309 x 56, bytes.
      bytes[bytes.indexOf(Buffer.from("01000001350000003801", "hex")) + 500] ^= 1;
      return bytes;
    });
    await expect(convertPath(store, { dataset: "B6D2F2" })).rejects.toThrow(
      "hash chain is broken at version 1",
    );
    expect((await convertPath(store, { dataset: "AXB" })).info.markerCount).toBe(499);
  });

  it("is refused when cut short, or asked for what it lacks", async () => {
    const cut = copyOfStore((bytes) => bytes.subarray(0, 30_000));
    await expect(convertPath(cut, { dataset: "B6D2F2" })).rejects.toThrow("cut short or damaged");
    await expect(convertPath(STORE)).rejects.toThrow('one of "AXB", "B6D2F2"');
    await expect(convertPath(STORE, { dataset: "BXD" })).rejects.toThrow('no dataset "BXD"');
    await expect(convertPath(STORE, { dataset: "B6D2F2", version: 6 })).rejects.toThrow("versions 1 to 5");
  });
});
