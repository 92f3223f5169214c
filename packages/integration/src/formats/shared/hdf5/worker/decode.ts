// HDF5's types, and stored text. h5wasm's own decoding makes an array for each record, and reads UTF-8 as Latin-1.
import { isUtf8 } from "node:buffer";
import { DuckomicsError } from "@duckomics/core";
import type { BytesColumn } from "@duckomics/duckdb-frame/engine";
import type { Metadata } from "../../../../bundled/h5wasm.js";
import type { ElementKind } from "../../array-store/node.js";
import { TEXT_OVERHEAD } from "../../import-budget.js";

const CLASS = { integer: 0, float: 1, string: 3 };

/** Gives nothing for a type that has no column, such as a record or a half-precision number. */
export function elementKind({ type, size, signed, enum_type }: Metadata): ElementKind | undefined {
  if (type === CLASS.string) return "string";
  if (size === 1 && enum_type?.members.FALSE === 0 && enum_type.members.TRUE === 1) return "boolean";
  const family = type === CLASS.float ? "float" : type === CLASS.integer ? (signed ? "int" : "uint") : "";
  const kind = `${family}${8 * size}`;
  return /^(u?int(8|16|32|64)|float(32|64))$/.test(kind) ? (kind as ElementKind) : undefined;
}

export const UNSUPPORTED_TYPE = "its values are not text, booleans, integers or 32- or 64-bit floats";

/** The memory that an element takes once it is decoded, as a number or a short text. */
export function decodedSize(type: Metadata): number {
  if (type.compound_type)
    return type.compound_type.members.reduce((sum, member) => sum + decodedSize(member), 0);
  if (type.array_type) return type.array_type.total_size * decodedSize(type.array_type);
  return type.type === CLASS.string
    ? type.size + TEXT_OVERHEAD
    : Math.max(type.size, Float64Array.BYTES_PER_ELEMENT);
}

/** Text of variable length is stored as pointers into `heap`, and `reserve` is told its size before it is copied. */
export function decodeText(
  stored: Uint8Array,
  { size, vlen }: Metadata,
  heap: Uint8Array,
  reserve: (bytes: number) => void,
): BytesColumn {
  const length = stored.length / size;
  const memory = vlen ? heap : stored;
  const starts = vlen ? new Uint32Array(stored.buffer) : new Uint32Array(length).map((_, i) => i * size);
  const offsets = new Uint32Array(length + 1);
  for (let i = 0; i < length; i++) {
    // Text that was never written has a null pointer.
    const limit = !vlen ? starts[i] + size : starts[i] === 0 ? 0 : memory.length;
    let end = starts[i];
    while (end < limit && memory[end] !== 0) end++;
    if (vlen) reserve(end - starts[i]);
    offsets[i + 1] = offsets[i] + end - starts[i];
  }
  const bytes = new Uint8Array(offsets[length]);
  for (let i = 0; i < length; i++) {
    let bits = 0;
    for (let from = starts[i], to = offsets[i]; to < offsets[i + 1]; to++) bits |= bytes[to] = memory[from++];
    const text = bits > 0x7f && Buffer.from(bytes.buffer, offsets[i], offsets[i + 1] - offsets[i]);
    if (!text || isUtf8(text)) continue;
    throw new DuckomicsError(
      "UNSUPPORTED",
      `its text ${JSON.stringify(`${text}`.slice(0, 40))} is not UTF-8`,
    );
  }
  return { layout: "bytes", type: { kind: "string" }, length, offsets, bytes };
}

/** The bytes of one field of each record, end to end. */
export function fieldBytes(records: Uint8Array, stride: number, offset: number, size: number): Uint8Array {
  const bytes = new Uint8Array((records.length / stride) * size);
  for (let from = offset, to = 0; to < bytes.length; from += stride) {
    for (let k = 0; k < size; k++) bytes[to++] = records[from + k];
  }
  return bytes;
}

export function product(lengths: readonly number[]): number {
  return lengths.reduce((a, b) => a * b, 1);
}
