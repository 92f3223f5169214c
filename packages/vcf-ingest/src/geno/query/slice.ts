import { DuckomicsError, invalid, listNames } from "@duckomics/core";
import {
  allOf,
  type Execution,
  id,
  type Sql,
  sql,
  toFloat64,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import { callsIn, partsWith, type StoredPanel, scanParts, selectTable, unionAll } from "./stored-panel.js";

/** Some of the markers and samples of the open panels. Every condition that is given must hold. */
export interface GenoSlice {
  /** By default every panel. */
  dataset?: string | readonly string[];
  /** Marker names. A repeated name picks each of its markers. */
  markers?: string | readonly string[];
  chr?: string | readonly string[];
  /** From and to, both included. */
  Mb?: readonly [number, number];
  cM?: readonly [number, number];
  samples?: string | readonly string[];
}

/** One panel's share of a slice. */
export interface PanelSlice {
  readonly panel: StoredPanel;
  /** The chosen rows of `markers`, in order. */
  readonly markers: Sql;
  /** The chosen rows of `genotypes`, in order. */
  readonly calls: Sql;
  /** The stored rows of the chosen markers, with every sample, for use after FROM. */
  readonly stored: Sql;
  /** The `sample_index` of each chosen sample. */
  readonly samples: readonly number[];
  readonly markerCount: number;
}

/** Each option that names markers, the column that it filters, and what a message calls its names. */
const NAME_FILTERS = [
  ["markers", "marker_id", "marker"],
  ["chr", "chr", "chromosome"],
] as const;

/** Finds a slice's markers first, so that only the parts and row groups with their calls are read. */
export async function resolveSlice(
  execution: Execution,
  open: readonly StoredPanel[],
  slice: GenoSlice,
): Promise<PanelSlice[]> {
  const datasets = namesOf(slice.dataset);
  const ids = open.map(({ info }) => info.datasetId);
  requireNames("panel", datasets, ids);
  const panels = open.filter(({ info }) => datasets?.includes(info.datasetId) ?? true);
  if (panels.length === 0) throw invalid("dataset must name at least one panel.");
  const samples = namesOf(slice.samples);
  const allSamples = panels.flatMap(({ info }) => info.samples);
  requireNames("sample", samples, allSamples);
  const wanted = samples && new Set(samples);

  const conditions = markerConditions(slice);
  const found = conditions.length > 0 ? await findMarkers(execution, panels, slice, allOf(conditions)) : [];
  return panels.map((panel, i) => {
    const { info } = panel;
    const markers: number[] | undefined = found[i];
    const chosen = info.samples.flatMap((name, place) => ((wanted?.has(name) ?? true) ? [place + 1] : []));
    const markerCount = markers?.length ?? info.markerCount;
    const byMarker = markers ? [isAmong("marker_index", markers)] : [];
    const bySample = wanted ? [isAmong("sample_index", chosen)] : [];
    const parts = markers ? partsWith(panel, markers) : panel.genotypes.files;
    const stored = sql`(FROM ${scanParts(panel, parts)} WHERE ${allOf(byMarker)})`;
    return {
      panel,
      markers: sql`${selectTable(panel, "markers", panel.markers.scan)} WHERE ${allOf(byMarker)}`,
      calls: sql`${selectTable(panel, "genotypes", callsIn(panel, stored, markerCount))} WHERE ${allOf(bySample)}`,
      stored,
      samples: chosen,
      markerCount,
    };
  });
}

/** A filter for ascending indices. Unlike a long IN list, which becomes a join, it keeps the rows in order. */
function isAmong(column: string, indices: readonly number[]): Sql {
  if (indices.length === 0) return sql`FALSE`;
  const first = indices[0];
  const last = indices[indices.length - 1];
  const span = sql`${id(column)} BETWEEN ${first} AND ${last}`;
  if (indices.length === last - first + 1) return span;
  const bits = Buffer.alloc(last - first + 1, "0");
  for (const index of indices) bits.write("1", index - first);
  // Clamped, since DuckDB may try this condition before the span.
  const place = sql`least(greatest(${id(column)}, ${first}), ${last}) - ${first}`;
  return sql`${span} AND get_bit(${bits.toString()}::BIT, ${place}) = 1`;
}

function markerConditions(slice: GenoSlice): Sql[] {
  const conditions = NAME_FILTERS.flatMap(([option, column]) => {
    const names = namesOf(slice[option]);
    if (names?.length === 1) return sql`${id(column)} = ${names[0]}`;
    return names ? sql`${id(column)} IN (SELECT unnest(${names}::VARCHAR[]))` : [];
  });
  for (const unit of ["Mb", "cM"] as const) {
    const range = slice[unit];
    if (range === undefined) continue;
    if (range.length !== 2 || !range.every((end) => typeof end === "number") || !(range[0] <= range[1])) {
      throw invalid(`${unit} must be [from, to] with from no greater than to, not ${JSON.stringify(range)}.`);
    }
    conditions.push(sql`${id(unit)} BETWEEN ${range[0]} AND ${range[1]}`);
  }
  return conditions;
}

/** The matching `marker_index` values of each panel. A name that no panel has is an error. */
async function findMarkers(
  execution: Execution,
  panels: readonly StoredPanel[],
  slice: GenoSlice,
  condition: Sql,
): Promise<number[][]> {
  const all = unionAll(panels.map(({ markers }, i) => sql`SELECT ${i} AS panel, * FROM ${markers.scan}`));
  const { columns } = await execution.query(sql`SELECT panel, marker_index FROM (${all}) WHERE ${condition}`);
  const [owners, indices] = columns.map((column) => toFloat64(column));
  const found = panels.map((): number[] => []);
  for (const [row, owner] of owners.entries()) found[owner].push(indices[row]);

  for (const [option, column, what] of NAME_FILTERS) {
    const names = namesOf(slice[option]);
    if (!names || (names.length === 1 && indices.length > 0)) continue;
    const known = await execution.query(sql`
      SELECT ${id(column)} FROM (${all}) WHERE ${id(column)} IS NOT NULL
      GROUP BY ALL ORDER BY min(panel), min(marker_index), 1`);
    requireNames(what, names, toValues<string>(known.columns[0]) as string[]);
  }
  return found.map((list) => list.sort((a, b) => a - b));
}

function namesOf(names: string | readonly string[] | undefined): string[] | undefined {
  return names === undefined ? undefined : [names].flat().map(String);
}

function requireNames(what: string, wanted: readonly string[] | undefined, known: readonly string[]): void {
  const names = new Set(wanted && known);
  const absent = wanted?.filter((name) => !names.has(name)) ?? [];
  if (absent.length === 0) return;
  throw new DuckomicsError("NOT_FOUND", `There is no ${what} ${listNames(absent)}.`, {
    remedy: `Names are matched exactly, and these exist: ${listNames([...names], 5)}.`,
  });
}
