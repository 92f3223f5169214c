// Three versions of every kind of data. Each has other values and another number of rows and parts.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBMatrix, frame, granges, SingleCellExperiment, SummarizedExperiment } from "duckomics";

export const [OLD, NEW, RIVAL] = [0, 1, 2];

const ROWS = [200, 3000, 1000];
const PARTS = [2, 4, 3];

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
/** From 1 up, and hard to compress. */
const value = (version, i) => 1 + (((i + 1) ** 2 * 7919 + version * 104_729) % 999_983);
export const names = (version, count = ROWS[version]) => times(count, (i) => `v${version}_${i}`);

export const rows = (version) =>
  names(version).map((name, i) => ({ name, part: `p${i % PARTS[version]}`, value: value(version, i) }));

export const table = (version) => frame(rows(version));

export const blocks = (version) =>
  times(PARTS[version], (part) => rows(version).filter((_, i) => i % PARTS[version] === part));

export const matrix = (version) =>
  DuckDBMatrix.fromRows(times(2, (row) => times(ROWS[version], (i) => value(version, 2 * i + row))));

export const experiment = (version) =>
  new SummarizedExperiment({
    assays: { counts: matrix(version) },
    rowNames: ["TP53", "MYC"],
    colNames: names(version),
    colData: table(version).select("value"),
  });

export function ranges(version) {
  const start = rows(version).map((row) => row.value);
  return granges({ seqnames: "chr1", start, end: start.map((position) => position + 9) });
}

/** Two kinds of cell, which is enough to cluster. */
export function cells(version) {
  const count = 50 + 10 * version;
  const counts = times(60, (gene) =>
    times(count, (cell) => value(version, gene * count + cell) % (gene % 2 === cell % 2 ? 20 : 4)),
  );
  return new SingleCellExperiment({
    assays: { counts },
    rowNames: times(60, (gene) => `G${gene}`),
    colNames: names(version, count),
  });
}

/** Writes each version's input files into `folder`, as `<version>.<extension>`. */
export function saveInputs(folder) {
  mkdirSync(folder, { recursive: true });
  for (const version of [OLD, NEW, RIVAL]) {
    const save = (extension, lines) =>
      writeFileSync(join(folder, `${version}.${extension}`), `${lines.flat().join("\n")}\n`);
    const all = rows(version);
    const chromosome = (i) => 1 + Math.floor((i * PARTS[version]) / all.length);
    const vcf = (padding) => [
      "##fileformat=VCFv4.3",
      '##INFO=<ID=DP,Number=1,Type=Integer,Description="">',
      "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO",
      all.map((row, i) =>
        [chromosome(i), 3 * i + version + 1, row.name, `A${padding}`, "C", ".", ".", `DP=${row.value}`].join(
          "\t",
        ),
      ),
    ];
    save("vcf", vcf(""));
    // Past the megabyte from which a conversion starts workers.
    save("large.vcf", vcf(version === OLD ? "" : "T".repeat(1500)));
    save("csv", ["gene,a,b", all.map((row, i) => `${row.name},${row.value},${i}`)]);
    save("geno", [
      ["@name:RI", "@type:riset", "@mat:B", "@pat:D", "@het:H", "@unk:U", "Chr\tLocus\tcM\tMb\tS1\tS2"],
      all.map((row, i) => [chromosome(i), row.name, i, i, "BD"[row.value % 2], "D"].join("\t")),
    ]);
  }
}
