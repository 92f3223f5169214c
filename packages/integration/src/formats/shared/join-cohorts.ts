// Makes one cohort of several files, such as one for each chromosome. The order in which they are given plays no part.
import { invalidInput, listNames, type RunOptions, runOptions, warn } from "@duckomics/core";
import {
  type GenotypeBlock,
  newGenotypeBlock,
  placeGenotypes,
  readGenotypes,
} from "@duckomics/core/genotypes";
import { type DuckDBMatrix, matrixFromGenotypes, packedGenotypes } from "@duckomics/duckdb-array";
import { Frame } from "@duckomics/duckdb-frame";
import { batchOf, type DataType, fromValues, toValues } from "@duckomics/duckdb-frame/engine";
import { GRanges } from "@duckomics/duckdb-granges";
import { stackAssays, stackRanges, stackTables } from "../../experiment/bind/stack-parts.js";
import type { Metadata } from "../../experiment/parts/metadata.js";
import type { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import { compareChromosomes, compareTexts, type Loci, sortLoci } from "./locus-order.js";

export interface CohortFile {
  readonly path: string;
  readonly cohort: SummarizedExperiment;
}

interface Member extends CohortFile {
  readonly samples: readonly string[];
  /** The place of its first variant. */
  readonly first: { readonly chromosome: string; readonly position: number };
}

export async function joinCohorts(
  files: readonly CohortFile[],
  options: RunOptions,
): Promise<SummarizedExperiment> {
  const run = runOptions(options);
  const members: Member[] = [];
  for (const file of files) members.push(await describe(file, run));
  members.sort(
    (a, b) =>
      compareChromosomes(a.first.chromosome, b.first.chromosome) ||
      a.first.position - b.first.position ||
      compareTexts(a.path, b.path),
  );
  const samples = uniteSamples(members, run);
  const parts = members.map(({ cohort }) => cohort.parts);
  const matrices: DuckDBMatrix[] = [];
  for (const member of members) matrices.push(await alignSamples(member, samples, run));
  const joined = members[0].cohort.with({
    assays: { dosage: stackAssays(matrices, "dosage", "row") },
    rowNames: await stackTables(
      parts.map(({ rowNames }) => rowNames as Frame),
      run,
    ),
    rowData: await stackTables(
      parts.map(({ rowData }) => rowData),
      run,
    ),
    rowRanges: await stackRanges(
      parts.map(({ rowRanges }) => rowRanges),
      run,
    ),
    colNames: [...samples.keys()],
    colData: await mergeSampleData(members, samples, run),
    metadata: mergeMetadata(parts.map(({ metadata }) => metadata)),
  });

  const { rowRanges } = joined.parts;
  if (!(rowRanges instanceof GRanges)) return joined;
  const loci = await rowRanges.toArrays(run);
  const ranks = new Map(loci.seqlevels.toSorted(compareChromosomes).map((name, rank) => [name, rank]));
  const rows = sortLoci(
    loci,
    loci.seqlevels.map((name) => ranks.get(name) as number),
  );
  await checkNoRepeats(joined, members, loci, rows, run);
  return rows ? joined.subset({ rows }) : joined;
}

async function describe({ path, cohort }: CohortFile, run: RunOptions): Promise<Member> {
  const ranges = cohort.shape[0] > 0 && cohort.parts.rowRanges?.subset({ rows: [0] });
  const loci = ranges instanceof GRanges ? await ranges.toArrays(run) : undefined;
  const first = { chromosome: loci?.seqlevels[loci.seqnames[0]] ?? "", position: loci?.start[0] ?? 0 };
  return { path, cohort, first, samples: await cohort.colNames(run) };
}

/** The position of each sample that any file has. A file of chromosome Y, for one, often has only the males. */
function uniteSamples(members: readonly Member[], run: RunOptions): Map<string, number> {
  const positions = new Map<string, number>();
  for (const { path, samples } of members) {
    if (positions.size > 0 && !samples.some((name) => positions.has(name))) {
      const problem = `its samples (${listNames(samples, 3)}) are not those of ${members[0].path} (${listNames(members[0].samples, 3)}).`;
      throw invalidInput(problem, {
        file: path,
        remedy:
          "The files must have the same samples and different variants, such as one file for each chromosome.",
      });
    }
    for (const name of samples) if (!positions.has(name)) positions.set(name, positions.size);
  }
  for (const { path, samples } of members) {
    if (samples.length === positions.size) continue;
    const own = new Set(samples);
    const absent = [...positions.keys()].filter((name) => !own.has(name));
    const count = `${absent.length} of the ${positions.size} samples`;
    warn(
      run,
      `${path}: it lacks ${count}, whose calls are missing for its variants: ${listNames(absent, 4)}.`,
    );
  }
  return positions;
}

async function alignSamples(
  { cohort, samples }: Member,
  positions: ReadonlyMap<string, number>,
  run: RunOptions,
): Promise<DuckDBMatrix> {
  const dosage = cohort.assay("dosage");
  const cols = Int32Array.from(samples, (name) => positions.get(name) as number);
  if (cols.length === positions.size && cols.every((col, i) => col === i)) return dosage;
  const packed = await packedGenotypes(dosage, { ...run, polyploid: true });
  function* blocks(): Generator<GenotypeBlock> {
    for (const part of packed.parts) {
      const block = readGenotypes(part, { samples: packed.samples });
      const rows = new Int32Array(block.variants).map((_, i) => i);
      yield placeGenotypes(
        block,
        newGenotypeBlock(block.encoding, block.variants, positions.size),
        rows,
        cols,
      );
    }
  }
  return matrixFromGenotypes(blocks(), { ...run, samples: positions.size, session: cohort.session });
}

/** What any file says of each sample. Files that disagree may have mixed their samples up. */
async function mergeSampleData(
  members: readonly Member[],
  positions: ReadonlyMap<string, number>,
  run: RunOptions,
): Promise<Frame | undefined> {
  const merged = new Map<string, { type: DataType; values: unknown[]; origins: string[] }>();
  for (const { path, cohort, samples } of members) {
    const { names, columns } = await cohort.colData.toBatch(run);
    for (const [k, name] of names.entries()) {
      const column = merged.get(name) ?? {
        type: columns[k].type,
        values: Array(positions.size).fill(null),
        origins: [],
      };
      merged.set(name, column);
      for (const [i, value] of toValues(columns[k]).entries()) {
        const at = positions.get(samples[i]) as number;
        if (value === null || value === column.values[at]) continue;
        if (column.values[at] !== null) {
          const problem = `the ${name} of ${JSON.stringify(samples[i])} is ${value}, and ${column.values[at]} with ${column.origins[at]}.`;
          throw invalidInput(problem, { file: path, remedy: "Correct one of their lists of samples." });
        }
        if (columns[k].type.kind !== column.type.kind) column.type = { kind: "string" };
        [column.values[at], column.origins[at]] = [value, path];
      }
    }
  }
  const columns = [...merged].map(([name, { type, values }]) => {
    const cells = type.kind === "string" ? values.map((value) => value?.toString()) : values;
    return [name, fromValues(cells, type)] as const;
  });
  return Frame.fromBatch({ ...batchOf(new Map(columns)), length: positions.size }, members[0].cohort.session);
}

/** The first file's, with the declarations that only the other headers have, such as their own chromosomes. */
function mergeMetadata(all: readonly Metadata[]): Metadata {
  const [first, ...others] = all.flatMap(({ vcf_header: text }) =>
    typeof text === "string" ? [text.trimEnd().split("\n")] : [],
  );
  const metadata: Metadata = Object.assign({}, ...all.toReversed());
  if (!first) return metadata;
  const keyOf = (line: string): string | undefined => /^##\w+=<ID=[^,>]*/.exec(line)?.[0];
  const known = new Set([undefined, ...first.map(keyOf)]);
  const added = others.flat().filter((line) => known.size < known.add(keyOf(line)).size);
  const end = first.findLastIndex((line) => line.startsWith("##")) + 1;
  return {
    ...metadata,
    vcf_header: `${[...first.slice(0, end), ...added, ...first.slice(end)].join("\n")}\n`,
  };
}

/** A variant that two files have would be tested twice, as happens when a pattern also matches their merged copy. */
async function checkNoRepeats(
  joined: SummarizedExperiment,
  members: readonly Member[],
  { seqlevels, seqnames, start }: Loci,
  order: Int32Array | undefined,
  run: RunOptions,
): Promise<void> {
  let total = 0;
  const ends = members.map(({ cohort }) => (total += cohort.shape[0]));
  const fileOf = (row: number): number => ends.findIndex((end) => row < end);
  const rowAt = (i: number): number => (order ? order[i] : i);
  // The rows at places that more than one file has.
  const rows: number[] = [];
  for (let from = 0, to = 1; from < total; from = to++) {
    while (
      to < total &&
      start[rowAt(to)] === start[rowAt(from)] &&
      seqnames[rowAt(to)] === seqnames[rowAt(from)]
    )
      to++;
    if (to - from > 1 && fileOf(rowAt(from)) !== fileOf(rowAt(to - 1)))
      for (let i = from; i < to; i++) rows.push(rowAt(i));
  }
  if (rows.length === 0) return;
  const shared = joined.subset({ rows });
  const alleles = (await shared.rowData.names(run)).filter((name) => name === "REF" || name === "ALT");
  const names = await shared.rowNames(run);
  const described = alleles.length > 0 ? await shared.rowData.select(...alleles).toRows(run) : undefined;
  const seen = new Map<string, number>();
  for (const [i, row] of rows.entries()) {
    const place = `${seqlevels[seqnames[row]]}:${start[row]}`;
    const key = JSON.stringify([place, described && start[row] > 0 ? described[i] : names[i]]);
    const earlier = seen.get(key) ?? fileOf(row);
    seen.set(key, earlier);
    if (earlier === fileOf(row)) continue;
    throw invalidInput(
      `${members[earlier].path} also has its variant ${JSON.stringify(names[i])}, at ${place}.`,
      {
        file: members[fileOf(row)].path,
        remedy: "Give each variant in one file only.",
      },
    );
  }
}
