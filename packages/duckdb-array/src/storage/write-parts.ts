import { constants } from "node:fs";
import { copyFile, link, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { checkOptions, invalid, listNames, mapConcurrent, type RunOptions } from "@duckomics/core";
import { type Execution, type NamedType, type ParquetSource, sql } from "@duckomics/duckdb-frame/engine";
import type { DuckDBArray } from "../api/array.js";
import { estimateNonZeros, nonZeroStream } from "../entries/filled-stream.js";
import type { EncodedLines } from "../kernels/encode-scan.js";
import { type Entries, shiftIndices } from "../kernels/entries.js";
import { bindPlans, piecesOf } from "../plan/bind.js";
import { isZero, typeOf } from "../plan/expression.js";
import type { Plan } from "../plan/plan.js";
import { fillOf } from "../plan/program.js";
import { packValues } from "../plan/value-type.js";
import { checkColumnNames } from "./attach.js";
import { encodeView } from "./encode-view.js";
import type { CoordColumns } from "./footers.js";
import { DESCRIPTION_KEY, ORDER_KEY } from "./footers.js";
import { splitOnGrid } from "./grid.js";
import type { ParquetEntrySource } from "./parquet-source.js";
import {
  type EncodedGroup,
  encodedColumns,
  encodeGroups,
  fieldsOf,
  indexTypeFor,
  inGroups,
  inParts,
  orderMetadata,
  orderOf,
  type PartLayout,
  partCutter,
  ROW_GROUP_ENTRIES,
  rowGroupEntriesByRow,
  writeGroups,
  writePart,
} from "./part-writer.js";

export interface WritePartsOptions extends CoordColumns, RunOptions {
  /** The stored order of the columns. By default the keys from last to first, and then the value. */
  columnOrder?: readonly string[];
  /** Links the stored parts that it keeps instead of copying them, for a folder that is to replace theirs. */
  linkParts?: boolean;
  /** Sorts by the first axis, so that one row is quick to read and one column is not. */
  byRow?: boolean;
}

/** Where a write's entries go within a larger stored array. */
export interface Placement {
  /** Of the whole array. */
  readonly shape: readonly number[];
  readonly offsets?: readonly number[];
  readonly firstPart?: number;
  /** The extents of a grid's cells. */
  readonly grid?: readonly number[];
  /** For the footer of the first part. */
  readonly metadata?: Record<string, string>;
}

const checkPartsOptions = checkOptions<WritePartsOptions>()(
  "keycols",
  "datacol",
  "columnOrder",
  "linkParts",
  "byRow",
);

/**
 * Fills a folder with `part-<n>.parquet`, at least one, sorted by the last axis unless `byRow`, and gives their columns.
 * It is not atomic: aim it inside a staging folder. `writeCoordArray` is the one for everyday use.
 */
export async function writeCoordParts(
  array: DuckDBArray,
  folder: string,
  options: WritePartsOptions,
): Promise<NamedType[]> {
  checkPartsOptions(options);
  const { plan } = array;
  const layout = layoutOf(plan, options);
  await plan.session.execute(async (execution) => {
    await mkdir(folder, { recursive: true });
    const { shape } = plan;
    // A stored array with others bound after it keeps its parts, and only the others are encoded.
    const last = shape.length - 1;
    const [head, ...tail] = isZero(fillOf(plan.expression)) && !layout.byRow ? piecesOf(plan, last) : [plan];
    const firstPart = await copyParts(execution, head, folder, layout, options.linkParts);
    if (firstPart === 0) return encodeParts(execution, plan, folder, layout, { shape });
    if (tail.length === 0) return;
    const offsets = shape.map((_, axis) => (axis === last ? head.shape[last] : 0));
    await encodeParts(execution, bindPlans(tail, last), folder, layout, { shape, offsets, firstPart });
  }, options);
  return fieldsOf(layout);
}

export function layoutOf(plan: Plan, options: WritePartsOptions): PartLayout {
  const { keycols, datacol, columnOrder = [...keycols.toReversed(), datacol] } = options;
  checkColumnNames(options, plan.shape.length);
  const names = [...keycols, datacol];
  if (columnOrder.length !== names.length || !names.every((name) => columnOrder.includes(name))) {
    throw invalid(`columnOrder must list ${listNames(names)}, once each.`);
  }
  return {
    keycols,
    datacol,
    columnOrder,
    indexType: indexTypeFor(plan.shape),
    valueType: typeOf(plan.expression),
    ...(options.byRow && { byRow: true, rowGroupEntries: rowGroupEntriesByRow(estimateNonZeros(plan)) }),
  };
}

export async function encodeParts(
  execution: Execution,
  plan: Plan,
  folder: string,
  layout: PartLayout,
  placement: Placement,
): Promise<void> {
  const { shape, offsets, grid } = placement;
  let { firstPart: part = 0, metadata } = placement;
  const order = orderOf(layout);
  const [major] = order;
  const { signal, onProgress } = execution.options;
  const report = (line: number): void =>
    onProgress?.({ stage: "Writing an array", fraction: line / plan.shape[major] });
  async function* blocks(reading: Execution): AsyncGenerator<Entries> {
    for await (const { coords, values } of nonZeroStream(reading, plan, order)) {
      if (values.length > 0) report(coords[major][0]);
      yield {
        coords: offsets
          ? coords.map((positions, axis) => shiftIndices(positions, offsets[axis], shape[axis]))
          : coords,
        values: packValues(values, layout.valueType),
      };
    }
  }
  const nextPart = (path = ""): { file: string; footer: Record<string, string> } => {
    const footer = { ...orderMetadata(layout), ...metadata };
    metadata = undefined;
    return { file: join(folder, path, `part-${part++}.parquet`), footer };
  };
  async function* placed(results: AsyncIterable<EncodedLines[]>): AsyncGenerator<EncodedGroup> {
    const startsPart = partCutter();
    for await (const groups of results) {
      for (const { group, firstLine, lastLine } of groups) {
        report(firstLine);
        yield { group, startsPart: startsPart(group.rows, firstLine, lastLine) };
      }
    }
  }
  const write = async (reading: Execution): Promise<void> => {
    const columns = !grid && encodedColumns(layout);
    const groupEntries = layout.rowGroupEntries ?? ROW_GROUP_ENTRIES;
    const encoded = columns && !offsets && (await encodeView(reading, plan, order, columns, groupEntries));
    if (encoded) return writeGroups(placed(encoded), columns, nextPart);
    if (columns)
      return encodeGroups(
        execution,
        inGroups(blocks(reading), layout),
        estimateNonZeros(plan),
        columns,
        nextPart,
      );
    await mapConcurrent(inParts(blocks(reading), shape.length, major), async (entries) => {
      const cells = grid ? splitOnGrid(entries, grid, layout.keycols) : [{ path: "", entries }];
      for (const cell of cells) {
        await mkdir(join(folder, cell.path), { recursive: true });
        const { file, footer } = nextPart(cell.path);
        await writePart(execution, cell.entries, file, layout, footer);
      }
    });
  };
  // Progress goes by position, so the query that reads must not report its own.
  await plan.session.execute(write, { signal });
}

/** Copies the files of an untouched array, if they are our own and just what would be written, and counts them. */
async function copyParts(
  execution: Execution,
  { expression }: Plan,
  folder: string,
  layout: PartLayout,
  linkParts = false,
): Promise<number> {
  if (expression.kind !== "input" || !isZero(expression.fill) || !("files" in expression.view.source))
    return 0;
  const { axes, selections } = expression.view;
  const { files, order } = expression.view.source as ParquetEntrySource;
  const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
  const isCopy =
    !files.parquet.remote &&
    selections.every(({ isAll }) => isAll) &&
    same(
      axes.map((axis) => files.keycols[axis]),
      layout.keycols,
    ) &&
    same(
      order,
      orderOf(layout).map((axis) => axes[axis]),
    ) &&
    files.datacol === layout.datacol &&
    same(files.parquet.fields, fieldsOf(layout)) &&
    files.footers.length > 0 &&
    files.footers.every(({ metadata }) => metadata.has(ORDER_KEY) && !metadata.has(DESCRIPTION_KEY));
  if (!isCopy) return 0;
  let part = 0;
  const nextFile = (): string => join(folder, `part-${part++}.parquet`);
  await copyStoredFiles(
    execution,
    files.parquet,
    files.footers.map(({ file }) => file),
    nextFile,
    linkParts,
  );
  return part;
}

/** Copies or links some of a source's files, each to the path that `nextFile` gives. */
export async function copyStoredFiles(
  execution: Execution,
  parquet: ParquetSource,
  files: readonly string[],
  nextFile: () => string,
  linkParts = false,
): Promise<void> {
  // Queries that name the files fail if these were replaced, before the copy or during it.
  const verify = sql`FROM ${parquet.scanWith({ files: [files[0]], unchecked: true })} LIMIT 0`;
  await execution.run(verify, {});
  for (const file of files) {
    execution.options.signal?.throwIfAborted();
    const target = nextFile();
    // A copy gets a checksum of its own, which must not vouch for damage. A link keeps its original's.
    const copy = async (): Promise<void> => {
      await parquet.checkWhole(file, execution.options.signal);
      await copyFile(file, target, constants.COPYFILE_FICLONE);
    };
    await (linkParts ? link(file, target).catch(copy) : copy());
  }
  await execution.run(verify, {});
}
