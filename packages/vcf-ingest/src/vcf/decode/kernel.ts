// The work of one thread: inflates a piece, decodes its records and encodes them as row groups.
import { deserialize } from "node:v8";
import { freeBuffer } from "@duckomics/core";
import { loadCodec } from "@duckomics/core/parquet";
import { Workspace } from "@duckomics/numerics";
import { inflate } from "../input/bgzf.js";
import { BcfDecoder } from "./bcf-decoder.js";
import { encodeTable } from "./encode-table.js";
import { recordsPerGroup } from "./row-group-size.js";
import { Table } from "./table.js";
import type { ConvertParams, PartitionGroup, Task, TaskResult } from "./task.js";
import { VcfDecoder } from "./vcf-decoder.js";

export function convertPieces({ output, inputs }: ConvertParams): (task: Task) => Promise<TaskResult> {
  /** Its buffers serve the next piece of the same input. */
  let last: { input: number; table: Table } | undefined;
  return async (task) => {
    const { input } = task;
    const table =
      last?.input === input ? last.table : new Table({ ...output, ...deserialize(inputs[input]) });
    last = undefined;
    const result = await convertPiece(table, task);
    // Every task must start from the plan's types, whichever thread gets it.
    if (result.widened.length === 0) last = { input, table };
    return result;
  };
}

/** V8 drops the compiled code of a class that has no instance left, so each decoder is held until the next is made. */
const held: { decoder?: object } = {};

async function convertPiece(table: Table, { piece, scanOnly }: Task): Promise<TaskResult> {
  const codec = await loadCodec(table.plan.compression);
  const { bytes, blocks } = piece;
  const records = blocks ? inflate({ bytes, ...blocks }).subarray(blocks.start, blocks.end) : bytes;
  const { bcf } = table.plan;
  using workspace = Workspace.open();
  const decoder = bcf ? new BcfDecoder(table, records, bcf) : new VcfDecoder(table, records, workspace);
  held.decoder = decoder;
  const maxRecords = recordsPerGroup(table.plan);
  table.records = 0;
  const groups: PartitionGroup[][] = [];
  const flush = (): void => {
    if (decoder instanceof VcfDecoder) decoder.flush();
    if (table.rows > 0 && !scanOnly && table.widened.length === 0) groups.push(encodeTable(table, codec));
    table.clear();
  };
  const lines = decoder.decode(() => {
    table.records++;
    if (++table.rows >= maxRecords) flush();
  });
  flush();
  if (blocks) freeBuffer(records);
  const { widened } = table;
  return {
    lines,
    records: table.records,
    groups: widened.length > 0 ? [] : groups.flat(),
    genotypes: table.packer?.take(true),
    widened,
    anomalies: table.takeAnomalies(),
    contigs: [...(decoder.filter?.met ?? [])],
  };
}
