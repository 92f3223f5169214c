import {
  checkOptions,
  invalid,
  oneOf,
  type RunOptions,
  type WriteOptions,
  writeAtomically,
  writeChunks,
} from "@duckomics/core";
import { type Execution, orderedQuery, toValues } from "@duckomics/duckdb-frame/engine";
import { GRanges } from "../granges.js";
import { type RangeTable, relationOf } from "../table/range-table.js";
import { BED_COLUMNS } from "./bed.js";
import { bedLines } from "./bed-lines.js";
import { gff3Lines } from "./gff3-lines.js";
import type { LineWriter } from "./line-writer.js";
import { writeParquetRanges } from "./parquet.js";
import type { RangeFormat } from "./read-ranges.js";
import { formatOfName } from "./read-text.js";

export interface WriteRangesOptions extends WriteOptions, RunOptions {
  /** By default the file's name decides. A name that ends in `.gz` is gzipped. */
  format?: Exclude<RangeFormat, "gtf">;
}

const checkWriting = checkOptions<WriteRangesOptions>()("format", "overwrite");

const FORMATS = [...Object.keys(BED_COLUMNS), "gff3", "parquet"];

async function* textOf(execution: Execution, table: RangeTable, writer: LineWriter): AsyncGenerator<string> {
  yield writer.header;
  const relation = relationOf(table, writer.outputs);
  for await (const { length, columns } of execution.stream(orderedQuery(relation), { batchRows: 16_384 })) {
    const values = columns.map((column) => toValues(column));
    let text = "";
    for (let i = 0; i < length; i++) text += `${writer.line(values.map((column) => column[i]))}\n`;
    yield text;
  }
}

/** Writes BED or one of its relatives, GFF3 or Parquet. */
export async function writeRanges(
  ranges: GRanges,
  path: string,
  options: WriteRangesOptions = {},
): Promise<void> {
  if (!(ranges instanceof GRanges)) throw invalid("writeRanges needs a GRanges.", "Call unlist() on a list.");
  oneOf("format", checkWriting(options).format, FORMATS);
  const format = options.format ?? (/\.(parquet|pq)$/i.test(path) ? "parquet" : formatOfName(path));
  if (format === undefined || format === "gtf") {
    throw invalid(
      `The name ${JSON.stringify(path)} does not end in a format that can be written.`,
      "End it in .bed, .gff3 or .parquet, or set format.",
    );
  }
  const write = async (execution: Execution, staging: string): Promise<void> => {
    const table = await ranges.toTable(execution);
    if (format === "parquet") return writeParquetRanges(execution, table, staging);
    const writer = format === "gff3" ? gff3Lines(table) : bedLines(table, format, path, options);
    return writeChunks(textOf(execution, table, writer), staging, path);
  };
  await writeAtomically(path, { ...options, kind: "file" }, (staging) =>
    ranges.session.execute((execution) => write(execution, staging), options),
  );
}
