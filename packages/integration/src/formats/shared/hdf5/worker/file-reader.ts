// The worker's side of reading. A thread serves one file, and paths in it start with a slash. A `DuckomicsError` from
// here is about a part that may be sound, and its `problem` is the reason. Any other error means damage.
import { DuckomicsError } from "@duckomics/core";
import type { ChunkedArray } from "@duckomics/duckdb-array";
import type { BytesColumn } from "@duckomics/duckdb-frame/engine";
import type { Metadata } from "../../../../bundled/h5wasm.js";
import type { ElementKind, Ranges } from "../../array-store/node.js";
import { ImportBudget } from "../../import-budget.js";
import { readChunkTable } from "./chunk-table.js";
import { decodedSize, decodeText, elementKind, fieldBytes, product, UNSUPPORTED_TYPE } from "./decode.js";
import { addressOf, type CheckedCall, type H5Module, setUpLibrary } from "./library.js";

/** Half of what WebAssembly can address. */
const MAX_READ_BYTES = 2 ** 30;

/** Each thread holds an inflated chunk of each array, and neighbouring tasks both inflate the one that they share. */
const MAX_INFLATED_LENGTH = 2 ** 20;
const CHUNKED_KINDS = ["int32", "int64", "float32", "float64"] as const;

export type RawColumn =
  BytesColumn | { readonly kind: Exclude<ElementKind, "string">; readonly bytes: Uint8Array };

/** A group has `names` and an `address`, and a dataset a `type`. */
export interface NodeInfo {
  /** A reference has no values. */
  readonly attributes: readonly (readonly [string, RawColumn | undefined])[];
  readonly names?: readonly string[];
  readonly address?: number;
  readonly type?: Metadata;
}

// Without h5wasm's classes, whose instance would print a warning for each name that is not UTF-8.
const { default: create } = await import(new URL("../../../../bundled/hdf5_util.js", import.meta.url).href);
const core: H5Module = await create({ noInitialRun: true, printErr: (): void => undefined });
let call: CheckedCall;
let id: bigint;
let openFile: string;
let budget: ImportBudget;
let wantedAttributes: readonly string[];

/** Describes the root. `name` is the file as the user gave it, and only the `attributes` are ever read. */
export async function open(file: string, name: string, attributes: readonly string[]): Promise<NodeInfo> {
  budget = await ImportBudget.of(name);
  wantedAttributes = attributes;
  openFile = file;
  call = setUpLibrary(core, file);
  id = call(() => core.open(file, core.H5F_ACC_RDONLY, false, -1, -1));
  return describe("/");
}

export function describe(path: string): NodeInfo {
  const hasMembers = path === "/" || isGroup(path);
  const attributes = call(() => core.get_attribute_names(id, path))
    .filter((name) => wantedAttributes.includes(name))
    .map((name) => [name, readAttribute(path, name)] as const);
  if (hasMembers)
    return call(() => ({
      attributes,
      names: core.get_names(id, path, false),
      address: addressOf(core, id, path),
    }));
  const type = call(() => core.get_dataset_metadata(id, path));
  if (type.virtual_sources) throw new DuckomicsError("UNSUPPORTED", "it is a virtual dataset");
  return { attributes, type };
}

/** One column, or one for each field of records. A whole dataset counts against the budget, since it is kept. */
export function read(path: string, type: Metadata, ranges?: Ranges): RawColumn[] {
  const counts = ranges?.map(([start, end]) => end - start) ?? type.shape ?? [0];
  if (!ranges) reserve(product(counts) * decodedSize(type));
  const count = counts.map(BigInt);
  const [starts, strides] = [ranges?.map(([start]) => BigInt(start)), ranges?.map(() => 1n)];
  return readColumns(
    type,
    product(counts),
    (target) =>
      core.get_dataset_data(id, path, ranges ? count : null, starts ?? null, strides ?? null, target),
    (target) => core.reclaim_vlen_memory_count(id, path, "", target, count),
  );
}

/** Where the numbers of a one-dimensional dataset lie in the file, if they can be read without the library. */
export function locate(path: string, type: Metadata): ChunkedArray | undefined {
  const kind = CHUNKED_KINDS.find((name) => name === elementKind(type));
  if (!kind || !type.littleEndian || type.shape?.length !== 1) return undefined;
  const filters = call(() => core.get_dataset_filters(id, path));
  const isShuffled = filters[0]?.id === core.H5Z_FILTER_SHUFFLE && filters[0].cd_values[0] === type.size;
  const isDeflated = filters.at(-1)?.id === core.H5Z_FILTER_DEFLATE;
  if (filters.length !== (isDeflated ? 1 + Number(isShuffled) : 0)) return undefined;
  const address = call(() => addressOf(core, id, path));
  const table = readChunkTable(openFile, address, type.shape[0]);
  if (!table) return undefined;
  const { chunkLength, offsets, sizes } = table;
  const array = { file: openFile, name: path.slice(1), kind, chunkLength, offsets };
  const bytes = chunkLength * type.size;
  if (!isDeflated) return sizes.every((size) => size === bytes) ? array : undefined;
  // zlib adds little to what it cannot compress.
  const fits = chunkLength <= MAX_INFLATED_LENGTH && sizes.every((size) => size <= 2 * bytes + 64);
  return fits ? { ...array, deflatedSizes: sizes, isShuffled } : undefined;
}

export function reserve(bytes: number): void {
  budget.reserve(bytes);
}

export function reserveScan(values: number): void {
  budget.reserveScan(values);
}

function isGroup(path: string): boolean {
  if (call(() => core.get_external_link(id, path)).filename !== undefined)
    throw new DuckomicsError("UNSUPPORTED", "it links to another file");
  try {
    const type = call(() => core.get_type(id, path));
    if (type === core.H5G_GROUP || type === core.H5G_DATASET) return type === core.H5G_GROUP;
  } catch (error) {
    if (call(() => core.get_symbolic_link(id, path)) === null) throw error;
  }
  throw new DuckomicsError("UNSUPPORTED", "it leads to no data in this file");
}

function readAttribute(path: string, name: string): RawColumn | undefined {
  const type = call(() => core.get_attribute_metadata(id, path, name));
  if (!elementKind(type)) return undefined;
  reserve(type.total_size * decodedSize(type));
  return readColumns(
    type,
    type.total_size,
    (target) => core.get_attribute_data(id, path, name, target),
    (target) => core.reclaim_vlen_memory(id, path, name, target),
  )[0];
}

/** `fill` reads the elements into HDF5's memory, and `reclaim` frees the text that they point to. */
function readColumns(
  type: Metadata,
  count: number,
  fill: (target: bigint) => unknown,
  reclaim: (target: bigint) => unknown,
): RawColumn[] {
  const size = count * type.size;
  if (size === 0) return decode(new Uint8Array(), type);
  const pointer = size > MAX_READ_BYTES ? 0 : call(() => core._malloc(size));
  if (pointer === 0) throw new DuckomicsError("LIMIT_EXCEEDED", "it is too large to hold in memory");
  // After a failure nothing is freed, since the library's memory may be in any state. It goes with the worker.
  call(() => fill(BigInt(pointer)));
  const columns = decode(core.HEAPU8.slice(pointer, pointer + size), type);
  if (type.vlen || type.compound_type) call(() => reclaim(BigInt(pointer)));
  call(() => core._free(pointer));
  return columns;
}

function decode(bytes: Uint8Array, type: Metadata): RawColumn[] {
  const column = (stored: Uint8Array, element: Metadata): RawColumn => {
    const kind = elementKind(element);
    if (!kind) throw new DuckomicsError("UNSUPPORTED", UNSUPPORTED_TYPE);
    return kind === "string" ? decodeText(stored, element, core.HEAPU8, reserve) : { kind, bytes: stored };
  };
  const fields = type.compound_type?.members.map((member) =>
    column(fieldBytes(bytes, type.size, member.offset, member.size), member.array_type ?? member),
  );
  return fields ?? [column(bytes, type)];
}
