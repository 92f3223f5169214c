import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { defaultSession, Session, sql, toRows } from "@duckomics/duckdb-frame/engine";
import { parquetToVcf, scanVcf, vcfToParquet } from "@duckomics/vcf-ingest";
import { describe, expect, it } from "vitest";
import { bgzf, COHORT_SAMPLES, cohortRecords, rowsOf, useConverter, vcf, withInfo } from "./support/files.js";
import { expectedRows } from "./support/reference.js";

const { convert, convertInput, save, scratch } = useConverter();
const samples = COHORT_SAMPLES;
const tidyFormat = true;
const text = vcf(cohortRecords(60), { samples });
const query = async (statement: ReturnType<typeof sql>) => toRows(await defaultSession().query(statement));

describe("a file of several pieces", () => {
  const padding = `;NOTE=${"x".repeat(9000)}`;
  const records = cohortRecords(5000).map((record) => record.replace(" GT:", `${padding} GT:`));
  const last = "chr2 999999 . A C . . DP=0.5;AF=1e-50;LATE GT:XX 0:a 1 1";
  const large = vcf([...records, last], { samples });
  const input = save(bgzf(large));

  it("gives the same bytes on any number of threads, with late types right for early rows", async () => {
    const options = { tidyFormat, onWarning: () => undefined };
    const [one, three] = await Promise.all(
      [1, 3].map((threads) => vcfToParquet(input, scratch(), { ...options, threads })),
    );
    expect(readFileSync(one.path).equals(readFileSync(three.path))).toBe(true);
    const columns = one.columns.filter(({ tag }) => tag !== "NOTE");
    const rows = await query(sql`SELECT * EXCLUDE (INFO_NOTE) FROM read_parquet(${one.path})`);
    expect(JSON.stringify(rows)).toBe(JSON.stringify(expectedRows(large, columns, samples)));
    expect(rows[0]).toMatchObject({ INFO_AF: [0.1], INFO_LATE: false, FORMAT_XX: null });
    expect(one.columns.find(({ tag }) => tag === "AF")?.kind).toBe("float64");
  });

  it("uses more threads than the session has, when it is told to", async () => {
    await using session = new Session({ threads: 1, memoryLimit: "200MB" });
    let workers = 0;
    const count = () => workers++;
    process.on("worker", count);
    await vcfToParquet(input, scratch(), { session, columns: ["POS"], threads: 2 });
    process.off("worker", count);
    expect(workers).toBe(2);
  });

  it.each([1, 3])("gives the file and line of the first late error, on %i threads", async (threads) => {
    const line = large.split("\n").length;
    // The file is also cut short, which the main thread may see before a worker has answered.
    const damaged = Buffer.from(gzipSync(`${large}chr2\t5\n${records.slice(0, 1500).join("\n")}\n`)).subarray(
      0,
      -20,
    );
    const file = save(damaged);
    await expect(
      vcfToParquet([save(text), file], scratch(), { columns: ["POS"], threads }),
    ).rejects.toMatchObject({
      code: "INVALID_INPUT",
      file,
      line,
      problem: expect.stringMatching(/^only 2 of the 12 .*, in the record that starts "chr2 5"\.$/),
    });
  });

  it("reports progress, and stops when asked, leaving nothing", async () => {
    const controller = new AbortController();
    const output = scratch();
    const onProgress = ({ fraction = 0 }) =>
      fraction > 0 && fraction < 1 && controller.abort(new Error("enough"));
    await expect(vcfToParquet(input, output, { signal: controller.signal, onProgress })).rejects.toThrow(
      "enough",
    );
    expect(readdirSync(dirname(output))).toEqual([]);
  });

  it("leaves no output when it is killed", async () => {
    const output = scratch();
    const script = `
      const { vcfToParquet } = await import(${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)});
      const onProgress = ({ fraction }) => fraction > 0 && process.kill(process.pid, "SIGKILL");
      await vcfToParquet(...process.argv.slice(1), { partitionBy: "CHROM", onProgress });`;
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, input, output]);
    expect((await once(child, "exit"))[1]).toBe("SIGKILL");
    expect(existsSync(output)).toBe(false);
    await vcfToParquet(save(text), output);
    expect(readdirSync(dirname(output))).toEqual(["out"]);
  });
});

describe("options", () => {
  it("choose columns and samples", async () => {
    const { rows } = await convert(text, {
      columns: ["FORMAT_DP", "POS", "FORMAT_GT_S3"],
      samples: ["S3", "S2"],
    });
    expect(Object.entries(rows[1])).toEqual([
      ["FORMAT_DP_S2", 1],
      ["FORMAT_DP_S3", 2],
      ["POS", 11],
      ["FORMAT_GT_S3", "1|0"],
    ]);
  });

  it("choose a column among any number of tags that are not declared", async () => {
    const junk = Array.from({ length: 20_000 }, (_, i) => (i % 2 ? `T${i}` : `T${i}=DP=9`)).join(";");
    const { rows } = await convert(withInfo([`${junk};DP=1;NEW=a`, `DP=2;${junk}`]), {
      columns: ["INFO_DP", "INFO_NEW"],
    });
    expect(rows).toEqual([
      { INFO_DP: 1, INFO_NEW: "a" },
      { INFO_DP: 2, INFO_NEW: null },
    ]);
  });

  it("bound the rows of a row group, whose statistics DuckDB can trust", async () => {
    const { path, rows } = await convert(text, { tidyFormat, rowGroupSize: 20 });
    const [{ most }] = await query(
      sql`SELECT max(row_group_num_rows) AS most FROM parquet_metadata(${path})`,
    );
    expect(most).toBe(18);
    const found = await query(
      sql`FROM read_parquet(${path}) WHERE POS >= 311 AND CHROM = 'chr2' AND QUAL < 40 AND FORMAT_DP > 35`,
    );
    expect(found).toEqual(
      rows.filter((row) => Number(row.POS) >= 311 && Number(row.QUAL) < 40 && Number(row.FORMAT_DP) > 35),
    );
    expect(found).not.toEqual([]);
  });

  it.each([
    [{ columns: ["INFO_XY"] }, /no column "INFO_XY".*"INFO_DP"/],
    [{ samples: ["S9"] }, /no sample "S9".*"S1"/],
    [{ partitionBy: "SAMPLE_ID" }, /needs tidyFormat/],
    [{ partitionBy: "ALT" }, /cannot be partitioned/],
    [{ shard: [2, 2] as const }, /shard must be/],
    [{ threads: 0 }, /threads must be/],
    [{ compression: "lz4_raw" as const }, /compression must be/],
  ])("%j is refused", async (options, message) => {
    await expect(convert(text, options)).rejects.toThrow(message);
  });

  it("a wide table that is too wide is refused before any record is read", async () => {
    const many = Array.from({ length: 5000 }, (_, i) => `S${i}`);
    await expect(convert(vcf(["broken"], { samples: many }))).rejects.toThrow(/20,000 columns.*tidyFormat/);
  });

  it("overwrite replaces our output, and never an input or a stranger's folder", async () => {
    const [input, output] = [save(text), scratch()];
    await vcfToParquet(input, output, { partitionBy: "CHROM" });
    await expect(vcfToParquet(input, output, { partitionBy: "REF" })).rejects.toThrow("already exists");
    await vcfToParquet(input, output, { partitionBy: "REF", overwrite: true });
    expect(readdirSync(output)).toEqual(["REF=A"]);
    writeFileSync(join(output, "notes.txt"), "mine");
    await expect(vcfToParquet(input, output, { partitionBy: "REF", overwrite: true })).rejects.toThrow(
      "notes.txt",
    );
    await expect(vcfToParquet(input, input, { overwrite: true })).rejects.toThrow("also an input");
  });
});

describe("partitions", () => {
  it("keep text as text", async () => {
    const odd = ["007", "NULL", "a/b", "..", "é=%", "a", "A"];
    const calls = odd.map((_, i) => i).join(" ");
    const content = vcf([`1 1 . A C . . . GT ${calls}`, `X 2 . A C . . . GT ${calls}`], { samples: odd });
    const { files, path } = await vcfToParquet(save(content), scratch(), {
      tidyFormat,
      partitionBy: ["CHROM", "SAMPLE_ID"],
    });
    expect(files.map(({ partition }) => Object.values(partition))).toEqual(
      ["1", "X"].flatMap((contig) => odd.map((sample) => [contig, sample])),
    );
    expect(relative(path, files[2].path)).toBe("CHROM=1/SAMPLE_ID=a%2Fb/data_0.parquet");
    for (const hive of [true, false]) {
      const rows = await query(sql`
        SELECT SAMPLE_ID FROM read_parquet(${`${path}/**/*.parquet`}, hive_partitioning = ${hive})
        WHERE CHROM = 'X' ORDER BY FORMAT_GT`);
      expect(rows.map((row) => row.SAMPLE_ID)).toEqual(odd);
    }
  });

  it.each([[["SAMPLE_ID"]], [["INFO_DB", "CHROM"]], [["INFO_NOTE", "INFO_DB", "SAMPLE_ID"]]])(
    "by %j hold the rows of their values, in order",
    async (partitionBy) => {
      const whole = await convert(text, { tidyFormat });
      const { files, rows } = await vcfToParquet(save(text), scratch(), {
        tidyFormat,
        partitionBy,
        rowGroupSize: 4,
      });
      expect(rows).toBe(whole.rows.length);
      for (const { path, partition } of files) {
        const expected = whole.rows.filter((row) =>
          partitionBy.every((name) => String(row[name]) === String(partition[name])),
        );
        expect(await rowsOf(path)).toEqual(expected);
      }
    },
  );

  it("whose text looks like numbers stay text for a reader that guesses", async () => {
    const input = save(vcf(["1 1 . A C . . .", "22 2 . A C . . ."]));
    const { path, files } = await vcfToParquet(input, scratch(), { partitionBy: "CHROM" });
    expect(files.map(({ partition }) => partition.CHROM)).toEqual(["1", "22"]);
    const rows = await query(sql`SELECT CHROM FROM read_parquet(${`${path}/*/*.parquet`}) ORDER BY POS`);
    expect(rows).toEqual([{ CHROM: "1" }, { CHROM: "22" }]);
    expect(await parquetToVcf(path, scratch())).toEqual({ records: 2 });
  });

  it("do not each repeat a large header, and still go back to VCF", async () => {
    const contigs = Array.from({ length: 70 }, (_, i) => `c${i}`);
    const content = vcf(
      contigs.map((contig) => `${contig} 1 . A C . . .`),
      { lines: [`##note=${"x".repeat(1e6)}`] },
    );
    const { path, files } = await vcfToParquet(save(content), scratch(), { partitionBy: "CHROM" });
    expect(files.reduce((sum, file) => sum + statSync(file.path).size, 0)).toBeLessThan(2e6);
    expect(await parquetToVcf(path, scratch())).toEqual({ records: 70 });
  });

  it("refuse a value that is too long for a folder's name", async () => {
    const converting = convert(withInfo([`NOTE=${"é".repeat(50)}`]), { partitionBy: "INFO_NOTE" });
    await expect(converting).rejects.toThrow(/folder INFO_NOTE=%C3.*more than 255 characters/);
  });

  it("of no records are one empty file with the schema", async () => {
    const { files, fields } = await convert(vcf([]), { partitionBy: "CHROM" });
    expect(files).toMatchObject([{ rows: 0, partition: {} }]);
    expect(fields).toHaveLength(14);
  });
});

it("makes one dataset of several inputs, with the union of their columns", async () => {
  const inputs = [
    save(
      vcf(["1 1 . A C . . X=1;F GT 0/1"], {
        samples: ["A"],
        tags: ["INFO X 1 Integer", "INFO F 0 Flag", "FORMAT GT 1 String"],
      }),
    ),
    save(
      vcf(["1 2 . A C . . X=0.1,2 GT:DP 1/1:5"], {
        samples: ["B"],
        tags: ["INFO X . Float", "FORMAT GT 1 String", "FORMAT DP 1 Integer"],
      }),
    ),
  ];
  expect((await convertInput(inputs, { tidyFormat })).rows).toMatchObject([
    { INFO_X: [1], INFO_F: true, SAMPLE_ID: "A", FORMAT_GT: "0/1", FORMAT_DP: null },
    { INFO_X: [0.1, 2], INFO_F: false, SAMPLE_ID: "B", FORMAT_GT: "1/1", FORMAT_DP: 5 },
  ]);
  expect((await convertInput(inputs)).column("FORMAT_GT_B")).toEqual([null, "1/1"]);
  expect((await convertInput(inputs, { tidyFormat, samples: ["B"] })).column("POS")).toEqual([2]);
});

describe("shards", () => {
  it.each([
    ["plain text", [text], 4],
    ["gzip", [gzipSync(text)], 3],
    ["BGZF", [bgzf(text, 200)], 5],
    ["BGZF in blocks smaller than a line", [bgzf(text, 31)], 7],
    ["several inputs", [text, bgzf(text, 200)], 3],
  ])("of %s together equal the whole", async (_, contents, count) => {
    const inputs = contents.map((content) => save(content));
    const parts = await Promise.all(
      Array.from({ length: count }, (_, i) => convertInput(inputs, { shard: [i, count] })),
    );
    expect(parts.flatMap(({ rows }) => rows)).toEqual((await convertInput(inputs)).rows);
    expect(parts.every(({ records }) => records > 0)).toBe(true);
  });

  it("may outnumber the records", async () => {
    const input = save(bgzf(withInfo(["DP=1", "DP=2"])));
    const parts = await Promise.all([0, 1, 2, 3].map((i) => convertInput(input, { shard: [i, 4] })));
    expect(parts.flatMap(({ column }) => column("INFO_DP"))).toEqual([1, 2]);
  });

  it("fail rather than widen, and share a scanned schema", async () => {
    const input = save(withInfo(["DP=1", "DP=2", "DP=3", "DP=4.5"]));
    await expect(convertInput(input, { shard: [1, 2] })).rejects.toThrow(/INFO\/DP as float64.*scanVcf/);
    const schema = JSON.parse(JSON.stringify(await scanVcf(input, { onWarning: () => undefined })));
    const parts = await Promise.all([0, 1].map((i) => convertInput(input, { shard: [i, 2], schema })));
    expect(parts.map(({ types }) => types.INFO_DP)).toEqual(["float64", "float64"]);
    expect(parts.flatMap(({ column }) => column("INFO_DP"))).toEqual([1, 2, 3, 4.5]);
  });
});

it.each(['"tidy"', "#CHROM"])("refuses to read back a table whose footer is damaged at %s", async (place) => {
  const bytes = readFileSync((await convert(text)).path);
  bytes.write("?", bytes.indexOf(place) + 5);
  await expect(parquetToVcf(save(bytes), scratch())).rejects.toThrow("its footer fails its checksum");
  // Without the mark before its footer, it is like a file from before checksums.
  bytes[bytes.length - 9 - bytes.readUInt32LE(bytes.length - 8)] = 0;
  await expect(parquetToVcf(save(bytes), scratch())).rejects.toThrow("in its footer is damaged");
});
