import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { frame, readFrame } from "@duckomics/duckdb-frame";
import { Session, sql, toRows } from "@duckomics/duckdb-frame/engine";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { type GenoPanels, genoToParquet, openGeno } from "../../src/geno/index.js";
import { genoText, usePanels } from "./support.js";

const { scratch, save, convert } = usePanels();
const ONE = genoText(
  "@name:one",
  "@type:riset",
  "Chr Locus cM Mb BXD48 BXD48a c,d",
  "1 m1 1 10 B D H",
  "2 m2 2 20 D D U",
  "1 m3 3 30 U U U",
  "1 m1 4 15 H B B",
);
const TWO = genoText("@name:two", "Chr Locus cM Mb BXD48 z", "1 m1 1 11 D D", "X m9 2 _ B H");
let dirs: string[];
let panels: GenoPanels;

beforeAll(async () => {
  dirs = [scratch("o'ne [*]"), scratch("dataset_id=x")];
  await genoToParquet(save(ONE), dirs[0]);
  await genoToParquet(save(TWO), dirs[1]);
  panels = await openGeno(dirs);
});

describe("open panels", () => {
  it("give the mean of dosages, in which a heterozygote lies between the parents", async () => {
    const rows = await panels.meanDosage().toRows();
    expect(rows.map((row) => [row.dataset_id, row.marker_id, row.mean_dosage, row.n])).toEqual([
      ["one", "m1", 1, 3],
      ["one", "m2", 2, 2],
      ["one", "m3", null, 0],
      ["one", "m1", 1 / 3, 3],
      ["two", "m1", 2, 2],
      ["two", "m9", 0.5, 2],
    ]);
  });

  it("give any slice as a filter of all the rows would", async () => {
    const all = await panels.genotypes({ long: true }).toRows();
    expect(all.map((row) => row.allele_raw).join("")).toBe("BDHDDUUUUHBBDDBH");
    const slices = fc.record(
      {
        markers: fc.shuffledSubarray(["m1", "m2", "m3", "m9"]),
        chr: fc.constantFrom("1", "2", "X"),
        Mb: fc.constantFrom<[number, number][]>([10, 15], [11, 30], [0, 1], [-Infinity, Infinity]),
        samples: fc.shuffledSubarray(["BXD48", "BXD48a", "c,d", "z"]),
      },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.asyncProperty(slices, async (slice) => {
        const { markers, chr, Mb, samples } = slice;
        const expected = all.filter(
          (row) =>
            (markers?.includes(row.marker_id) ?? true) &&
            (samples?.includes(row.sample_id) ?? true) &&
            row.chr === (chr ?? row.chr) &&
            (!Mb || (row.Mb != null && row.Mb >= Mb[0] && row.Mb <= Mb[1])),
        );
        expect(await panels.genotypes(slice).toRows()).toEqual(
          expected.map(({ chr, cM, Mb, ...call }) => call),
        );
        expect(await panels.genotypes(slice).nrow()).toBe(expected.length);
        const counted = (await panels.meanDosage(slice).toRows()).reduce((sum, row) => sum + row.n, 0);
        expect(counted).toBe(expected.filter((row) => row.dosage !== null).length);
      }),
      { seed: 8, numRuns: 20 },
    );
  });

  it.each([
    [{ chr: "chr1" }, /no chromosome "chr1".*"1", "2", "X"/],
    [{ markers: ["m1", "M2"] }, /no marker "M2"/],
    [{ markers: "m9", dataset: "one" }, /no marker "m9"/],
    [{ samples: "BXD4" }, /no sample "BXD4"/],
    [{ dataset: "three" }, /no panel "three"/],
    [{ Mb: [60, 50] as const }, /from no greater than to/],
  ])("refuse the slice %j", async (slice, message) => {
    await expect(panels.markers(slice).toRows()).rejects.toThrow(message);
  });

  it("must differ in name, or be given names", async () => {
    await expect(openGeno([dirs[0], dirs[0]])).rejects.toThrow('both the dataset "one"');
    const named = await openGeno({ old: dirs[1], new: dirs[1] });
    expect(await named.markers().pull("dataset_id")).toEqual(["old", "old", "new", "new"]);
  });
});

describe("the views", () => {
  const COUNT = `SELECT dataset_id, count(*) AS calls FROM genotypes_latest
    JOIN markers_latest USING (dataset_id, marker_index) GROUP BY ALL ORDER BY ALL; -- by panel`;

  it("belong to the panels that were opened, and join to frames", async () => {
    const other = await openGeno(dirs[1]);
    expect(await panels.sql(COUNT).pull("calls")).toEqual([12, 4]);
    expect(await other.sql(COUNT).toRows()).toEqual([{ dataset_id: "two", calls: 4 }]);
    const traits = frame({ sample_id: ["z"], weight: [5] });
    const joined = other.sql(
      "SELECT sum(dosage * weight) AS x FROM genotypes_latest JOIN traits USING (sample_id)",
      { traits },
    );
    expect(await joined.pull("x")).toEqual([15]);
  });

  it("persist in a DuckDB file, follow a new export, and replace other views only when asked", async () => {
    const database = scratch("panels.duckdb");
    const { dir } = await convert(TWO);
    const counts = async () => {
      const session = new Session();
      await session.run(sql`ATTACH ${database} AS saved`);
      const query = sql`SELECT count(*) AS n FROM saved.genotypes_latest JOIN saved.markers_latest
        USING (dataset_id, marker_index) GROUP BY dataset_id ORDER BY dataset_id`;
      return toRows<{ n: number }>(await session.query(query).finally(() => session.close())).map(
        ({ n }) => n,
      );
    };
    await openGeno([dirs[0], dir], { database });
    await openGeno([dirs[0], dir], { database });
    expect(await counts()).toEqual([12, 4]);
    await genoToParquet(save(`${TWO}X\tm10\t3\t3\tB\tB\n`), dir, { overwrite: true });
    expect(await counts()).toEqual([12, 6]);
    await expect(openGeno(dirs[1], { database })).rejects.toMatchObject({ code: "TARGET_EXISTS" });
    await openGeno(dirs[1], { database, overwrite: true });
    expect(await counts()).toEqual([4]);

    const notes = save("not a database", "notes.csv");
    await expect(openGeno(dir, { database: notes, overwrite: true })).rejects.toThrow(
      /notes\.csv.*not a valid DuckDB database/s,
    );
    expect(readFileSync(notes, "utf8")).toBe("not a database");
  });
});

describe("phenotypes", () => {
  const traits = frame({ dosage: [1, 2, 3, 4], strain: ["z", "BXD48", "bxd48a", "BXD48"] });

  it("join by exact name, with replicates, and name the strains left out", async () => {
    const warnings: string[] = [];
    const joined = panels.joinPhenotypes(traits, { by: "strain", Mb: [10, 11] });
    const rows = await joined.toRows({ onWarning: (message) => warnings.push(message) });
    expect(rows.map((row) => [row.dataset_id, row.sample_id, row.dosage, row.dosage_1])).toEqual([
      ["one", "BXD48", 0, 2],
      ["one", "BXD48", 0, 4],
      ["two", "BXD48", 2, 2],
      ["two", "BXD48", 2, 4],
      ["two", "z", 2, 1],
    ]);
    expect(warnings).toEqual([expect.stringMatching(/1 of 4 .* "bxd48a"/)]);
  });

  it("are refused when no strain matches", async () => {
    await expect(panels.joinPhenotypes(traits).toRows()).rejects.toThrow(
      "Set by to the column of strain names",
    );
  });
});

describe("exports", () => {
  it("write a slice as Parquet", async () => {
    const file = scratch("slice.parquet");
    const slice = { chr: "1", samples: "BXD48", long: true };
    await panels.exportParquet(file, slice);
    const rows = await (await readFrame(file)).toRows();
    expect(rows.map((row) => [row.Mb, row.allele_raw])).toEqual([
      [10, "B"],
      [30, "U"],
      [15, "H"],
      [11, "D"],
    ]);
    await expect(panels.exportParquet(file, slice)).rejects.toMatchObject({ code: "TARGET_EXISTS" });
  });

  it("write a slice for R/qtl2, and say what it cannot hold", async () => {
    const dir = scratch();
    const warnings: string[] = [];
    const phenotypes = frame({ strain: ["c,d", "BXD48"], weight: [1.5, null] });
    const options = { dataset: "one", chr: "1", phenotypes, onWarning: (w: string) => warnings.push(w) };
    await panels.exportQtl2(dir, options);
    const text = (name: string) => readFileSync(join(dir, name), "utf8");
    expect(text("geno.csv")).toBe('marker,BXD48,BXD48a,"c,d"\nm1,A,B,H\nm3,-,-,-\nm1_1,H,A,A\n');
    expect(text("gmap.csv")).toBe("marker,chr,pos\nm1,1,1\nm3,1,3\nm1_1,1,4\n");
    expect(text("pheno.csv")).toBe('id,weight\nBXD48,NA\n"c,d",1.5\n');
    expect(JSON.parse(text("control.json"))).toMatchObject({ crosstype: "risib", genotypes: { A: 1, B: 2 } });
    expect(warnings).toEqual([
      expect.stringContaining('"m1_1"'),
      expect.stringContaining('no physical map, since the marker "m1_1" is in another order'),
      expect.stringContaining("2 such calls as missing"),
    ]);

    await panels.exportQtl2(dir, {
      dataset: "two",
      crossType: "risib",
      chr: "X",
      overwrite: true,
      onWarning() {},
    });
    expect(readdirSync(dir)).toEqual(["control.json", "cross_info.csv", "geno.csv", "gmap.csv"]);
    writeFileSync(join(dir, "pheno.csv"), "mine");
    await expect(panels.exportQtl2(dir, { ...options, overwrite: true })).rejects.toThrow('"pheno.csv"');
  });

  it("quote the names that R would read as missing", async () => {
    const { panel } = await convert(genoText("@type:riset", "Chr Locus cM H NA", "1 - 1 B D"));
    const dir = scratch();
    await panel.exportQtl2(dir);
    expect(readFileSync(join(dir, "geno.csv"), "utf8")).toBe('marker,"H","NA"\n"-",A,B\n');
  });

  it.each([
    [{}, "takes one panel"],
    [{ dataset: "two" }, "Set crossType"],
    [
      { dataset: "one", phenotypes: frame({ id: ["BXD48"], s: ["f"] }), sex: "s" },
      'no sex for "BXD48a", "c,d"',
    ],
    [{ dataset: "one", Mb: [0, 1] as const }, "no calls"],
    [
      { dataset: "one", phenotypes: frame({ id: ["BXD48", "BXD48"], x: [1, 2] }) },
      'several rows for "BXD48"',
    ],
  ])("refuse what R/qtl2 would misread (%#)", async (options, message) => {
    await expect(panels.exportQtl2(scratch(), { ...options, onWarning: () => {} })).rejects.toThrow(message);
  });
});
