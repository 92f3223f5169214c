import {
  checkNumber,
  checkOptions,
  invalid,
  namedKernel,
  type RunOptions,
  runOptions,
} from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import { type BytesColumn, batchOf, type Column, fromValues, toValues } from "@duckomics/duckdb-frame/engine";
import { orderOf } from "@duckomics/numerics/statistics";
import type { Cohort } from "../inputs/cohort.js";
import { readSignificance } from "../inputs/significance.js";
import { variantNames } from "../inputs/variants.js";
import { allPositions, openStudy } from "../scan/open-study.js";
import type { clumpRegion } from "./kernels.js";
import { checkWindow, cutRegions, runOnRegions } from "./regions.js";

const CLUMP = namedKernel<typeof clumpRegion>(new URL("./kernels.js", import.meta.url), "clumpRegion");

export interface ClumpOptions extends RunOptions {
  /** The highest p-value of a lead variant. By default 1e-4. */
  p1?: number;
  /** The highest p-value of a clump's other members. By default 0.01. */
  p2?: number;
  /** The lowest r² of a member with its lead. By default 0.5. */
  r2?: number;
  /** The greatest distance of a member from its lead, in bases. By default 250,000. */
  window?: number;
}

export interface ClumpRow {
  /** Of the lead variant. */
  name: string;
  /** Its position in the cohort. */
  row: number;
  CHROM: string;
  POS: number | null;
  P: number;
  /** The span of the lead and its members. */
  START: number | null;
  END: number | null;
  /** The other variants' names, in order of position. */
  members: string[];
}

const checkClumpOptions = checkOptions<ClumpOptions>()("p1", "p2", "r2", "window");

/**
 * Groups significant variants into loci, best first. The best variant left leads a clump, and takes those that are
 * near it and in LD with it. `results` has the columns `name` and `P`, as that of `associate` has, in any order.
 */
export async function clump<Row>(
  cohort: Cohort,
  results: Frame<Row>,
  options: ClumpOptions = {},
): Promise<Frame<ClumpRow>> {
  const { p1 = 1e-4, p2 = 0.01, r2 = 0.5, window = 250_000 } = checkClumpOptions(options);
  for (const [name, value] of Object.entries({ p1, p2, r2 })) checkNumber(name, value, "from 0 to 1");
  checkWindow(window);
  const study = await openStudy("clump", cohort, options);
  const { loci } = study;
  const run = runOptions(options);
  const significance = await readSignificanceByVariant(cohort, results, run);
  const [leadLevel, memberLevel] = [-Math.log10(p1), -Math.log10(p2)];
  const bestFirst = (rows: ArrayLike<number>): Int32Array =>
    orderOf(Float64Array.from(rows, (row) => -significance[row]));

  const candidates = allPositions(cohort.shape[0]).filter(
    (row) => significance[row] >= Math.min(leadLevel, memberLevel),
  );
  const tasks = cutRegions(loci, candidates, window)
    .map((rows) => ({
      rows,
      leads: bestFirst(rows).filter((place) => significance[rows[place]] >= leadLevel),
    }))
    .filter(({ leads }) => leads.length > 0);
  const clumps = new Map<number, number[]>();
  for await (const [rows, leadOf] of runOnRegions(study, CLUMP, { window, r2 }, tasks, {
    ...run,
    stage: "Clumping",
  })) {
    for (const [place, lead] of leadOf.entries()) {
      if (lead < 0 || (place !== lead && significance[rows[place]] < memberLevel)) continue;
      if (!clumps.has(rows[lead])) clumps.set(rows[lead], []);
      clumps.get(rows[lead])?.push(rows[place]);
    }
  }

  const unsorted = [...clumps.keys()].sort((a, b) => a - b);
  const leads = Array.from(bestFirst(unsorted), (i) => unsorted[i]);
  const groups = leads.map((lead) => clumps.get(lead) as number[]);
  const rows = groups.flat();
  const { columns } = await (await variantNames(cohort, run)).subset({ rows }).toBatch(run);
  const names = new Map(toValues<string>(columns[0]).map((name, i) => [rows[i], name]));
  const positions = (chosen: number[]): Column =>
    fromValues(
      chosen.map((row) => loci.position[row]),
      { kind: "int64" },
    );
  const text = { kind: "string" } as const;
  const table = batchOf({
    name: fromValues(
      leads.map((row) => names.get(row)),
      text,
    ),
    row: Int32Array.from(leads),
    CHROM: fromValues(
      leads.map((row) => loci.chromosomeNames[loci.chromosome[row]]),
      text,
    ),
    POS: positions(leads),
    P: Float64Array.from(leads, (row) => 10 ** -significance[row]),
    START: positions(groups.map((group) => group[0])),
    END: positions(groups.map((group) => group[group.length - 1])),
    members: fromValues(
      groups.map((group, i) => group.filter((row) => row !== leads[i]).map((row) => names.get(row))),
      { kind: "list", item: text },
    ),
  });
  return Frame.fromBatch(table, cohort.session);
}

/** Each variant's -log10 p. Rows meet by name, and variants that share a name meet their rows in order. */
async function readSignificanceByVariant<Row>(
  cohort: Cohort,
  results: Frame<Row>,
  options: RunOptions,
): Promise<Float64Array> {
  const values = await readSignificance("clump", results, options);
  const [given] = (await (results as unknown as Frame).select("name").toBatch(options)).columns;
  const [own] = (await (await variantNames(cohort, options)).toBatch(options)).columns;
  if (isSameText(given, own)) return values;
  const rowsOf = new Map<unknown, number[]>();
  for (const [row, name] of toValues(given).entries()) {
    if (!rowsOf.has(name)) rowsOf.set(name, []);
    rowsOf.get(name)?.push(row);
  }
  const names = toValues(own);
  if (values.length > 0 && !names.some((name) => rowsOf.has(name)))
    throw invalid("No name in the results matches a variant in the cohort.");
  return Float64Array.from(names, (name) => values[rowsOf.get(name)?.shift() ?? -1] ?? Number.NaN);
}

/** Makes no strings, of which there may be ten million. */
function isSameText(a: Column, b: Column): boolean {
  if (a.layout !== "bytes" || b.layout !== "bytes" || a.length !== b.length) return false;
  const text = ({ bytes, offsets, length }: BytesColumn): Uint8Array =>
    bytes.subarray(offsets[0], offsets[length]);
  return Buffer.compare(text(a), text(b)) === 0;
}
