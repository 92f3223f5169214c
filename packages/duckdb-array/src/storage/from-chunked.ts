import { join } from "node:path";
import { invalid, invalidInput } from "@duckomics/core";
import { defaultSession, type NumberArray, type OpenOptions } from "@duckomics/duckdb-frame/engine";
import { checkPointers } from "../entries/from-memory.js";
import type { ChunkedArray } from "../kernels/chunked-array.js";
import type { ColumnRun } from "../kernels/compressed-columns.js";
import { lowerBound } from "../kernels/entries.js";
import { ENCODE_COMPRESSED, MIN_THREADED_ENTRIES } from "../kernels/names.js";
import { checkShape, type Plan } from "../plan/plan.js";
import {
  type EncodedGroup,
  encodedColumns,
  indexTypeFor,
  orderMetadata,
  PART_ENTRIES,
  ROW_GROUP_ENTRIES,
  writeGroups,
} from "./part-writer.js";
import { ASSAY_COLUMNS, planOverTemporaryParts } from "./temporary-parts.js";

/** A matrix that is compressed by column, whose two long arrays are still in their file. */
export interface ChunkedMatrix {
  readonly shape: readonly number[];
  /** Where each column's entries start, and then where the last one's end. */
  readonly pointers: NumberArray;
  /** The 0-based row of each entry, as int32 or int64. */
  readonly indices: ChunkedArray;
  /** As int32, float32 or float64. NaN is missing. */
  readonly values: ChunkedArray;
}

export interface FromChunkedOptions extends OpenOptions {
  /** What errors call the file. By default its path. */
  file?: string;
}

/** A chunk that two tasks share is inflated twice, so a task is several row groups. */
const GROUPS_PER_TASK = 4;

/** What `matrixFromChunked` is made of. */
export function planFromChunked(matrix: ChunkedMatrix, options: FromChunkedOptions): Promise<Plan> {
  const { indices, values } = matrix;
  const { session = defaultSession(), signal, onProgress, file = values.file } = options;
  const shape = checkShape(matrix.shape, 2);
  const [height, width] = shape;
  const pointers = new Float64Array(matrix.pointers);
  const count = pointers[width];
  checkPointers(pointers, width, count);
  const layout = { ...ASSAY_COLUMNS, indexType: indexTypeFor(shape), valueType: values.kind };
  const columns = encodedColumns(layout);
  if (!columns || !indices.kind.startsWith("int"))
    throw invalid("The axes must be shorter than 2^31, the indices integers, and the values not int64.");
  // A column is read whole, so this bounds the memory of a task.
  if (pointers.some((start, j) => pointers[j + 1] - start > height)) {
    const problem = `lists more positions for one line than the ${height} that there are, so some come more than once`;
    throw invalidInput(`${JSON.stringify(indices.name)} ${problem}.`, { file });
  }

  const pass = {
    kernel: ENCODE_COMPRESSED,
    params: { indices, values, height, columns, file },
    tasks: tasksOf(pointers),
    inline: count < MIN_THREADED_ENTRIES,
  };
  async function* groups(): AsyncGenerator<EncodedGroup> {
    let [done, inPart] = [0, 0];
    for await (const encoded of session.executor.run(pass, { signal })) {
      for (const group of encoded) {
        const startsPart = inPart >= PART_ENTRIES;
        inPart = (startsPart ? 0 : inPart) + group.rows;
        done += group.rows;
        yield { group, startsPart };
      }
      onProgress?.({ stage: "Reading a matrix", fraction: done / count });
    }
  }
  return planOverTemporaryParts({ session }, async (folder) => {
    const files: string[] = [];
    await writeGroups(groups(), columns, () => {
      files.push(join(folder, `part-${files.length}.parquet`));
      return { file: files[files.length - 1], footer: orderMetadata(layout) };
    });
    return { files, shape };
  });
}

/** Cuts the columns that have entries into runs that each fill a row group. */
function* tasksOf(pointers: Float64Array): Generator<ColumnRun[]> {
  const width = pointers.length - 1;
  const runs: ColumnRun[] = [];
  for (let first = 0, end = 0; pointers[first] < pointers[width]; first = end) {
    end = Math.min(width, lowerBound(pointers, pointers[first] + ROW_GROUP_ENTRIES));
    runs.push({ first, pointers: pointers.subarray(first, end + 1) });
    if (runs.length === GROUPS_PER_TASK) yield runs.splice(0);
  }
  if (runs.length > 0) yield runs;
}
