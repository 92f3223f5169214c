// Decodes the coordinates in a row group that `writeRanges` wrote.
import {
  CODECS,
  ENCODING,
  type FooterChunk,
  type ParquetFooter,
  PHYSICAL_TYPES,
  readPages,
  reusedRoom,
  type StoredPage,
  withParquetFile,
} from "@duckomics/core/parquet";
import { decodePages, type Workspace } from "@duckomics/numerics";

/** A row group, with the chunks of its sequence names, starts, ends and strands. */
export interface StoredGroup {
  readonly file: string;
  readonly rows: number;
  readonly chunks: readonly FooterChunk[];
}

/** What each name adds to a range's `place`. */
export interface PlaceCodes {
  readonly sequences: ReadonlyMap<string, number>;
  readonly strands: ReadonlyMap<string, number>;
}

const COLUMNS = ["seqnames", "start", "end", "strand"];
const TEXT_ENCODINGS: readonly number[] = [ENCODING.rle, ENCODING.plainDictionary, ENCODING.dictionary];
const NUMBER_ENCODINGS = [...TEXT_ENCODINGS, ENCODING.plain, ENCODING.delta];
/** As DuckDB writes them. */
const FORMAT = { type: "int32", isOptional: true, isCompressed: true } as const;
/** A whole row group is in memory, so larger ones are left to DuckDB. */
const MAX_ROWS = 2 ** 18;

/** A file's row groups, unless any is of a kind that only DuckDB reads. */
export function listStoredGroups(file: string, footer: ParquetFooter): StoredGroup[] | undefined {
  const groups = footer.groups.map(({ rows, chunks }) => ({ file, rows, chunks: chunks.slice(0, 4) }));
  const isReadable = ({ name, type, codec, encodings, missing }: FooterChunk, i: number): boolean => {
    const isText = i === 0 || i === 3;
    return (
      name === COLUMNS[i] &&
      type === PHYSICAL_TYPES[isText ? "string" : "int32"] &&
      codec === CODECS.zstd &&
      missing === 0 &&
      encodings.every((encoding) => (isText ? TEXT_ENCODINGS : NUMBER_ENCODINGS).includes(encoding))
    );
  };
  const suits = groups.every(
    ({ rows, chunks }) => rows <= MAX_ROWS && chunks.length === 4 && chunks.every(isReadable),
  );
  return suits ? groups : undefined;
}

/** The addresses of a group's columns of 32-bit integers, as a `Block` has them. */
export function decodeGroup(
  workspace: Workspace,
  { file, rows, chunks }: StoredGroup,
  { sequences, strands }: PlaceCodes,
): Record<"place" | "start" | "end", number> {
  const [place, start, end, strand] = withParquetFile(file, (read) =>
    [sequences, undefined, undefined, strands].map((codes, i) => {
      const pages = readPages(read(chunks[i].range, reusedRoom), FORMAT);
      const column = decodePages(workspace, codes ? asCodes(pages, codes) : pages, FORMAT, rows);
      if (column.type !== "int32") throw new Error(`a range has no ${COLUMNS[i]}`);
      return column.address;
    }),
  );
  workspace.wasm.addInt32(place, strand, rows);
  return { place, start, end };
}

/** The pages of a text column, with the code of each name in its place in the dictionary. */
function* asCodes(pages: Iterable<StoredPage>, codes: ReadonlyMap<string, number>): Generator<StoredPage> {
  for (const page of pages) {
    if (!page.isDictionary) {
      yield page;
      continue;
    }
    const bytes = Buffer.from(page.values.buffer, page.values.byteOffset, page.values.length);
    const entries: number[] = [];
    for (let at = 0; entries.length < page.count; ) {
      const end = at + 4 + bytes.readUInt32LE(at);
      const name = bytes.toString("utf8", at + 4, end);
      const code = codes.get(name);
      if (code === undefined)
        throw new Error(`${JSON.stringify(name)} is not one of its sequences or strands`);
      entries.push(code);
      at = end;
    }
    yield { ...page, values: new Uint8Array(Int32Array.from(entries).buffer) };
  }
}
