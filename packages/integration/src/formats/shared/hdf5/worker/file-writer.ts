// The worker's side of writing. A thread serves one file, and paths in it have no leading slash.
import type { TypedArray } from "@duckomics/duckdb-frame/engine";
import * as H5 from "../../../../bundled/h5wasm.js";
import type { Attributes, Values } from "../../array-store/writer.js";
import { markAsBooleans, PLACEHOLDER_FIELD } from "./boolean-type.js";
import { addressOf, type CheckedCall, setUpLibrary } from "./library.js";

type DatasetSpec = Parameters<H5.Group["create_dataset"]>[0];

const CHUNK_ELEMENTS = 2 ** 16;

await H5.ready;
let call: CheckedCall;
let file: H5.File;
const booleanAddresses: number[] = [];

export function open(path: string): void {
  call = setUpLibrary(H5.Module, path);
  file = call(() => new H5.File(path, "w", { libver: ["earliest", "v110"] }));
}

/** The empty path is the root. */
export function group(path: string, attributes: Attributes): void {
  call(() => describe(path ? file.create_group(path) : file, attributes));
}

export function dataset(path: string, values: Values, shape: number[], attributes: Attributes = {}): void {
  call(() => {
    describe(file.create_dataset({ name: path, shape, ...specOf(values) }), attributes);
    if ("booleans" in values) booleanAddresses.push(addressOf(H5.Module, file.file_id, path));
  });
}

/** Starts a dataset to `append` to, of the type of `empty`. With a `width` it has rows of that length. */
export function growing(path: string, empty: TypedArray, attributes: Attributes = {}, width?: number): void {
  const rest = width === undefined ? [] : [width];
  const chunks = [Math.ceil(CHUNK_ELEMENTS / (width ?? 1)), ...rest];
  const spec = { name: path, data: empty, shape: [0, ...rest], maxshape: [null, ...rest], chunks };
  call(() => describe(file.create_dataset(spec), attributes));
}

export function append(path: string, values: TypedArray): void {
  if (values.length === 0) return;
  call(() => {
    const target = file.get(path) as H5.Dataset;
    const [start, ...rest] = target.shape as number[];
    const end = start + values.length / (rest[0] ?? 1);
    target.resize([end, ...rest]);
    target.write_slice([[start, end]], values);
  });
}

export async function finish(): Promise<void> {
  call(() => file.close());
  await markAsBooleans(file.filename, booleanAddresses);
}

function describe(object: H5.Group | H5.Dataset, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    // h5wasm cannot write an empty list of text, and h5py writes one as doubles too.
    const listType = Array.isArray(value) && value.length > 0 ? "S" : "<d";
    object.create_attribute(
      name,
      typeof value === "boolean" ? Number(value) : value,
      null,
      Array.isArray(value) ? listType : null,
    );
  }
}

function specOf(values: Values): Pick<DatasetSpec, "data" | "dtype"> {
  if (Array.isArray(values)) {
    if (values.some((text) => text.includes("\0")))
      throw new Error("HDF5 text cannot hold the character NUL");
    return { data: values, dtype: "S" };
  }
  if ("booleans" in values) return { data: new Map([[PLACEHOLDER_FIELD, values.booleans]]) };
  if (!(values instanceof Map)) return { data: values };
  return { data: values, dtype: [...values].map(([name, field]) => [name, fieldType(field)]) };
}

function fieldType(values: TypedArray | string[]): string {
  if (Array.isArray(values)) return `A${values.reduce((max, text) => Math.max(max, text.length), 0) + 1}`;
  const { name } = values.constructor;
  const size = Math.log2(values.BYTES_PER_ELEMENT);
  return `<${(name.startsWith("Float") ? "-efd" : name.includes("Uint") ? "BHIQ" : "bhiq")[size]}`;
}
