// Reads the footer and the column chunks of a Parquet file on this machine.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { DuckomicsError, damagedParquet, fileError } from "../errors.js";
import { ThriftReader } from "./read-thrift.js";

/** Gives the bytes at an offset and a length, in `room` if that is given. */
export type ReadFileRange = (range: readonly [number, number], room?: (bytes: number) => Buffer) => Buffer;

/** Where and how one column of one row group is stored. */
export interface FooterChunk {
  /** The name of its column, or of the list or struct that holds it. */
  readonly name: string;
  /** One of `PHYSICAL_TYPES`. */
  readonly type: number;
  readonly encodings: readonly number[];
  readonly codec: number;
  readonly hasDictionary: boolean;
  /** Its offset and length. */
  readonly range: readonly [number, number];
  readonly missing?: number;
}

export interface FooterGroup {
  readonly rows: number;
  readonly chunks: readonly FooterChunk[];
}

export interface ParquetFooter {
  readonly groups: readonly FooterGroup[];
  readonly metadata: ReadonlyMap<string, Uint8Array>;
  /** The name and version of the program that wrote the file. */
  readonly createdBy: string;
}

/** The fields of parquet.thrift's ColumnMetaData, by their numbers. */
type ColumnMetaData = Record<1 | 4 | 7 | 9, number> & {
  2: number[];
  3: Uint8Array[];
  11?: number;
  12?: { 3?: number };
};
/** Of its RowGroup: the columns and the number of rows. */
type ThriftGroup = { 1: { 3: ColumnMetaData }[]; 3: number };
/** Of its FileMetaData: the row groups, the keys and values, and the writer. */
type FileMetaData = { 4?: ThriftGroup[]; 5?: { 1: Uint8Array; 2?: Uint8Array }[]; 6?: Uint8Array };

const decoder = new TextDecoder();

export function readFooter(file: string): ParquetFooter {
  return withParquetFile(file, (read, size) => {
    const length = read([size - 8, 4]).readUInt32LE();
    const footer = new ThriftReader(read([size - 8 - length, length])).struct() as FileMetaData;
    const pairs = (footer[5] ?? []).map(
      (pair) => [decoder.decode(pair[1]), pair[2] ?? new Uint8Array()] as const,
    );
    const groups = (footer[4] ?? []).map(({ 1: columns, 3: rows }) => ({
      rows,
      chunks: columns.map(({ 3: chunk }) => ({
        name: decoder.decode(chunk[3][0]),
        type: chunk[1],
        encodings: chunk[2],
        codec: chunk[4],
        hasDictionary: Boolean(chunk[11]),
        range: [chunk[11] || chunk[9], chunk[7]] as const,
        missing: chunk[12]?.[3],
      })),
    }));
    return { groups, metadata: new Map(pairs), createdBy: decoder.decode(footer[6]) };
  });
}

/** Holds one column chunk after another, since fresh memory would cost more than reading it. */
let buffer = Buffer.alloc(0);

/** Room for a range that is used up before the next is read. */
export function reusedRoom(bytes: number): Buffer {
  if (buffer.length < bytes) buffer = Buffer.allocUnsafe(Math.ceil(1.25 * bytes));
  return buffer.subarray(0, bytes);
}

/** Opens a file for `use`. A plain error that `use` throws says how the file is damaged. */
export function withParquetFile<T>(file: string, use: (read: ReadFileRange, size: number) => T): T {
  let descriptor: number;
  try {
    descriptor = openSync(file, "r");
  } catch (error) {
    throw fileError(error, file);
  }
  try {
    const { size } = fstatSync(descriptor);
    return use(([offset, length], room = Buffer.allocUnsafe) => {
      const bytes = offset >= 0 && length >= 0 && offset + length <= size && room(length);
      if (!bytes || readSync(descriptor, bytes, 0, length, offset) < length)
        throw new Error("it ends too soon");
      return bytes;
    }, size);
  } catch (error) {
    throw error instanceof DuckomicsError ? error : damagedParquet(file, (error as Error).message);
  } finally {
    closeSync(descriptor);
  }
}
