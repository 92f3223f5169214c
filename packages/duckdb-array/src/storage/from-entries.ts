import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type DuckomicsError, invalid, mapConcurrent, renamePath } from "@duckomics/core";
import {
  defaultSession,
  type Execution,
  literalPath,
  type NumberArray,
  type OpenOptions,
  type Sql,
  sql,
} from "@duckomics/duckdb-frame/engine";
import { queryEntries } from "../entries/entry-sql.js";
import { checkValuesFit, toIndices } from "../entries/from-memory.js";
import { duplicateEntry, type Entries, MAX_INT32, withoutZeros } from "../kernels/entries.js";
import { rangeOf, sortDistinct } from "../kernels/sort.js";
import { type AxisLabels, axisName, checkShape, type Plan } from "../plan/plan.js";
import { isWhole, narrowestType, packValues, type ValueType, widerType } from "../plan/value-type.js";
import { gatherParts, type PartBuffer } from "./part-buffer.js";
import { copyPart, indexTypeFor, orderMetadata, type PartLayout, spanOf, writePart } from "./part-writer.js";
import { ASSAY_COLUMNS, planOverTemporaryParts } from "./temporary-parts.js";

/** Entries of a matrix, with 0-based positions. NaN is missing. The arrays may be reused for the next block. */
export interface EntryBlock {
  readonly rows: NumberArray;
  readonly cols: NumberArray;
  readonly values: NumberArray;
}

export interface FromEntriesOptions extends OpenOptions {
  /** A function is called after the last block. */
  shape: readonly number[] | (() => readonly number[]);
  labels?: AxisLabels;
  /** By default int32, int64 or float64: the first that holds all the values. */
  valueType?: ValueType;
  /** The file that the entries come from, for errors. */
  file?: string;
}

interface Part {
  readonly file: string;
  readonly layout: PartLayout;
  readonly firstColumn: number;
  readonly lastColumn: number;
  readonly hasZeros: boolean;
}

/** What `matrixFromEntries` is made of. */
export async function planFromEntries(
  blocks: AsyncIterable<EntryBlock> | Iterable<EntryBlock>,
  options: FromEntriesOptions,
): Promise<Plan> {
  const { session = defaultSession(), signal, labels } = options;
  const stated = typeof options.shape === "function" ? undefined : checkShape(options.shape, 2);
  return planOverTemporaryParts({ session, labels }, (folder) => {
    const extents = [0, 0];
    const writer = new PartList(folder, options);
    return session.execute(
      async (execution) => {
        const first = await writer.write(execution, checked(blocks, stated, extents, options));
        const shape = stated ?? checkShape((options.shape as () => number[])(), 2);
        for (const axis of [0, 1])
          if (extents[axis] > 0) toIndices([extents[axis] - 1], shape[axis], axisName(axis, 2));
        return { shape, files: await writer.finish(execution, first, shape) };
      },
      { signal },
    );
  });
}

/** The blocks, checked. `extents` grows to cover them. */
async function* checked(
  blocks: AsyncIterable<EntryBlock> | Iterable<EntryBlock>,
  shape: readonly number[] | undefined,
  extents: number[],
  { valueType, signal }: FromEntriesOptions,
): AsyncGenerator<Entries> {
  for await (const { rows, cols, values } of blocks) {
    signal?.throwIfAborted();
    if (rows.length !== values.length || cols.length !== values.length) {
      throw invalid(`A block has ${rows.length} rows, ${cols.length} columns and ${values.length} values.`);
    }
    if (values.length === 0) continue;
    const coords = [rows, cols].map((positions, axis) => {
      const extent = shape?.[axis] ?? Number.POSITIVE_INFINITY;
      const [min, max] = rangeOf(positions);
      extents[axis] = Math.max(extents[axis], max + 1);
      const isSound =
        positions instanceof Int32Array && min >= 0 && max < extent && (!shape || extent <= MAX_INT32);
      return isSound ? positions : toIndices(positions, extent, axisName(axis, 2));
    });
    if (valueType) checkValuesFit(values, valueType);
    yield { coords, values: packValues(values, valueType ?? narrowestType(values)) };
  }
}

class PartList {
  readonly #folder: string;
  readonly #options: FromEntriesOptions;
  #valueType: ValueType;
  #files = 0;

  constructor(folder: string, options: FromEntriesOptions) {
    this.#folder = folder;
    this.#options = options;
    this.#valueType = options.valueType ?? "int32";
  }

  /** Writes parts that are each sorted. Zeros stay for now, since a duplicate in another part must show. */
  async write(execution: Execution, blocks: AsyncIterable<Entries>): Promise<Part[]> {
    const parts: Part[] = [];
    const spare: PartBuffer[] = [];
    await mapConcurrent(gatherParts(blocks, spare), async (buffer) => {
      const entries = sortDistinct(buffer.entries, [1, 0], (at) => this.#duplicate(at));
      const { coords, values } = entries;
      if (!this.#options.valueType) this.#valueType = widerType(this.#valueType, narrowestType(values));
      const indexType = coords.some((positions) => positions instanceof Float64Array) ? "int64" : "int32";
      const layout: PartLayout = {
        ...ASSAY_COLUMNS,
        indexType,
        valueType: this.#valueType,
        valueSpan: isWhole(this.#valueType) ? spanOf(values) : undefined,
      };
      const file = this.#nextFile();
      parts.push({
        file,
        layout,
        firstColumn: coords[1][0],
        lastColumn: coords[1][values.length - 1],
        hasZeros: values.includes(0),
      });
      await writePart(execution, entries, file, layout);
      spare.push(buffer);
    });
    return parts;
  }

  /** Merges parts that overlap, and brings all to one type. Gives the files in order. */
  async finish(execution: Execution, written: readonly Part[], shape: readonly number[]): Promise<string[]> {
    const overlap = written.some((part, i) => i > 0 && part.firstColumn <= written[i - 1].lastColumn);
    const parts = overlap ? await this.write(execution, this.#merged(execution, written, shape)) : written;
    if (overlap) await Promise.all(written.map(({ file }) => rm(file)));
    const layout: PartLayout = {
      ...ASSAY_COLUMNS,
      indexType: indexTypeFor(shape),
      valueType: this.#valueType,
    };
    for (const {
      file,
      layout: { indexType, valueType, valueSpan },
      hasZeros,
    } of parts) {
      if (indexType === layout.indexType && valueType === layout.valueType && !hasZeros) continue;
      const widened = this.#nextFile();
      await execution.run(
        copyPart(
          sql`${scan([file])} WHERE value IS DISTINCT FROM 0`,
          widened,
          { ...layout, valueSpan },
          orderMetadata(layout),
        ),
      );
      renamePath(widened, file);
    }
    return parts.map(({ file }) => file);
  }

  async *#merged(
    execution: Execution,
    parts: readonly Part[],
    shape: readonly number[],
  ): AsyncGenerator<Entries> {
    let previous: number[] = [];
    const query = sql`${scan(parts.map(({ file }) => file))} ORDER BY index2, index1`;
    for await (const entries of queryEntries(execution, query, shape)) {
      const [rows, cols] = entries.coords;
      if (rows[0] === previous[0] && cols[0] === previous[1] && rows.length > 0)
        throw this.#duplicate(previous);
      previous = [rows[rows.length - 1], cols[cols.length - 1]];
      yield withoutZeros(sortDistinct(entries, [1, 0], (at) => this.#duplicate(at)));
    }
  }

  #nextFile(): string {
    return join(this.#folder, `part-${this.#files++}.parquet`);
  }

  #duplicate(coordinates: number[]): DuckomicsError {
    return duplicateEntry(coordinates, this.#options.file);
  }
}

function scan(files: readonly string[]): Sql {
  return sql`SELECT __feature__ AS index1, __sample__ AS index2, value
    FROM read_parquet(${files.map(literalPath)}, union_by_name = true, hive_partitioning = false)`;
}
