// What crosses between the executor and its workers.
import { DuckomicsError, type ErrorCode, type ErrorDetails } from "../errors.js";
import type { Kernel } from "./kernel.js";

export type Request =
  | { readonly type: "start"; readonly pass: number; readonly kernel: Kernel; readonly params: unknown }
  | { readonly type: "run"; readonly pass: number; readonly task: unknown; readonly isTight: boolean }
  | { readonly type: "close"; readonly pass: number };

/** The answer to each `run`, in order. */
export type Reply = { readonly result: unknown } | { readonly failure: Failure };

/** A clone of an error keeps neither its class nor its properties, so they travel beside it. */
export type Failure =
  | { readonly code: ErrorCode; readonly problem: string; readonly details: ErrorDetails }
  | { readonly error: unknown; readonly properties: object };

/** An error as plain data, for another thread or process. */
export function packError(error: unknown): Failure {
  if (error instanceof DuckomicsError) {
    const { code, problem, file, line, column, remedy } = error;
    return { code, problem, details: { file, line, column, remedy } };
  }
  const plain = Object.entries(Object(error)).filter(([, value]) => Object(value) !== value);
  return {
    error: error instanceof Error ? error : new Error(String(error)),
    properties: Object.fromEntries(plain),
  };
}

/** The error that `packError` was given. */
export function unpackError(failure: Failure): unknown {
  if ("code" in failure) return new DuckomicsError(failure.code, failure.problem, failure.details);
  return Object.assign(failure.error as Error, failure.properties);
}

/** Node compares each transferred buffer with all the others, so thousands of small ones are faster cloned. */
const MIN_TRANSFER_BYTES = 16_384;

/**
 * Prepares plain data for `postMessage`, which would clone the whole buffer around a slice. Slices are copied
 * and transferred. Large arrays that fill their buffer are transferred too if the sender `givesUp` the data.
 */
export function forTransfer<T>(data: T, givesUp: boolean): [T, ArrayBuffer[]] {
  const buffers = new Set<ArrayBuffer>();
  return [visit(data, givesUp, buffers) as T, [...buffers]];
}

// Plain loops, since V8 takes a tenth of a second to compile this recursion if it goes through `map`.
function visit(value: unknown, givesUp: boolean, buffers: Set<ArrayBuffer>): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.slice();
    for (let i = 0; i < items.length; i++)
      if (typeof items[i] === "object") items[i] = visit(items[i], givesUp, buffers);
    return items;
  }
  if (Object.getPrototypeOf(value) === Object.prototype) {
    const fields: Record<string, unknown> = { ...value };
    for (const key in fields)
      if (typeof fields[key] === "object") fields[key] = visit(fields[key], givesUp, buffers);
    return fields;
  }
  if (!ArrayBuffer.isView(value) || value.buffer instanceof SharedArrayBuffer) return value;
  // A Buffer may lie in memory that Node or an addon owns, and its own `slice` makes no copy.
  const isWhole = value.byteLength === value.buffer.byteLength && !Buffer.isBuffer(value);
  if (isWhole && !(givesUp && value.byteLength >= MIN_TRANSFER_BYTES)) return value;
  const own = isWhole
    ? value
    : Buffer.isBuffer(value)
      ? new Uint8Array(value)
      : (value as Uint8Array).slice();
  buffers.add(own.buffer as ArrayBuffer);
  return own;
}
