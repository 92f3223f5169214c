// The fast way for the commonest JSON: on each line, an object of plain values under the keys of the first line.
// A pattern proves that of every line, and the type of every value. DuckDB's reader then has nothing to guess.
import { asStage, readBytes } from "@duckomics/core";
import {
  type DataType,
  FIXED_TYPES,
  type FixedKind,
  id,
  joinSql,
  literalPath,
  type NamedType,
  type Relation,
  type Session,
  sql,
  sqlNames,
} from "../../engine/index.js";
import { EarlyStart } from "../early-start.js";
import type { ReadFrameOptions } from "../options.js";
import { snapshot, unlessUnreadable } from "../snapshot.js";

const PLAIN_TEXT = String.raw`[^"\\\x00-\x1f]*`;
/** No value is of two kinds, so a line can match in only one way. Longer numbers are left to the general reader. */
const KINDS = {
  string: String.raw`"${PLAIN_TEXT}(?:\\(?:["\\/bfnrt]|u(?!0000)[\da-fA-F]{4})${PLAIN_TEXT})*"`,
  boolean: "true|false",
  int32: String.raw`-?[1-9]\d{0,8}|0`,
  /** Exact as a DOUBLE too. */
  int64: String.raw`-?[1-9]\d{9,14}`,
  float64: String.raw`-?(?:[1-9]\d{0,14}|0)(?:\.\d{1,40}(?:[eE][-+]?\d\d?)?|[eE][-+]?\d\d?)`,
} as const;
type Kind = keyof typeof KINDS;

const ALL_KINDS = Object.keys(KINDS) as Kind[];
/** Each holds the values of those after it. */
const NUMBERS: readonly Kind[] = ["float64", "int64", "int32"];
const MEMBER = new RegExp(
  `"(${PLAIN_TEXT})": ?(?:${ALL_KINDS.map((kind) => `(${KINDS[kind]})`).join("|")}|null)(?:, ?|(?=\\}))`,
  "gy",
);

/** Past these, a pattern is slow to compile or exhausts its stack. */
const MAX_KEYS = 200;
const MAX_RUN_CHARACTERS = 4_000_000;
/** Each new kind of value in a column means a new pattern. */
const MAX_PATTERNS = 100;
/** Beyond one for each row. The general reader limits blank space, of which a small gzip file can hold any amount. */
const MAX_EXTRA_BLANK_LINES = 1_000_000;
/** V8 gives each long string fresh memory, which costs more than matching it. */
const PIECE_BYTES = 2 ** 16;
const LINE_FEED = 0x0a;

/** The file's rows, or nothing if it is not of this form. */
export async function readFlatLines(
  file: string,
  session: Session,
  options: ReadFrameOptions,
): Promise<Relation | undefined> {
  if (options.encoding !== undefined || options.types !== undefined) return undefined;
  const converting = asStage(options, `Reading ${file}`, 0.5, 1);
  await using early = new EarlyStart(converting, (columns: NamedType[], run) => {
    const types = columns.map(
      ({ name, type }) =>
        sql`${id(name)}: ${type.kind === "string" ? "VARCHAR" : FIXED_TYPES[type.kind as FixedKind].sql}`,
    );
    const scan = sql`read_json(${literalPath(file)}, format = 'newline_delimited', records = true,
      auto_detect = false, hive_partitioning = false, columns = {${joinSql(types)}})`;
    return snapshot(
      columns.map((column) => ({ ...column, value: id(column.name) })),
      scan,
      session,
      run,
    );
  });
  const lines = new FlatLines();
  let rest = "";
  for await (const bytes of readBytes(file, asStage(options, `Reading ${file}`, 0, 0.5))) {
    for (const piece of piecesOf(bytes)) {
      const text = rest + piece;
      const end = text.lastIndexOf("\n") + 1;
      if (text.length > MAX_RUN_CHARACTERS || !lines.add(text, end)) return undefined;
      rest = text.slice(end);
    }
    if (lines.count > 0) early.guess(() => lines.columns);
  }
  if (rest !== "" && !lines.add(`${rest}\n`, rest.length + 1)) return undefined;
  if (lines.count === 0) return undefined;
  early.guess(() => lines.columns);
  // DuckDB refuses bytes that are not UTF-8, and half of a surrogate pair.
  const rows = await early.resultFor(lines.columns).catch(unlessUnreadable);
  return rows?.rowCount === lines.count ? rows : undefined;
}

/** Bytes as short texts that end with a line, if they can. Each byte is one character, which saves decoding them. */
function* piecesOf(bytes: Buffer): Generator<string> {
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf(LINE_FEED, start + PIECE_BYTES) + 1 || bytes.length;
    yield bytes.toString("latin1", start, end);
  }
}

function decodeKey(key: string): string {
  return Buffer.from(key, "latin1").toString();
}

/** Counts lines, and notes the kinds of value under each key. */
class FlatLines {
  count = 0;
  readonly #kinds = new Map<string, Set<Kind>>();
  #pattern = /(?!)/y;
  #patterns = 0;
  #blankLines = 0;

  get columns(): NamedType[] {
    return [...this.#kinds].map(([key, kinds]) => {
      const kind = NUMBERS.find((number) => kinds.has(number)) ?? [...kinds][0] ?? "string";
      return { name: decodeKey(key), type: { kind } as DataType };
    });
  }

  /** Whether the lines of the text, up to `end`, are all of the form. */
  add(text: string, end: number): boolean {
    for (let at = 0; at < end; ) {
      const pattern = this.#pattern;
      pattern.lastIndex = at;
      if (pattern.test(text)) {
        at = pattern.lastIndex;
        this.count++;
        continue;
      }
      const next = text.indexOf("\n", at) + 1;
      const line = text.slice(at, next);
      if (/^\r?\n$/.test(line) && ++this.#blankLines <= this.count + MAX_EXTRA_BLANK_LINES) at = next;
      else if (!this.#learn(line)) return false;
    }
    return true;
  }

  /** Widens the pattern by the kinds in a line. Whether that made the line match, and left each key one type. */
  #learn(line: string): boolean {
    const members = [...line.slice(1).matchAll(MEMBER)];
    if (members.length === 0 || members.length > MAX_KEYS || ++this.#patterns > MAX_PATTERNS) return false;
    if (this.#kinds.size === 0) {
      const keys = members.map(([, key]) => key);
      const names = keys.map(decodeKey);
      if (sqlNames(names).some((name, i) => name !== names[i])) return false;
      for (const key of keys) this.#kinds.set(key, new Set());
    }
    for (const [, key, ...values] of members) {
      const kinds = this.#kinds.get(key);
      if (!kinds) return false;
      const kind = ALL_KINDS[values.findIndex((value) => value !== undefined)];
      if (kind) kinds.add(kind);
      if (kinds.size > 1 && ![...kinds].every((found) => NUMBERS.includes(found))) return false;
    }
    // A key may be left out. Each member takes the comma after it, unless it is the last.
    const parts = [...this.#kinds].map(([key, kinds]) => {
      const values = [...[...kinds].map((kind) => KINDS[kind]), "null"].join("|");
      return `(?:"${key.replace(/[$()*+.?[\]^{|}]/g, "\\$&")}": ?(?:${values})(?:, ?(?=")|(?=\\}))|)`;
    });
    this.#pattern = new RegExp(`\\{${parts.join("")}\\}\\r?\\n`, "y");
    return this.#pattern.test(line);
  }
}
