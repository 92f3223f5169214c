import { ByteWriter } from "./byte-writer.js";
import type { ColumnBuilder, ValueKind } from "./column-builder.js";
import type { Codec } from "./compress.js";
import { ENCODING, PAGE_TYPE, PHYSICAL_TYPES } from "./format.js";
import { type Relocatable, ThriftWriter } from "./thrift.js";
import { chooseEncoding, type Dictionary, type ValueEncoding } from "./value-encoding.js";
import { type Page, plainPages, repeatedPages } from "./write-pages.js";

/** The type of a stored column. No `ColumnBuilder` makes `bytes`. */
export interface StoredShape {
  readonly kind: ValueKind | "bytes";
  readonly list: boolean;
}

/** One column of one row group, as it will stand in the file. */
export interface ColumnChunk {
  readonly shape: StoredShape;
  readonly bytes: Uint8Array;
  readonly rawSize: number;
  /** The size of the dictionary page that `bytes` starts with, or 0. */
  readonly dictionarySize: number;
  readonly encoding: number;
  readonly entries: number;
  readonly missing: number;
  readonly bounds: ValueEncoding["bounds"];
}

/** One column of one row group, before its pages are compressed. */
export interface EncodedColumn extends Omit<ColumnChunk, "bytes" | "rawSize" | "dictionarySize"> {
  readonly dictionary?: Pick<Dictionary, "size" | "page">;
  readonly pages: Iterable<Page>;
}

/** A finished row group, which can be put anywhere in a file. */
export interface RowGroup {
  readonly rows: number;
  readonly chunks: readonly Uint8Array[];
  readonly metadata: Relocatable;
}

const chunk = new ByteWriter();

/** Encodes a closed column, with each of its rows `times` times. */
export function encodeColumn(column: ColumnBuilder, codec: Codec, times = 1): ColumnChunk {
  const { dictionary, bounds } = chooseEncoding(column, times > 1);
  const { kind, list, entries, values } = column;
  const encoded = {
    shape: { kind, list },
    encoding: dictionary ? ENCODING.dictionary : ENCODING.plain,
    entries: entries * times,
    missing: kind === "boolean" ? 0 : (entries - values) * times,
    bounds,
    dictionary,
    pages: times > 1 ? repeatedPages(column, times, dictionary) : plainPages(column, dictionary),
  };
  return storeColumn(encoded, codec);
}

/** Compresses a column's pages, and gives each its header. */
export function storeColumn({ dictionary, pages, ...facts }: EncodedColumn, codec: Codec): ColumnChunk {
  let saved = 0;
  const addPage = (type: number, body: Uint8Array, describe: (header: ThriftWriter) => void): void => {
    const compressed = codec.compress(body);
    const header = new ThriftWriter().begin().i32(1, type).i32(2, body.length).i32(3, compressed.length);
    describe(header);
    chunk.append(header.end().end().view());
    chunk.append(compressed);
    saved += body.length - compressed.length;
  };

  chunk.length = 0;
  if (dictionary) {
    addPage(PAGE_TYPE.dictionary, dictionary.page, (header) =>
      header.begin(7).i32(1, dictionary.size).i32(2, ENCODING.plain),
    );
  }
  const dictionarySize = chunk.length;
  for (const page of pages) {
    addPage(PAGE_TYPE.data, page.body, (header) =>
      header.begin(5).i32(1, page.entries).i32(2, facts.encoding).i32(3, ENCODING.rle).i32(4, ENCODING.rle),
    );
  }
  const rawSize = chunk.length + saved;
  return { ...facts, bytes: chunk.take(), rawSize, dictionarySize };
}

export function assembleRowGroup(
  names: readonly string[],
  chunks: readonly ColumnChunk[],
  rows: number,
  codec: Codec,
): RowGroup {
  const out = new ThriftWriter().begin().list(1, "struct", chunks.length);
  let offset = 0;
  let rawTotal = 0;
  for (const [
    i,
    { shape, bytes, rawSize, dictionarySize, encoding, entries, missing, bounds },
  ] of chunks.entries()) {
    const path = shape.list ? [names[i], "list", "element"] : [names[i]];
    const encodings = [...new Set([ENCODING.plain, ENCODING.rle, encoding])];
    out.begin().i64(2, 0).begin(3).i32(1, PHYSICAL_TYPES[shape.kind]).list(2, "i32", encodings.length);
    for (const used of encodings) out.integer(used);
    out.list(3, "binary", path.length);
    for (const step of path) out.text(step);
    out.i32(4, codec.id).i64(5, entries).i64(6, rawSize).i64(7, bytes.length);
    out.offset(9, offset + dictionarySize);
    if (dictionarySize > 0) out.offset(11, offset);
    out.begin(12).i64(3, missing);
    if (bounds) out.binary(5, bounds[1]).binary(6, bounds[0]);
    out.end().end().end();
    offset += bytes.length;
    rawTotal += rawSize;
  }
  out.i64(2, rawTotal).i64(3, rows).offset(5, 0).i64(6, offset).end();
  return {
    rows,
    chunks: chunks.map(({ bytes }) => bytes),
    metadata: { bytes: out.take(), holes: out.holes },
  };
}
