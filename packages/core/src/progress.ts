import { setImmediate as nextTurn } from "node:timers/promises";
import { redactUrls } from "./secrets.js";

export interface Progress {
  /** What is being done, in words for a person. */
  readonly stage: string;
  /** How much of the stage is done, from 0 to 1, where that is known. */
  readonly fraction?: number;
}

/** What all long work accepts. */
export interface RunOptions {
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Receives each warning. Without it, warnings go to `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

/** Only the options of all long work, to pass on to a function that would refuse the others. */
export function runOptions({ signal, onProgress, onWarning }: RunOptions = {}): RunOptions {
  return { signal, onProgress, onWarning };
}

/** Options for one step of a larger job: its progress is reported as the span `from`..`to` of the stage `name`. */
export function asStage<Options extends RunOptions>(
  options: Options,
  name: string,
  from = 0,
  to = 1,
): Options {
  const { onProgress } = options;
  if (!onProgress) return options;
  const stage = redactUrls(name);
  onProgress({ stage, fraction: from });
  return {
    ...options,
    onProgress: ({ fraction }: Progress): void =>
      onProgress({ stage, fraction: fraction === undefined ? undefined : from + fraction * (to - from) }),
  };
}

/**
 * For loops that would otherwise hold the thread: lets timers and events run, since only they can abort the
 * signal, and then rejects with its reason if one did.
 */
export async function checkpoint({ signal }: RunOptions): Promise<void> {
  await nextTurn();
  signal?.throwIfAborted();
}

/** Settles as the promise does, or rejects with the signal's reason as soon as that aborts. */
export function unlessAborted<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

export function warn(options: RunOptions, message: string): void {
  if (options.onWarning) options.onWarning(redactUrls(message));
  else process.emitWarning(redactUrls(message), "DuckomicsWarning");
}
