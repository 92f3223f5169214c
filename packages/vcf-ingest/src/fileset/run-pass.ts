import { asStage, type Pass } from "@duckomics/core";
import { defaultSession, type OpenOptions } from "@duckomics/duckdb-frame/engine";

/** Fewer calls than this are done before a worker has started. */
const MIN_THREADED_CALLS = 2 ** 25;

export interface VariantPass<Params, Task, Result> extends Pass<Params, Task, Result> {
  readonly stage: string;
  readonly shape: readonly [variants: number, samples: number];
}

/** Runs a pass over the variants of a file, with progress. */
export async function* runVariantPass<Params, Task, Result extends { readonly variants: number }>(
  { stage, shape: [variants, samples], ...pass }: VariantPass<Params, Task, Result>,
  options: OpenOptions,
): AsyncGenerator<Result> {
  const { session = defaultSession(), signal, onProgress } = asStage(options, stage);
  const inline = variants * samples < MIN_THREADED_CALLS;
  let done = 0;
  for await (const result of session.executor.run({ ...pass, inline }, { signal })) {
    done += result.variants;
    onProgress?.({ stage, fraction: done / variants });
    yield result;
  }
}
