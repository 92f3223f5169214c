// Hostile names in the files of every package, through writing and reading, and through export and import.
import { writeFileSync } from "node:fs";
import { useScratch } from "@duckomics/testing";
import * as d from "duckomics";
import { describe, expect, test } from "vitest";
import { expectRefusal, expectSurvival, LONG, NAMES, NUL } from "../support/names.js";

const scratch = useScratch();
const quiet = { onWarning() {} };
const numbered = (names) => names.map((_, i) => i + 1);
const columns = (names) => Object.fromEntries(names.map((name, i) => [name, [i + 1]]));
const inFile = (name, lines) => {
  const path = scratch(name);
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
};

/** A position in which `read` gives the names back, as they were unless the format `changes` them. */
function position(title, { read, changes = (name) => name, ...rest }) {
  const check = async (names, path) => expect(await read(path, names)).toEqual(names.map(changes));
  test(title, () => expectSurvival(scratch, { ...rest, check }));
}

const LINE_BREAKING = NAMES.filter((name) => /[\t\n]/.test(name));
/** Readers of text take padding for the work of a spreadsheet. */
const trimmed = (name) => name.trim();

/** A tab or a line break cannot be put into a tab-separated input in the first place. */
const IN_ONE_CELL = NAMES.filter((name) => !LINE_BREAKING.includes(name));

describe("frames", () => {
  const FORMATS = {
    parquet: (table, path) => table.writeParquet(path),
    json: (table, path) => table.writeJSON(path),
    csv: (table, path) => table.writeCSV(path, { escapeFormulas: false }),
  };
  for (const [format, write] of Object.entries(FORMATS)) {
    const file = `out.${format}`;
    // In CSV, an empty cell is a missing one, and a NUL marks a file as binary.
    const names = NAMES.filter((name) => format !== "csv" || (name !== "" && name !== NUL));
    position(`columns in ${format}`, {
      file,
      names,
      write: (some, path) => write(d.frame({ first: ["x"], ...columns(some) }), path),
      read: async (path) => (await (await d.readFrame(path)).names()).slice(1),
    });
    position(`levels in ${format}`, {
      file,
      names: [...new Set([...names, NUL])],
      refused: [NUL],
      write: (some, path) =>
        write(d.frame({ i: [0, ...numbered(some)], name: d.factor(["x", ...some]) }), path),
      read: async (path) => (await (await d.readFrame(path)).pull("name")).slice(1),
    });
  }
  position("formulas in CSV, by default", {
    file: "out.csv",
    names: ["=1+1", "@SUM(A1)", "-dash"],
    changes: (name) => `'${name}`,
    write: (names, path) => d.frame(columns(names)).writeCSV(path, quiet),
    read: async (path) => (await d.readFrame(path)).names(),
  });
  position("partition values", {
    refused: [LONG],
    write: (names, path) =>
      d.frame({ name: names, i: numbered(names) }).writeParquet(path, { partitionBy: ["name"] }),
    read: async (path) => (await d.readFrame(path)).arrange("i").pull("name"),
  });
  test("columns through the verbs", async () => {
    const table = d.frame({ key: [1], ...columns(NAMES) });
    const result = table
      .filter((row, $) => row.key > $.least, { least: 0 })
      .arrange(...NAMES)
      .leftJoin(d.frame({ key: [1] }), "key")
      .distinct()
      .select(...NAMES);
    expect(Object.entries((await result.toRows())[0])).toEqual(NAMES.map((name, i) => [name, i + 1]));
  });
});

describe("arrays", () => {
  position("labels", {
    write: (names, path) =>
      d.writeCoordArray(d.DuckDBMatrix.fromRows([numbered(names)]).withLabels([["g"], names]), path),
    read: async (path) => (await d.DuckDBMatrix.open(path)).labels[1],
  });
  test("index columns, which name the folders of a grid", async () => {
    for (const name of NAMES) {
      const path = scratch();
      const options = { keycols: [name, "cell"], datacol: "n", grid: true };
      const write = (target) => d.writeCoordArray(d.DuckDBMatrix.fromRows([[1, 2]]), target, options);
      if (["", NUL, LONG].includes(name)) await expectRefusal(path, write, name);
      else {
        await write(path);
        expect(await (await d.DuckDBMatrix.open(path)).colSums()).toEqual(Float64Array.of(1, 2));
      }
    }
  });
});

describe("ranges", () => {
  const spans = (names) => ({ start: numbered(names), end: numbered(names) });
  for (const format of ["parquet", "bed", "gff3"]) {
    const file = `out.${format}`;
    const isBed = format === "bed";
    position(`sequences in ${format}`, {
      refused: { parquet: [NUL], bed: [NUL, "", ...LINE_BREAKING], gff3: [NUL, ""] }[format],
      changes: isBed ? trimmed : undefined,
      file,
      write: (names, path) => d.writeRanges(d.granges({ seqnames: names, ...spans(names) }), path),
      read: async (path) => (await d.readRanges(path)).toFrame().pull("seqnames"),
    });
    position(`names in ${format}`, {
      refused: isBed ? [NUL, ...LINE_BREAKING] : [],
      changes: isBed ? (name) => name.trim() || null : undefined,
      file,
      write: (names, path) =>
        d.writeRanges(d.granges({ seqnames: "1", ...spans(names) }).withNames(names), path),
      read: async (path) =>
        (await d.readRanges(path, { names: { bed: "name", gff3: "Name" }[format] })).names(),
    });
  }
  for (const format of ["parquet", "gff3"]) {
    position(`metadata columns in ${format}`, {
      refused: format === "gff3" ? [""] : [],
      file: `out.${format}`,
      write: (names, path) =>
        d.writeRanges(
          d.granges({ seqnames: "1", start: [1], end: [1] }).withMcols(d.frame(columns(names))),
          path,
        ),
      read: async (path, names) => (await (await d.readRanges(path)).mcols().names()).slice(-names.length),
    });
  }
});

describe("variants", () => {
  const vcf = (samples, contigs = ["1"]) =>
    inFile("in.vcf", [
      "##fileformat=VCFv4.2",
      '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
      ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", ...samples, "last"].join(
        "\t",
      ),
      ...contigs.map((contig, i) =>
        [contig, i + 1, ".", "A", "C", ".", ".", ".", "GT", ...samples.map(() => "0/1"), "0/0"].join("\t"),
      ),
    ]);
  const samplesAfterExport = async (path) => {
    const again = scratch("again.vcf");
    await d.parquetToVcf(path, again);
    return (await d.readVcfHeader(again)).samples.slice(0, -1);
  };
  const names = IN_ONE_CELL;
  position("samples in the wide form", {
    refused: [NUL, ""],
    names,
    file: "out.parquet",
    write: (samples, path) => d.vcfToParquet(vcf(samples), path, quiet),
    async read(path, samples) {
      expect(await samplesAfterExport(path)).toEqual(samples);
      return (await (await d.readFrame(path)).names())
        .slice(7, -1)
        .map((name) => name.replace("FORMAT_GT_", ""));
    },
  });
  position("samples as partitions", {
    refused: [NUL, "", LONG],
    names,
    write: (samples, path) =>
      d.vcfToParquet(vcf(samples), path, { ...quiet, tidyFormat: true, partitionBy: "SAMPLE_ID" }),
    async read(path, samples) {
      expect((await (await d.readFrame(path)).pull("SAMPLE_ID")).sort()).toEqual([...samples, "last"].sort());
      return samplesAfterExport(path);
    },
  });
  position("contigs as partitions", {
    refused: [NUL, LONG],
    names,
    write: (contigs, path) => d.vcfToParquet(vcf([], contigs), path, { ...quiet, partitionBy: "CHROM" }),
    read: async (path) => (await d.readFrame(path)).arrange("POS").pull("CHROM"),
  });
  position("samples of an imported experiment", {
    refused: [NUL, ""],
    names,
    write: async (samples, path) => d.writeParquet(await d.importExperiment(vcf(samples), quiet), path),
    read: async (path) => (await (await d.readParquet(path)).colNames()).slice(0, -1),
  });

  test("lake tables", async () => {
    const lake = await d.attachDuckLake(scratch("catalog.ducklake"));
    const input = vcf(["s"]);
    // As in all SQL, names that differ only by case are one table's.
    const names = NAMES.filter((name) => name !== "TWIN");
    const refused = [NUL, ""];
    for (const name of names) {
      const loading = d.ducklakeLoadVcf(lake, [name], input, quiet);
      if (refused.includes(name)) await expect(loading).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
      else {
        await loading;
        expect(await (await lake.table([name])).pull("POS")).toEqual([1]);
      }
    }
    await lake.close();
  });
  position("samples as partitions of a lake", {
    names: names.filter((name) => ![NUL, "", LONG].includes(name)),
    async write(samples, path) {
      const lake = await d.attachDuckLake(path);
      await d
        .ducklakeLoadVcf(lake, "t", vcf(samples), { ...quiet, tidyFormat: true, partitionBy: "SAMPLE_ID" })
        .finally(() => lake.close());
    },
    async read(path, samples) {
      const lake = await d.attachDuckLake(path);
      const found = await (await lake.table("t")).pull("SAMPLE_ID").finally(() => lake.close());
      return samples.filter((sample) => found.includes(sample));
    },
  });
});

describe("genotypes", () => {
  const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
  const geno = (markers, samples) =>
    inFile("in.geno", [
      ["Chr", "Locus", "cM", ...samples.map(quoted), "last"].join("\t"),
      ...markers.map((marker, i) => [1, quoted(marker), i, ...samples.map(() => "B"), "D"].join("\t")),
    ]);
  position("markers", {
    refused: [NUL, ""],
    names: IN_ONE_CELL,
    write: (names, path) => d.genoToParquet(geno(names, ["s"]), path),
    read: async (path, markers) => (await d.openGeno(path)).markers({ markers }).pull("marker_id"),
  });
  position("strains", {
    refused: [NUL, ""],
    names: IN_ONE_CELL,
    write: (names, path) => d.genoToParquet(geno(["m"], names), path),
    read: async (path, samples) => (await d.openGeno(path)).genotypes({ samples }).pull("sample_id"),
  });
});

describe("export and import", () => {
  const each = (names, make) => new Map(names.map((name, i) => [name, make(i + 1)]));
  const cell = (init) =>
    new d.SingleCellExperiment({ assays: { X: [[1]] }, rowNames: ["g"], colNames: ["c"], ...init });
  const through = (file, title, make, read, rest = {}) =>
    position(`${title} in ${file}`, {
      ...rest,
      file,
      write: (names, path) => d.exportExperiment(make(names), path, quiet),
      read: async (path) => read(await d.importExperiment(path, quiet)),
    });
  const FORMATS = {
    "out.h5ad": { refused: [NUL] },
    tenx: { refused: [NUL, "", ...LINE_BREAKING], changes: trimmed },
  };
  for (const [file, rules] of Object.entries(FORMATS)) {
    through(
      file,
      "features",
      (names) => cell({ assays: { X: names.map(() => [1]) }, rowNames: names }),
      (sce) => sce.rowNames(),
      rules,
    );
    through(
      file,
      "cells",
      (names) => cell({ assays: { X: [numbered(names)] }, colNames: names }),
      (sce) => sce.colNames(),
      rules,
    );
  }
  // HDF5 has no slash, NUL or empty name, and the export warns of the underscore that it writes.
  const changes = (name) => name.replace(/[/\0]|^$/g, "_");
  const h5ad = (title, make, read, rules = { changes }) => through("out.h5ad", title, make, read, rules);
  const sorted = (names) => NAMES.map(changes).filter((name) => names.includes(name));
  h5ad(
    "levels",
    (names) =>
      cell({ assays: { X: [numbered(names)] }, colNames: undefined, colData: { group: d.factor(names) } }),
    (sce) => sce.colData.pull("group"),
    { refused: [NUL] },
  );
  h5ad(
    "columns",
    (names) => cell({ colData: columns(names) }),
    (sce) => sce.colData.names(),
  );
  h5ad(
    "assays",
    (names) => cell({ assays: new Map([["X", [[1]]], ...each(names, (i) => [[i]])]) }),
    (sce) => sorted(sce.assayNames),
  );
  h5ad(
    "embeddings",
    (names) => cell({ reducedDims: each(names, (i) => [[i]]) }),
    (sce) => sorted(sce.reducedDimNames),
  );
  h5ad(
    "graphs",
    (names) => cell({ colPairs: each(names, () => new d.Graph({ from: [0], to: [0] }, 1)) }),
    (sce) => sorted([...sce.parts.colPairs.keys()]),
  );
  h5ad(
    "metadata keys",
    (names) => cell({ metadata: Object.fromEntries(each(names, (i) => i)) }),
    (sce) => sorted(Object.keys(sce.metadata)),
  );
});
