import { createReadStream } from "node:fs";
import { appendFile, rm } from "node:fs/promises";
import { PHYSICAL_TYPES } from "./format.js";
import type { RowGroup, StoredShape } from "./row-group.js";
import { SealWriter } from "./seal.js";
import { relocate, ThriftWriter } from "./thrift.js";

export interface StoredColumn extends StoredShape {
  /** Its name in the file. */
  readonly column: string;
}

const MAGIC = Buffer.from("PAR1");
const OPTIONAL = 1;
const REPEATED = 2;

/**
 * Joins finished row groups into one Parquet file. It holds no open file, and no more than `maxBufferedBytes`
 * of data and footer, so that thousands can be written side by side.
 */
export class ParquetFileWriter {
  readonly path: string;
  rows = 0;
  readonly #maxBufferedBytes: number;
  readonly #seal = new SealWriter();
  #size = MAGIC.length;
  #groups = 0;
  #bufferedData: Uint8Array[] = [MAGIC];
  #bufferedFooter: Uint8Array[] = [];
  #bufferedDataBytes = 0;
  #bufferedFooterBytes = 0;
  #spilledFooterBytes = 0;

  constructor(path: string, maxBufferedBytes: number) {
    this.path = path;
    this.#maxBufferedBytes = maxBufferedBytes;
    this.#seal.addBytes(MAGIC);
  }

  async add(group: RowGroup): Promise<void> {
    const metadata = relocate(group.metadata, this.#size);
    const data = Buffer.concat(group.chunks);
    this.#seal.addPages(data);
    this.#bufferedData.push(data);
    this.#bufferedFooter.push(metadata);
    this.#bufferedDataBytes += data.length;
    this.#bufferedFooterBytes += metadata.length;
    this.#size += data.length;
    this.#groups++;
    this.rows += group.rows;
    if (this.#bufferedDataBytes > this.#maxBufferedBytes) await this.#writeData();
    if (this.#bufferedFooterBytes <= this.#maxBufferedBytes) return;
    await appendFile(this.#spillPath, Buffer.concat(this.#bufferedFooter.splice(0)));
    this.#spilledFooterBytes += this.#bufferedFooterBytes;
    this.#bufferedFooterBytes = 0;
  }

  async finish(columns: readonly StoredColumn[], metadata: Readonly<Record<string, string>>): Promise<void> {
    const footer = new ThriftWriter().begin().i32(1, 1);
    writeSchema(footer, columns);
    const head = footer.i64(3, this.rows).list(4, "struct", this.#groups).take();
    footer.append(Buffer.concat(this.#bufferedFooter.splice(0)));
    footer.list(5, "struct", Object.keys(metadata).length);
    for (const [key, value] of Object.entries(metadata)) footer.begin().binary(1, key).binary(2, value).end();
    footer.binary(6, "duckomics version 1.0.0").list(7, "struct", columns.length);
    // Says that the bounds of each column follow its type's own order.
    for (const _ of columns) footer.begin().begin(1).end().end();
    footer.end().uint32(head.length + this.#spilledFooterBytes + footer.length);
    footer.append(MAGIC);
    this.#bufferedData.push(await this.#seal.finish(this.#footer(head, footer.view())));
    await this.#writeData();
    await appendFile(this.path, this.#footer(head, footer.view()) as never);
    await rm(this.#spillPath, { force: true });
  }

  async *#footer(head: Uint8Array, tail: Uint8Array): AsyncGenerator<Uint8Array> {
    yield head;
    if (this.#spilledFooterBytes > 0) yield* createReadStream(this.#spillPath);
    yield tail;
  }

  async discard(): Promise<void> {
    for (const path of [this.path, this.#spillPath]) await rm(path, { force: true });
  }

  get #spillPath(): string {
    return `${this.path}.footer`;
  }

  async #writeData(): Promise<void> {
    this.#bufferedDataBytes = 0;
    const parts = this.#bufferedData.splice(0);
    await appendFile(this.path, parts.length === 1 ? parts[0] : Buffer.concat(parts));
  }
}

function writeSchema(out: ThriftWriter, columns: readonly StoredColumn[]): void {
  const elements = columns.reduce((count, { list }) => count + (list ? 3 : 1), 1);
  out.list(2, "struct", elements).begin().binary(4, "schema").i32(5, columns.length).end();
  for (const { column, kind, list } of columns) {
    if (list) {
      // The old and the new way to say LIST, and then UTF8, so that readers of any age understand.
      out.begin().i32(3, OPTIONAL).binary(4, column).i32(5, 1).i32(6, 3).begin(10).begin(3).end().end().end();
      out.begin().i32(3, REPEATED).binary(4, "list").i32(5, 1).end();
    }
    out.begin().i32(1, PHYSICAL_TYPES[kind]).i32(3, OPTIONAL);
    out.binary(4, list ? "element" : column);
    if (kind === "string") out.i32(6, 0).begin(10).begin(1).end().end();
    out.end();
  }
}
