import { invalid, type RunOptions, runOptions } from "@duckomics/core";
import { DuckDBMatrix, type GroupLabel } from "@duckomics/duckdb-array";
import { toValues } from "@duckomics/duckdb-frame/engine";
import type { ExpressionData } from "./assay.js";
import { checkLength } from "./checks.js";

/** A label for each cell or gene. `null`, `undefined` and NaN belong to no group. */
export type GroupLabels = ArrayLike<GroupLabel | null | undefined>;

/** Labels, or the name of the column of `colData` (for genes, of `rowData`) that holds them. */
export type Grouping = GroupLabels | string;

/** Whether it is one grouping, and not several by name. */
export function isGrouping(value: unknown): value is Grouping {
  return typeof value !== "object" || Array.isArray(value) || ArrayBuffer.isView(value);
}

export interface Groups {
  /** The labels that occur: a factor's in its order, numbers ascending, and text alphabetically. */
  readonly labels: readonly GroupLabel[];
  readonly names: readonly string[];
  /** Each element's place in `labels`, or -1. */
  readonly codes: Int32Array;
  readonly sizes: readonly number[];
}

export function groupsOfLabels(values: GroupLabels, levels?: readonly string[]): Groups {
  const counts = new Map<GroupLabel, number>();
  for (let i = 0; i < values.length; i++) {
    const label = values[i];
    if (label !== null && label !== undefined && !Number.isNaN(label))
      counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  const kinds = new Set([...counts.keys()].map((label) => typeof label as string));
  if (kinds.size > 1 || kinds.has("object"))
    throw invalid("Group labels must be all text, all numbers or all booleans.");
  const compare = kinds.has("string") ? new Intl.Collator("en").compare : undefined;
  const labels =
    levels?.filter((level) => counts.has(level)) ??
    [...counts.keys()].sort((a, b) => compare?.(a as string, b as string) || (a < b ? -1 : 1));
  const places = new Map<unknown, number>(labels.map((label, code) => [label, code]));
  return {
    labels,
    names: labels.map(String),
    codes: new Int32Array(values.length).map((_, i) => places.get(values[i]) ?? -1),
    sizes: labels.map((label) => counts.get(label) as number),
  };
}

/** Reads and checks the option called `option`, which groups the genes (axis 0) or cells (axis 1). */
export async function groupsOf(
  data: ExpressionData,
  axis: 0 | 1,
  option: string,
  grouping: Grouping,
  options?: RunOptions,
): Promise<Groups> {
  const noun = axis === 0 ? "genes" : "cells";
  let groups: Groups;
  if (typeof grouping !== "string") {
    checkLength(option, grouping, data.shape[axis], noun);
    groups = groupsOfLabels(grouping);
  } else if (data instanceof DuckDBMatrix) {
    throw invalid(
      `A matrix without colData has no column ${JSON.stringify(grouping)}.`,
      `Pass labels as ${option}.`,
    );
  } else {
    const table = axis === 0 ? data.rowData : data.colData;
    const [column] = (await table.select(grouping).toBatch(runOptions(options))).columns;
    groups = groupsOfLabels(toValues(column), column.type.kind === "factor" ? column.type.levels : undefined);
  }
  if (groups.labels.length === 0)
    throw invalid(
      data.shape[axis] === 0 ? `There are no ${noun} to group.` : `Every label in ${option} is missing.`,
    );
  return groups;
}

/** The cells' blocks; without any, one block of them all. */
export async function blocksOf(
  data: ExpressionData,
  options: RunOptions & { block?: Grouping },
): Promise<Groups> {
  if (options.block !== undefined) return groupsOf(data, 1, "block", options.block, options);
  const cells = data.shape[1];
  return { labels: [""], names: [""], codes: new Int32Array(cells), sizes: [cells] };
}

/** The codes as the labels that a matrix's grouped statistics take. */
export function codeLabels(codes: Int32Array): Float64Array {
  return new Float64Array(codes).map((code) => (code < 0 ? Number.NaN : code));
}

/** The positions in each group. */
export function membersOf({ codes, sizes }: Pick<Groups, "codes" | "sizes">): number[][] {
  const members = sizes.map((): number[] => []);
  for (let i = 0; i < codes.length; i++) if (codes[i] >= 0) members[codes[i]].push(i);
  return members;
}
