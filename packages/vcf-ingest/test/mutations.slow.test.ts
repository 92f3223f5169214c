// Seeded changes to small files of every binary kind. MUTATIONS sets how many of each are tried.
import { writeFileSync } from "node:fs";
import { DuckomicsError } from "@duckomics/duckdb-frame";
import { listGenoVersions, readGenoStore, type VcfToParquetOptions } from "@duckomics/vcf-ingest";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { full, LABELS, lmdbBytes, sparse, storeTables } from "./geno/lmdb-support.js";
import { bcfBytes, withTabix } from "./vcf/support/binary.js";
import { bgzf, COHORT_SAMPLES, cohortRecords, useConverter, vcf } from "./vcf/support/files.js";

const { convertInput, save } = useConverter();
const RUNS = Number(process.env.MUTATIONS ?? 60);
const anyByte = fc.oneof(fc.nat(255), fc.constantFrom(0, 9, 10, 44, 58, 59, 127, 255));

/** Up to three places where bytes are added, replaced or removed. */
function splices(original: Uint8Array) {
  const edit = fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 1, 1, 9), fc.array(anyByte, { maxLength: 4 }));
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const bytes = [...original];
    // Counted from the end, where the records are, since small numbers are drawn most.
    for (const [at, removed, added] of edits)
      bytes.splice(bytes.length - 1 - (at % bytes.length), removed && (added.length || removed), ...added);
    return Buffer.from(bytes);
  });
}

/** Keeps every offset, and changes bytes at or just after ones that are not zero: lengths, counts and pointers. */
function overwrites(original: Uint8Array, from = 0) {
  const places = [...original.keys()].filter((at) => at >= from && original[at] !== 0);
  const edit = fc.tuple(fc.noBias(fc.constantFrom(...places)), fc.nat(3), anyByte);
  return fc.array(edit, { minLength: 1, maxLength: 2 }).map((edits) => {
    const bytes = Buffer.from(original);
    for (const [at, offset, byte] of edits) bytes[at + offset] = byte;
    return bytes;
  });
}

/** `read` resolves to its warnings. */
async function survives(
  files: fc.Arbitrary<Buffer>,
  read: (bytes: Buffer) => Promise<readonly string[]>,
  runs = RUNS,
) {
  let noticed = 0;
  const property = fc.asyncProperty(files, async (bytes) => {
    const complaints = await read(bytes).catch((error) => {
      const isClear =
        error instanceof DuckomicsError && /^(INVALID|UNSUPPORTED|NOT_FOUND|LIMIT)/.test(error.code);
      if (!isClear || /Parquet/.test(error.message)) throw error;
      return [error.message];
    });
    if (complaints.length > 0) noticed++;
  });
  await fc.assert(property, { seed: 11, numRuns: runs, endOnFailure: true });
  expect(noticed).toBeGreaterThan(0);
}

const converting = (options?: VcfToParquetOptions) => async (bytes: Buffer) =>
  (await convertInput(save(bytes), options)).warnings;

describe("a changed file ends in a result or a clear error:", () => {
  const small = vcf(cohortRecords(4), { samples: COHORT_SAMPLES, version: "4.3" });
  const bcf = bcfBytes();

  it("VCF", () => survives(splices(Buffer.from(small)), converting({ tidyFormat: true })));
  it("BGZF", () => survives(splices(bgzf(small, 400)), converting()));
  it("BCF", () => survives(splices(bcf), converting()));
  it("BCF records that keep their length", () =>
    survives(overwrites(bcf, 9 + bcf.readUInt32LE(5)), converting({ tidyFormat: true })));

  it.each(["tbi", "csi"] as const)("a .%s index", async (suffix) => {
    const { blocks, rawIndexes } = withTabix(small);
    const index = rawIndexes[suffix];
    const query = (bytes: Buffer) => {
      const path = save(Buffer.concat(blocks));
      writeFileSync(`${path}.${suffix}`, bgzf(bytes));
      return convertInput(path, { region: "chr2" });
    };
    expect(await query(index)).toMatchObject({ records: 2, warnings: [] });
    await survives(
      fc.oneof(splices(index), overwrites(index)),
      async (bytes) => (await query(bytes)).warnings,
    );
  });

  describe("an LMDB store", () => {
    const versions = [{ payload: full(), labels: LABELS }, { payload: sparse("01000000") }];
    const read = async (bytes: Buffer) => {
      const file = save(bytes, "data.mdb");
      const warnings: string[] = [];
      const calls: number[] = [];
      await listGenoVersions(file);
      const { blocks } = await readGenoStore(file, { onWarning: (message) => warnings.push(message) });
      for await (const block of blocks) calls.push(...block.calls);
      return { warnings, calls };
    };

    it("in its pages, and never in other calls", async () => {
      const store = lmdbBytes(storeTables(versions));
      expect(await read(store)).toEqual({ warnings: [], calls: [0, 1, 2, 0] });
      const check = async (bytes: Buffer) => {
        const { warnings, calls } = await read(bytes);
        expect(calls).toEqual([0, 1, 2, 0]);
        return warnings;
      };
      await survives(overwrites(store), check, 10 * RUNS);
    });

    it("in a payload whose hash was made to fit", () => {
      const withDelta = (bytes: Buffer) =>
        lmdbBytes(storeTables([versions[0], { payload: bytes.toString("hex") }]));
      const delta = Buffer.from(versions[1].payload, "hex");
      const deltas = fc.oneof(splices(delta), overwrites(delta));
      return survives(deltas, async (bytes) => (await read(withDelta(bytes))).warnings, 3 * RUNS);
    });
  });
});
