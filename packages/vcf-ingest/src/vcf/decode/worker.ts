// The work of one thread: inflates a piece, decodes its records and encodes them as row groups.
import { deserialize } from "node:v8";
import { inflateBlocks } from "../input/bgzf.js";
import { loadCodec } from "../parquet/compress.js";
import { encodeTable } from "./encode-table.js";
import { Table } from "./table.js";
import {
  type DecodePlan,
  InputFault,
  type PartitionGroup,
  type Task,
  type TaskFailure,
  type TaskResult,
} from "./task.js";
import { type Decoder, TextDecoder } from "./text-decoder.js";

interface Workspace {
  readonly planId: number;
  readonly table: Table;
  readonly decoder: Decoder;
}

/** Records times samples in memory at once. */
const MOST_CALLS = 2 ** 24;

async function prepare({ planId, plan: serialised }: Task): Promise<Workspace> {
  const plan: DecodePlan = deserialize(serialised);
  const table = new Table(plan);
  if (!plan.bcf) return { planId, table, decoder: new TextDecoder(table) };
  const { BcfDecoder } = await import("./bcf-decoder.js");
  return { planId, table, decoder: new BcfDecoder(table, plan.bcf) };
}

async function convertPiece({ table, decoder }: Workspace, { piece, scanOnly }: Task): Promise<TaskResult> {
  const { plan, samples, records: before } = table;
  const codec = await loadCodec(plan.compression);
  const rowsOfRecord = plan.tidy && !plan.partitionBy.includes("SAMPLE_ID") ? Math.max(1, samples.length) : 1;
  const mostRecords = Math.floor(Math.min(plan.rowGroupSize / rowsOfRecord, MOST_CALLS / samples.length));
  const groups: PartitionGroup[][] = [];
  const flush = (): void => {
    if (table.rows > 0 && !scanOnly && table.widened.length === 0) groups.push(encodeTable(table, codec));
    table.clear();
  };
  const { bytes, blocks } = piece;
  const records = blocks
    ? inflateBlocks(bytes, blocks.offset, blocks.size).subarray(blocks.start, blocks.end)
    : bytes;
  const lines = decoder.decode(records, () => {
    table.records++;
    if (++table.rows >= mostRecords) flush();
  });
  flush();
  const { widened } = table;
  return {
    lines,
    records: table.records - before,
    groups: widened.length > 0 ? [] : groups.flat(),
    widened,
    notices: table.takeNotices(),
    contigs: [...(decoder.filter?.met ?? [])],
  };
}

/** Makes a function that runs tasks one at a time, and keeps its buffers from one to the next. */
export function createRunner(): (task: Task) => Promise<TaskResult | TaskFailure> {
  let kept: Workspace | undefined;
  return async (task) => {
    const reused = kept?.planId === task.planId ? kept : undefined;
    kept = undefined;
    try {
      const workspace = reused ?? (await prepare(task));
      const result = await convertPiece(workspace, task);
      // Each task must start from the plan, whichever thread gets it.
      if (result.widened.length === 0) kept = workspace;
      return result;
    } catch (error) {
      if (error instanceof InputFault) return { problem: error.message, line: error.line };
      throw error;
    }
  };
}

export default createRunner();
