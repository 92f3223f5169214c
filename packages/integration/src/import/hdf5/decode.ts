// Stored bytes to columns. h5wasm's own decoding makes an array for each record, and reads UTF-8 as Latin-1.
import {
  type Column,
  FIXED_TYPES,
  type FixedKind,
  fromTypedArray,
  fromValues,
} from "@duckomics/duckdb-frame/engine";
import type { Metadata } from "hdf5-wasm/node";
import type { Library } from "./library.js";

const CLASS = { integer: 0, float: 1, string: 3, enumeration: 8 };

export type ElementKind = Exclude<FixedKind, "date"> | "string";

/** Nothing for a type that has no column, such as a record or a half-precision number. */
export function elementKind({ type, size, signed, enum_type }: Metadata): ElementKind | undefined {
  if (type === CLASS.string) return "string";
  if (type === CLASS.enumeration) {
    return size === 1 && enum_type?.members.FALSE === 0 && enum_type.members.TRUE === 1
      ? "boolean"
      : undefined;
  }
  const family = type === CLASS.float ? "float" : type === CLASS.integer ? (signed ? "int" : "uint") : "";
  const kind = `${family}${8 * size}`;
  return kind in FIXED_TYPES ? (kind as ElementKind) : undefined;
}

/** `bytes` must start its buffer. Text of variable length is still in the library's memory. */
export function decode(library: Library, bytes: Uint8Array, type: Metadata, kind: ElementKind): Column {
  const length = bytes.length / type.size;
  if (kind === "string") return fromValues(decodeText(library, bytes, type), { kind });
  if (kind !== "boolean")
    return fromTypedArray(new FIXED_TYPES[kind].array(bytes.buffer as ArrayBuffer, 0, length));
  // R adds a third member, for NA.
  const missing = bytes.map((byte) => Number(byte > 1));
  return {
    layout: "fixed",
    type: { kind },
    length,
    values: bytes,
    missing: missing.includes(1) ? missing : undefined,
  };
}

function decodeText({ Module: core }: Library, bytes: Uint8Array, { size, vlen }: Metadata): string[] {
  if (vlen) return Array.from(new Uint32Array(bytes.buffer), (pointer) => core.UTF8ToString(pointer));
  const text = Buffer.from(bytes.buffer);
  return Array.from({ length: bytes.length / size }, (_, i) => {
    let end = i * size;
    while (end < (i + 1) * size && text[end] !== 0) end++;
    return text.toString("utf8", i * size, end);
  });
}

/** The bytes of one field of each record, end to end. */
export function fieldBytes(
  records: Uint8Array,
  recordSize: number,
  offset: number,
  size: number,
): Uint8Array {
  const bytes = new Uint8Array((records.length / recordSize) * size);
  for (let from = offset, to = 0; to < bytes.length; from += recordSize) {
    for (let k = 0; k < size; k++) bytes[to++] = records[from + k];
  }
  return bytes;
}
