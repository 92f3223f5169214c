import { readdirSync } from "node:fs";
import { devNull } from "node:os";
import { DuckomicsError } from "@duckomics/duckdb-frame";
import { defaultSession, sql, toValues } from "@duckomics/duckdb-frame/engine";
import { hasShared, runProgram, sharedPath, useScratch } from "@duckomics/testing";
import { parquetToVcf, type VcfColumn, vcfToParquet } from "@duckomics/vcf-ingest";
import { describe, expect, it } from "vitest";
import { convertApart, differences, quiet, recordsFrom } from "./agreement.js";

const scratch = useScratch();
const pathOf = (name: string) => sharedPath("data/vcf", name);
const names = hasShared
  ? readdirSync(pathOf(""), { recursive: true, encoding: "utf8" }).filter((name) =>
      /\.(vcf|bcf|b?gz)$/.test(name),
    )
  : [];
const [invalid, valid] = [true, false].map((failed) =>
  names.filter((name) => name.includes("failed") === failed),
);
const ownText = (path: string) => () => recordsFrom("gzip", ["-dcf", path]);

/** Whether two Parquet files have the same rows in the same order. */
async function sameRows(...paths: string[]) {
  const digests = new Set<string>();
  for (const path of paths) {
    const { columns } = await defaultSession().query(sql`
      SELECT concat(count(*), ' ', sum(hash(stored))) FROM read_parquet(${path}, file_row_number = true) AS stored`);
    digests.add(toValues<string>(columns[0])[0]);
  }
  return digests.size === 1;
}

describe.skipIf(!hasShared)("public files", () => {
  it("are there", () => expect(Math.min(valid.length, invalid.length)).toBeGreaterThan(90));

  it.each(valid)("%s agrees with bcftools, and where that loses values with its own text", async (name) => {
    const path = pathOf(name);
    const converted = await convertApart(path, scratch);
    // bcftools cuts a value to its declared type, where we widen the column.
    const widened = converted.whole.warnings.filter((text) => /widened/.test(text)).join();
    // It also has no empty lists, which came with version 4.5.
    const hasEmptyLists = converted.whole.header.includes("VCFv4.5");
    const isLossy = ({ group, tag, list }: VcfColumn) =>
      widened.includes(`${group}/${tag} (`) || (hasEmptyLists && list);
    const isRead = await runProgram("bcftools", ["view", "-o", devNull, path]).then(
      () => true,
      () => false,
    );
    if (isRead) {
      const records = () => recordsFrom("bcftools", ["view", "-H", path]);
      expect(await differences(converted, records, (column) => !isLossy(column))).toEqual([]);
    }
    if (!name.endsWith(".bcf")) {
      expect(await differences(converted, ownText(path), (column) => !isRead || isLossy(column))).toEqual([]);
    }
  });

  it.each(valid)("%s keeps every value through Parquet and back", async (name) => {
    const tidyFormat = valid.indexOf(name) % 2 === 0 || name.includes("3202");
    const first = await vcfToParquet(pathOf(name), scratch(), { ...quiet, tidyFormat, threads: 1 });
    const back = scratch("back.vcf");
    await parquetToVcf(first.path, back);
    const second = await vcfToParquet(back, scratch(), { ...quiet, tidyFormat, threads: 3 });
    expect(second.fields).toEqual(first.fields);
    expect(await sameRows(first.path, second.path)).toBe(true);
  });

  it.each(invalid)("%s converts without loss, or is refused clearly", async (name) => {
    const converted = await convertApart(pathOf(name), scratch).catch((error: Error) => error);
    if (converted instanceof Error) {
      expect(converted).toBeInstanceOf(DuckomicsError);
      expect(converted).toMatchObject({ code: "INVALID_INPUT", file: pathOf(name) });
    } else expect(await differences(converted, ownText(pathOf(name)))).toEqual([]);
  });

  it.each([
    ["1kg_chrM.bcf", "1kg_chrM.vcf.gz"],
    ["deepvariant.bcf", "deepvariant.vcf.gz"],
    ["gvcf_CEUTrio.g.bcf", "gvcf_CEUTrio.g.vcf.bgz"],
  ])("%s and %s give one table", async (...twins) => {
    const [bcf, vcf] = await Promise.all(twins.map((name) => vcfToParquet(pathOf(name), scratch(), quiet)));
    expect(bcf.fields).toEqual(vcf.fields);
    expect(await sameRows(bcf.path, vcf.path)).toBe(true);
  });
});
