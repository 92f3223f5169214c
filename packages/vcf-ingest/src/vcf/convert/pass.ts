// One reading of all the inputs: pieces go to the executor, and their results come back in order.
import { serialize } from "node:v8";
import { namedKernel, toShared } from "@duckomics/core";
import type { convertPieces } from "../decode/kernel.js";
import type { OutputPlan, Task, TaskResult } from "../decode/task.js";
import { isUnplaced, withPlace } from "../errors.js";
import { readPieces, type Share } from "../input/pieces.js";
import type { Job, JobInput } from "./job.js";
import { pieceBytesFor } from "./piece-size.js";

export interface Pass extends Pick<OutputPlan, "fields" | "columns"> {
  /** While it is set, pieces are only read for their types. */
  scanOnly: boolean;
}

interface Origin {
  readonly input: JobInput;
  /** How much of all the inputs has been read. */
  readonly fraction: number;
}

export type Outcome = TaskResult & Origin;

const CONVERT = namedKernel<typeof convertPieces>(
  new URL("../decode/kernel.js", import.meta.url),
  "convertPieces",
);
/** Up to this many inflated bytes, the work takes less time than starting a thread. */
const MAX_INLINE_BYTES = 2 ** 21;
const USUAL_COMPRESSION_RATIO = 16;

export async function* runPass(job: Job, pass: Pass): AsyncGenerator<Outcome> {
  const { inputs, options, executor, maxThreads } = job;
  const output = { ...job.plan, fields: pass.fields, columns: pass.columns };
  /** Of the tasks that have no result yet, in order. */
  const origins: Origin[] = [];
  async function* tasks(): AsyncGenerator<Task> {
    const total = inputs.reduce((sum, { source }) => sum + source.size, 0);
    let done = 0;
    for (const [i, input] of inputs.entries()) {
      const { spans, source, plan } = input;
      // In the tidy form, an input that has none of the wanted samples has no rows.
      const skipped = output.tidy && options.samples?.length && plan.samples.length === 0;
      const share = shareOf(job, i);
      if (skipped || (share && share[0] === share[1])) continue;
      try {
        const pieceBytes = await pieceBytesFor(input, { ...output, ...plan }, options.rowGroupSize);
        for await (const { reached, ...piece } of readPieces(input, { pieceBytes, spans, share })) {
          origins.push({ input, fraction: (done + reached) / total });
          yield { input: i, piece, scanOnly: pass.scanOnly };
        }
      } catch (error) {
        throw withPlace(error, { file: source.label });
      }
      done += source.size;
    }
  }

  const params = { output, inputs: inputs.map(({ plan }) => toShared(new Uint8Array(serialize(plan)))) };
  const inline = inputs.reduce((sum, input) => sum + expectedBytes(input), 0) <= MAX_INLINE_BYTES;
  const linesRead = new Map(inputs.map((input) => [input, input.headerLines]));
  try {
    const results = executor.run(
      { kernel: CONVERT, params, tasks: tasks(), inline, maxThreads, distributed: true },
      options,
    );
    for await (const result of results) {
      const origin = origins.shift() as Origin;
      linesRead.set(origin.input, (linesRead.get(origin.input) as number) + result.lines);
      yield { ...result, ...origin };
    }
  } catch (error) {
    if (!isUnplaced(error) || origins.length === 0) throw error;
    // The kernel counts lines from the start of its piece, which has a number only if all before it were read.
    const { input } = origins[0];
    const isCounted = error.line !== undefined && !input.spans && !options.shard;
    const line = isCounted ? (linesRead.get(input) as number) + error.line : undefined;
    const record = input.bcf && line ? ` (record ${line})` : "";
    throw withPlace(error, { file: input.source.label, line: record ? undefined : line }, record);
  }
}

/** About how many inflated bytes will be read. */
function expectedBytes({ source, compression, spans }: JobInput): number {
  const stored =
    spans?.reduce((sum, { start, end }) => sum + end.block - start.block + 4096, 0) ?? source.size;
  return compression === "plain" ? stored : USUAL_COMPRESSION_RATIO * stored;
}

/** With the inputs end to end, each of equal weight, the share of one input that falls to this shard. */
function shareOf({ inputs, options }: Job, place: number): Share | undefined {
  if (!options.shard) return undefined;
  const [index, count] = options.shard;
  const cut = (i: number): number => Math.min(1, Math.max(0, (i * inputs.length) / count - place));
  return [cut(index), cut(index + 1)];
}
