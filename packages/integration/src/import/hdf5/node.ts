import {
  type Column,
  DuckomicsError,
  type ErrorCode,
  type NumberArray,
  toTypedArray,
  toValues,
} from "@duckomics/duckdb-frame/engine";
import type { Dataset, Group, Metadata } from "hdf5-wasm/node";
import { decode, type ElementKind, elementKind, fieldBytes } from "./decode.js";
import { addressOf, confined, type Library, OtherFileError, reasonOf } from "./library.js";

/** The start and the end (excluded) along each axis. */
export type Ranges = readonly (readonly [number, number])[];

export interface RecordField {
  /** The values of all the records, one record after another. */
  readonly column: Column;
  /** Of one record's value: empty, unless it is an array. */
  readonly shape: readonly number[];
}

/** Half of what WebAssembly can address. */
const MOST_BYTES_AT_ONCE = 2 ** 30;

/** Something that is sound but has no form here. A reader may leave it out and say so. */
export class UnsupportedPart extends DuckomicsError {
  readonly reason: string;

  constructor(file: string, path: string, reason: string) {
    super("UNSUPPORTED", `${JSON.stringify(path)} cannot be read: ${reason}.`, { file });
    this.reason = reason;
  }
}

/** A group or a dataset of an open HDF5 file. */
export class Hdf5Node {
  /** The file as the user named it. */
  readonly file: string;
  /** Without a leading slash. */
  readonly path: string;
  readonly #library: Library;
  readonly #object: Group | Dataset;
  #names?: ReadonlySet<string>;

  constructor(library: Library, file: string, object: Group | Dataset) {
    this.#library = library;
    this.#object = object;
    this.file = file;
    this.path = object.path.slice(1);
  }

  get isGroup(): boolean {
    return this.#object instanceof this.#library.Group;
  }

  get address(): number {
    return this.#call(() => addressOf(this.#object));
  }

  /** The members of a group. A dataset has none. */
  names(): string[] {
    return [...this.#members];
  }

  has(name: string): boolean {
    return this.#members.has(name);
  }

  pathOf(name: string): string {
    return this.path ? `${this.path}/${name}` : name;
  }

  child(name: string): Hdf5Node {
    const { Group, Dataset } = this.#library;
    const path = this.pathOf(name);
    const refuse = (reason: string): UnsupportedPart => new UnsupportedPart(this.file, path, reason);
    // Old versions of anndata let a slash in a column's name make a group.
    const [first, ...rest] = name.split("/");
    if (!this.has(first)) throw this.invalid(`has no ${JSON.stringify(name)}`);
    if (rest.length > 0) return this.child(first).child(rest.join("/"));
    const group = this.#object as Group;
    if (this.#call(() => group.get_external_link(`/${path}`)).filename !== undefined)
      throw refuse("it links to another file");
    let found: unknown;
    try {
      found = this.#call(() => group.get(name));
    } catch (error) {
      if (this.#call(() => group.get_link(`/${path}`)) === null) throw error;
    }
    if (found instanceof Group || found instanceof Dataset)
      return new Hdf5Node(this.#library, this.file, found);
    throw refuse("it leads to no data in this file");
  }

  /** The values of an attribute, if there is one. A reference has none. */
  attribute(name: string): unknown[] | undefined {
    const { Module: core } = this.#library;
    const { file_id: file, path } = this.#object;
    if (!this.#call(() => core.get_attribute_names(file, path)).includes(name)) return undefined;
    const type = this.#call(() => core.get_attribute_metadata(file, path, name));
    const kind = elementKind(type);
    if (!kind) return [];
    return this.#borrow(
      type.size * type.total_size,
      (target) => core.get_attribute_data(file, path, name, target),
      (bytes) => toValues(decode(this.#library, bytes, type, kind)),
      (target) => type.vlen && core.reclaim_vlen_memory(file, path, name, target),
    );
  }

  textAttribute(name: string): string | undefined {
    const [value] = this.attribute(name) ?? [];
    return typeof value === "string" ? value : undefined;
  }

  get shape(): readonly number[] {
    return this.#type.shape ?? [0];
  }

  /** The shape of the pieces that are compressed together. */
  get chunks(): readonly number[] | undefined {
    return this.#type.chunks ?? undefined;
  }

  get isRecords(): boolean {
    return !this.isGroup && this.#type.compound_type !== undefined;
  }

  get kind(): ElementKind {
    return this.#kindOf(this.#type);
  }

  /** The elements, with the last axis changing fastest. */
  read(ranges?: Ranges): Column {
    const { kind } = this;
    return this.#withBytes(ranges, (bytes) => decode(this.#library, bytes, this.#type, kind));
  }

  numbers(ranges?: Ranges): NumberArray {
    if (this.kind === "string") throw this.invalid("holds text where numbers are needed");
    return toTypedArray(this.read(ranges));
  }

  strings(): string[] {
    return toValues(this.read()).map(String);
  }

  /** The fields of a dataset of records. */
  fields(): Map<string, RecordField> {
    const { compound_type, size } = this.#type;
    return this.#withBytes(undefined, (records) => {
      const fields = (compound_type?.members ?? []).map((member): [string, RecordField] => {
        const type = member.array_type ?? member;
        const bytes = fieldBytes(records, size, member.offset, member.size);
        const column = decode(this.#library, bytes, type, this.#kindOf(type));
        return [member.name, { column, shape: member.array_type?.shape ?? [] }];
      });
      return new Map(fields);
    });
  }

  invalid(problem: string, code: ErrorCode = "INVALID_INPUT"): DuckomicsError {
    return new DuckomicsError(code, `${this.path ? JSON.stringify(this.path) : "it"} ${problem}.`, {
      file: this.file,
    });
  }

  unsupported(reason: string): UnsupportedPart {
    return new UnsupportedPart(this.file, this.path, reason);
  }

  get #members(): ReadonlySet<string> {
    this.#names ??= new Set(this.isGroup ? this.#call(() => (this.#object as Group).keys()) : []);
    return this.#names;
  }

  get #type(): Metadata {
    if (this.isGroup) throw this.unsupported("it is a group, where an array is needed");
    const type = this.#call(() => (this.#object as Dataset).metadata);
    if (type.virtual_sources) throw this.unsupported("it is a virtual dataset");
    return type;
  }

  #kindOf(type: Metadata): ElementKind {
    const kind = elementKind(type);
    if (kind) return kind;
    throw this.unsupported("its values are not text, booleans, integers or 32- or 64-bit floats");
  }

  #withBytes<T>(ranges: Ranges | undefined, use: (bytes: Uint8Array) => T): T {
    const { Module: core } = this.#library;
    const { file_id: file, path } = this.#object;
    const type = this.#type;
    const counts = ranges?.map(([start, end]) => end - start) ?? this.shape;
    const count = counts.map(BigInt);
    const [starts, strides] = [ranges?.map(([start]) => BigInt(start)), ranges?.map(() => 1n)];
    return this.#borrow(
      counts.reduce((a, b) => a * b, type.size),
      (target) =>
        core.get_dataset_data(file, path, ranges ? count : null, starts ?? null, strides ?? null, target),
      use,
      (target) =>
        (type.vlen || type.compound_type) && core.reclaim_vlen_memory_count(file, path, "", target, count),
    );
  }

  /** Has HDF5 fill some of its memory. `reclaim` frees the text that the bytes point to. */
  #borrow<T>(
    size: number,
    fill: (target: bigint) => void,
    use: (bytes: Uint8Array) => T,
    reclaim: (target: bigint) => void,
  ): T {
    const { Module: core } = this.#library;
    if (size === 0) return use(new Uint8Array(0));
    const pointer = size > MOST_BYTES_AT_ONCE ? 0 : core._malloc(size);
    if (pointer === 0) throw this.unsupported("it is too large to hold in memory");
    try {
      this.#call(() => fill(BigInt(pointer)));
      const result = use(core.HEAPU8.slice(pointer, pointer + size));
      this.#call(() => reclaim(BigInt(pointer)));
      return result;
    } finally {
      core._free(pointer);
    }
  }

  #call<T>(work: () => T): T {
    try {
      return confined(this.#library, undefined, work);
    } catch (error) {
      if (error instanceof OtherFileError) throw this.unsupported(error.message);
      throw this.invalid(`cannot be read, and may be damaged: ${reasonOf(error)}`);
    }
  }
}
