// HDF5 files and Zarr folders are both trees of groups and arrays with attributes. Readers see either through this.
import { DuckomicsError, type ErrorCode } from "@duckomics/core";
import type { ChunkedArray } from "@duckomics/duckdb-array";
import {
  type Column,
  type FixedKind,
  type NumberArray,
  toTypedArray,
  toValues,
} from "@duckomics/duckdb-frame/engine";

export type ElementKind = Exclude<FixedKind, "date"> | "string";

/** The start and the end (excluded) along each axis. */
export type Ranges = readonly (readonly [number, number])[];

/** One field of an array of records: all its values end to end, and the shape of one, if it is an array. */
export interface RecordField {
  readonly name: string;
  readonly column: Column;
  readonly shape: readonly number[];
}

/** A part that may be sound, but is too large or of a kind that we cannot hold. A reader may omit it and say so. */
export class UnsupportedPart extends DuckomicsError {
  readonly reason: string;

  constructor(file: string, path: string, reason: string, code: ErrorCode = "UNSUPPORTED") {
    super(code, `${JSON.stringify(path)} cannot be read: ${reason}.`, { file });
    this.reason = reason;
  }
}

/** A group or an array of an open store. */
export abstract class StoreNode {
  /** The store, as the user named it. */
  abstract readonly file: string;
  /** Without a leading slash. */
  abstract readonly path: string;
  abstract readonly isGroup: boolean;
  /** The members of a group. An array has none. */
  abstract readonly names: ReadonlySet<string>;
  /** Of a group. Every link to one group gives the same. */
  abstract readonly address?: number | string;

  abstract get shape(): readonly number[];
  /** The shape of the pieces that are compressed together. */
  abstract get chunks(): readonly number[] | undefined;
  abstract get isRecords(): boolean;
  abstract get kind(): ElementKind;

  /** The values of an attribute, if there is one. A reference has none. */
  abstract attribute(name: string): unknown[] | undefined;
  /** The elements, with the last axis changing fastest. */
  abstract read(ranges?: Ranges): Promise<Column>;
  abstract fields(): Promise<RecordField[]>;
  /** Call before keeping this much memory for the node. */
  abstract reserve(bytes: number): Promise<void>;
  /** Call before reading all of this array by ranges. */
  abstract reserveScan(): Promise<void>;
  /** Opens one of `names`. */
  protected abstract member(name: string): Promise<StoreNode>;

  /** Where a one-dimensional array lies in its file, if any thread can read it from there. */
  async locate(): Promise<ChunkedArray | undefined> {
    return undefined;
  }

  has(name: string): boolean {
    return this.names.has(name);
  }

  pathOf(name: string): string {
    return this.path ? `${this.path}/${name}` : name;
  }

  async child(name: string): Promise<StoreNode> {
    // Old versions of anndata let a slash in a column's name make a group.
    const [first, ...rest] = name.split("/");
    if (!this.has(first)) throw this.invalid(`has no ${JSON.stringify(name)}`);
    const child = await this.member(first);
    return rest.length > 0 ? child.child(rest.join("/")) : child;
  }

  textAttribute(name: string): string | undefined {
    const [value] = this.attribute(name) ?? [];
    return typeof value === "string" ? value : undefined;
  }

  async numbers(ranges?: Ranges): Promise<NumberArray> {
    if (this.kind === "string") throw this.invalid("holds text where numbers are needed");
    return toTypedArray(await this.read(ranges));
  }

  async strings(): Promise<string[]> {
    return toValues(await this.read()).map(String);
  }

  invalid(problem: string, code: ErrorCode = "INVALID_INPUT", path = this.path): DuckomicsError {
    return new DuckomicsError(code, `${path ? JSON.stringify(path) : "it"} ${problem}.`, { file: this.file });
  }

  unsupported(reason: string, code?: ErrorCode): UnsupportedPart {
    return new UnsupportedPart(this.file, this.path, reason, code);
  }
}
