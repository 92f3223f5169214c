// Small GeneNetwork stores: their entries, and a data.mdb written from LMDB's layout.
import { createHash } from "node:crypto";

/** Each table's values, in hexadecimal. */
export type Tables = Record<string, Record<string, string>>;

export const LABELS = {
  markers: ["m1", "m2"],
  chromosomes: ["1", "1"],
  cM: [1, null],
  Mb: [3, 4],
  samples: ["a", "b"],
  allele_map: { B: 0, D: 1 },
  het_code: 2,
  unk_code: 3,
  mat_allele: "B",
  pat_allele: "D",
};
export const json = (value: unknown) => Buffer.from(JSON.stringify(value)).toString("hex");
export const SHAPE = "0000000200000002";
export const full = (cells = "00010203") => `01${SHAPE}01${cells}`;
export const sparse = (column: string) => `02${SHAPE}000000020000000101${"00000001"}${"00000001"}${column}00`;

/** A dataset of 2 x 2 calls, with a sound chain unless `record` says otherwise. */
export function storeTables(versions: { payload: string; labels?: object; record?: object }[]): Tables {
  const history: Record<string, string> = {};
  let hash = "";
  for (const [i, { payload, labels, record }] of versions.entries()) {
    const key = `P:${String(i + 1).padStart(10, "0")}`;
    const prev_matrix_hash = hash || null;
    hash = createHash("sha256").update("MATRIX_V1").update(payload, "hex").update(hash).digest("hex");
    const storage_type = payload.startsWith("01") ? "full" : "delta";
    const shape = { nrows: 2, ncols: 2, dtype: "uint8" };
    history[key] = json({
      matrix_version: i + 1,
      storage_type,
      matrix_hash: hash,
      prev_matrix_hash,
      ...shape,
      ...record,
    });
    history[`${key}:payload`] = payload;
    if (labels) history[`${key}:metadata`] = json(labels);
  }
  const genotypes = { P: json({ current_version: versions.length, current_hash: hash }) };
  return { genotypes, matrix_history: history };
}

const PAGE_BYTES = 512;

/** Each table is a branch page over a leaf for each entry. Values of over 100 bytes are on overflow pages. */
export function lmdbBytes(tables: Tables) {
  const pages = [Buffer.alloc(PAGE_BYTES), Buffer.alloc(PAGE_BYTES)];
  let next = pages.length;
  const allot = (flags: number, size = PAGE_BYTES) => {
    const page = Buffer.alloc(Math.ceil(size / PAGE_BYTES) * PAGE_BYTES);
    page.writeUInt32LE(next, 0);
    page.writeUInt16LE(flags, 10);
    pages.push(page);
    next += page.length / PAGE_BYTES;
    return page;
  };
  const pageOf = (flags: number, nodes: Buffer[]) => {
    const page = allot(flags);
    page.writeUInt16LE(16 + 2 * nodes.length, 12);
    let at = PAGE_BYTES;
    for (const [i, node] of nodes.entries()) {
      at -= node.length;
      node.copy(page, at);
      page.writeUInt16LE(at, 16 + 2 * i);
    }
    return page.readUInt32LE(0);
  };
  const node = (word: number, flags: number, key: string, data: Buffer = Buffer.alloc(0)) =>
    Buffer.concat([
      Buffer.from(Uint32Array.of(word, flags | (key.length << 16)).buffer),
      Buffer.from(key),
      data,
    ]);
  const leaf = (key: string, value: Buffer) => {
    if (value.length <= 100) return pageOf(2, [node(value.length, 0, key, value)]);
    const overflow = allot(4, 16 + value.length);
    value.copy(overflow, 16);
    return pageOf(2, [node(value.length, 1, key, overflow.subarray(0, 8))]);
  };
  const tree = (entries: [string, Buffer][]) => {
    const record = Buffer.alloc(48);
    record.writeUInt16LE(2, 6);
    const children = entries.map(([key, value]) => node(leaf(key, value), 0, key));
    record.writeUInt32LE(pageOf(1, children), 40);
    return record;
  };
  const main = tree(
    Object.entries(tables).map(([name, entries]) => [
      name,
      tree(Object.entries(entries).map(([key, value]) => [key, Buffer.from(value, "hex")])),
    ]),
  );
  for (const meta of pages.slice(0, 2)) {
    meta.writeUInt32LE(0xbeefc0de, 16);
    meta.writeUInt32LE(1, 20);
    meta.writeUInt32LE(PAGE_BYTES, 40);
    main.copy(meta, 88);
  }
  return Buffer.concat(pages);
}
