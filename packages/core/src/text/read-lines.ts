import type { TextDecoder } from "@exodus/bytes/encoding.js";
import { DuckomicsError, invalidInput } from "../errors.js";
import { readBytes } from "../io/read-bytes.js";
import type { RunOptions } from "../progress.js";
import { formatBytes } from "../resources.js";

export interface TextOptions extends RunOptions {
  /** Such as `windows-1252`. By default UTF-8. A byte-order mark overrides it. */
  encoding?: string;
}

export interface LineOptions extends TextOptions {
  /**
   * Is offered runs of whole lines, each ending in LF, before they are split. To have a run left out, it
   * returns the number of lines in it, and otherwise 0.
   */
  passOver?: (run: string, firstLine: number) => number;
}

/** Consecutive lines without their ends, blank ones included. */
export interface LineBatch {
  /** The 1-based number of `lines[0]`. */
  readonly firstLine: number;
  readonly lines: string[];
}

const FIRST_LINES = /^(?:[^\n]*\n){1000}/;
const MAX_LINE_CHARACTERS = 64_000_000;
/** A sheet's million empty rows fit, and a small gzip file cannot keep a reader busy with nothing. */
const MAX_BLANK_CHARACTERS = 16_000_000;
/** Pieces differ a little in size, and this lets one buffer serve them all. */
const SPARE_BYTES = 4096;
const ENCODING_REMEDY =
  'Save it as UTF-8 text, or give its encoding, such as encoding: "windows-1252" (--encoding).';

/** Loaded on first use, since it has a module for each family of encodings. */
let encodings: typeof import("@exodus/bytes/encoding.js") | undefined;

/** A file's text in pieces, inflated if it is gzip. Bytes that are not valid in its encoding are an error. */
export async function* readText(
  file: string,
  options: TextOptions = {},
  content: AsyncIterable<Buffer> = readBytes(file, options),
): AsyncGenerator<string> {
  encodings ??= await import("@exodus/bytes/encoding.js");
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder?.decode(bytes, { stream: bytes !== undefined }) ?? "";
    } catch (cause) {
      const problem = `it has bytes that are not valid in the encoding ${decoder?.encoding.toUpperCase()}.`;
      throw invalidInput(problem, { file, remedy: ENCODING_REMEDY, cause });
    }
  };
  let blank = 0;
  for await (const bytes of content) {
    decoder ??= strictDecoder(
      encodings.TextDecoder,
      encodings.getBOMEncoding(bytes) ?? options.encoding ?? "utf-8",
    );
    const text = decode(bytes);
    blank = /\S/.test(text) ? 0 : blank + text.length;
    if (blank > MAX_BLANK_CHARACTERS) {
      const problem = `it has more than ${formatBytes(MAX_BLANK_CHARACTERS)} of blank space in a row.`;
      throw new DuckomicsError("LIMIT_EXCEEDED", problem, { file });
    }
    yield text;
  }
  yield decode();
}

function strictDecoder(Decoder: typeof TextDecoder, encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new Decoder(encoding, { fatal: true });
  } catch (cause) {
    throw new DuckomicsError("INVALID_ARGUMENT", `${JSON.stringify(encoding)} is not a known encoding.`, {
      remedy: 'Use a name such as "utf-8", "utf-16le" or "windows-1252".',
      cause,
    });
  }
}

/**
 * A text file's lines, in batches that are never empty. Lines end in LF, CRLF or CR.
 *
 * @param content The file's bytes, where the caller has to unpack them.
 * @example
 * for await (const { firstLine, lines } of readLines("exons.bed.gz")) {
 *   lines.forEach((text, i) => console.log(firstLine + i, text));
 * }
 */
export async function* readLines(
  file: string,
  options: LineOptions = {},
  content?: AsyncIterable<Buffer>,
): AsyncGenerator<LineBatch> {
  let firstLine = 1;
  let partial = "";
  let afterReturn = false;
  const pieces = readText(file, options, content);
  for await (const piece of options.passOver ? withShortFirst(pieces) : pieces) {
    if (piece === "") continue;
    // A CRLF may straddle two pieces.
    const text = afterReturn && piece[0] === "\n" ? piece.slice(1) : piece;
    afterReturn = piece.endsWith("\r");
    if (options.passOver && !text.includes("\0")) {
      const end = text.lastIndexOf("\n") + 1;
      const isWhole = end > 0 && !text.includes("\r", end);
      const passed = isWhole ? options.passOver(partial + text.slice(0, end), firstLine) : 0;
      if (passed > 0) {
        firstLine += passed;
        partial = text.slice(end);
        continue;
      }
    }
    const lines = text.includes("\r") ? text.split(/\r\n?|\n/) : text.split("\n");
    if (text.includes("\0")) throw hasNul(file, firstLine, lines);
    lines[0] = partial + lines[0];
    partial = lines.pop() as string;
    if (lines.length > 0) {
      const count = lines.length;
      yield { firstLine, lines };
      firstLine += count;
    }
    checkLineLength(partial, file, firstLine);
  }
  if (partial !== "") yield { firstLine, lines: [partial] };
}

/** A reader that passes over lines learns what to expect from the first batch, which it reads the slow way. */
async function* withShortFirst(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let isFirst = true;
  for await (const piece of pieces) {
    const cut = isFirst ? (FIRST_LINES.exec(piece)?.[0].length ?? 0) : 0;
    isFirst = false;
    if (cut > 0) yield piece.slice(0, cut);
    yield piece.slice(cut);
  }
}

/**
 * The lines of `readLines` as blocks of UTF-8, for parsers that make no strings. Every line ends in a line feed.
 * A block is valid until the next is asked for.
 *
 * @param nextLine Gives the number of the line after the blocks so far, which the caller counts as it parses.
 */
export async function* readUtf8Lines(
  file: string,
  options: TextOptions,
  nextLine: () => number,
): AsyncGenerator<Buffer> {
  let block = Buffer.alloc(0);
  let partial = "";
  let afterReturn = false;
  for await (const piece of readText(file, options)) {
    if (piece === "") continue;
    let text = afterReturn && piece[0] === "\n" ? piece.slice(1) : piece;
    afterReturn = piece.endsWith("\r");
    if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
    if (text.includes("\0")) throw hasNul(file, nextLine(), text.split("\n"));
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) {
      // UTF-8 takes up to three bytes for each unit of a string.
      const room = 3 * (partial.length + end);
      if (block.length < room) block = Buffer.allocUnsafe(room + SPARE_BYTES);
      const start = block.write(partial);
      yield block.subarray(0, start + block.write(text.slice(0, end), start));
      partial = "";
    }
    partial += text.slice(end);
    checkLineLength(partial, file, nextLine());
  }
  if (partial !== "") yield Buffer.from(`${partial}\n`);
}

function hasNul(file: string, firstLine: number, lines: readonly string[]): Error {
  const line = firstLine + lines.findIndex((text) => text.includes("\0"));
  const problem = "it has a NUL character, so it is binary, damaged or in another encoding.";
  return invalidInput(problem, { file, line, remedy: ENCODING_REMEDY });
}

function checkLineLength(text: string, file: string, line: number): void {
  if (text.length <= MAX_LINE_CHARACTERS) return;
  const problem = `it is longer than ${formatBytes(MAX_LINE_CHARACTERS)}.`;
  throw new DuckomicsError("LIMIT_EXCEEDED", problem, { file, line });
}
