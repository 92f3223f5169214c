// Turns the table's columns into row groups: one, or one for each partition.
import { ColumnBuilder, type RowStarts, rowStarts, takeRows } from "../parquet/column-builder.js";
import type { Codec } from "../parquet/compress.js";
import { assembleRowGroup, type ColumnChunk, encodeColumn } from "../parquet/row-group.js";
import { textOf } from "./ascii.js";
import type { Table } from "./table.js";
import type { PartitionGroup } from "./task.js";

/** Records that agree on the partition columns other than SAMPLE_ID. */
interface RecordSet {
  readonly values: readonly (string | null)[];
  /** Absent when it is all of them. */
  readonly rows?: readonly number[];
}

export function encodeTable(table: Table, codec: Codec): PartitionGroup[] {
  const { plan, builders, samples, interleaved } = table;
  const times = interleaved ? Math.max(1, samples.length) : 1;
  const perSample = plan.columns.map(({ group }) => plan.tidy && (group === "FORMAT" || group === "SAMPLE"));
  for (const [i, ofColumn] of builders.entries()) {
    for (const builder of ofColumn) builder.close(perSample[i] ? table.rows * times : table.rows);
  }
  const names = plan.columns.map(({ column }) => column);
  const starts = new Map<ColumnBuilder, RowStarts>();
  const select = (column: ColumnBuilder, rows?: readonly number[]): ColumnBuilder => {
    if (!rows) return column;
    if (!starts.has(column)) starts.set(column, rowStarts(column));
    return takeRows(column, starts.get(column) as RowStarts, rows);
  };

  const bySample = plan.tidy && !interleaved && samples.length > 0;
  const sampleSets = bySample ? samples.map((sample) => [sample]) : [samples];
  return recordSets(table).flatMap(({ values, rows }) => {
    const records = rows?.length ?? table.rows;
    const sampleRows = rows?.flatMap((row) => Array.from({ length: times }, (_, k) => row * times + k));
    // Encoded once, however many samples' files they go to.
    const siteChunks = builders.map(([builder], i) =>
      perSample[i] ? undefined : encodeColumn(select(builder, rows), codec, times),
    );
    return sampleSets.map((set, slot) => {
      const chunks = plan.columns.map(({ group }, i): ColumnChunk => {
        if (group === "SAMPLE") return encodeColumn(sampleColumn(set, records), codec);
        return siteChunks[i] ?? encodeColumn(select(builders[i][slot], sampleRows), codec);
      });
      const key = plan.partitionBy.map((name, i) => (name === "SAMPLE_ID" ? (set[0] ?? null) : values[i]));
      return { key, group: assembleRowGroup(names, chunks, records * times, codec) };
    });
  });
}

/** The samples over and over. A file without samples has one row a record, with no sample. */
function sampleColumn(samples: readonly string[], records: number): ColumnBuilder {
  const column = new ColumnBuilder({ kind: "string", list: false });
  for (const [row, sample] of samples.entries()) {
    const bytes = Buffer.from(sample);
    column.open(row);
    column.addText(bytes, 0, bytes.length);
  }
  if (samples.length > 0) column.cycle(records);
  else column.close(records);
  return column;
}

function recordSets({ plan, builders, rows }: Table): RecordSet[] {
  const keys = plan.partitionBy.map((name) => {
    const [column] = builders[plan.columns.findIndex((candidate) => candidate.name === name)];
    return column && keyValues(column);
  });
  if (!keys.some(Boolean)) return [{ values: [] }];
  const sets = new Map<string, { values: (string | null)[]; rows: number[] }>();
  for (let row = 0; row < rows; row++) {
    const values = keys.map((key) => key?.[row] ?? null);
    const id = JSON.stringify(values);
    if (!sets.has(id)) sets.set(id, { values, rows: [] });
    sets.get(id)?.rows.push(row);
  }
  return [...sets.values()].map((set) => (sets.size === 1 ? { values: set.values } : set));
}

function keyValues(column: ColumnBuilder): (string | null)[] {
  const { dictionary, definitions, words, kind } = column;
  const texts = Array.from({ length: dictionary.size }, (_, code) => textOf(dictionary.entry(code)));
  let value = 0;
  return Array.from({ length: column.rows }, (_, row) => {
    if (kind === "boolean") return String(definitions[row] === 1);
    if (definitions[row] === 0) return null;
    return kind === "string" ? texts[words[value++]] : String(column.numberAt(value++));
  });
}
