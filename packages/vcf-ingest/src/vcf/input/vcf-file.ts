// Recognises an input by its first bytes, and reads its header.
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { DuckomicsError, type Execution, MOST_LINE_BYTES } from "@duckomics/duckdb-frame/engine";
import { ASCII, textOf } from "../decode/ascii.js";
import { InputFault } from "../decode/task.js";
import { type BcfDictionaries, bcfDictionaries, parseHeader, type VcfHeader } from "../header/header.js";
import { blockSize } from "./bgzf.js";
import { inflate, isWholeBgzf, readBlocks } from "./blocks.js";
import { type ByteSource, openSource, type Spool, type VcfInput } from "./byte-source.js";

const { LINE_FEED } = ASCII;

export interface VcfFile {
  readonly source: ByteSource;
  readonly packing: "plain" | "gzip" | "bgzf";
  readonly header: VcfHeader;
  readonly bcf?: BcfDictionaries;
  /** Where the records start among the inflated bytes. */
  readonly headerBytes: number;
  readonly headerLines: number;
}

/** Some inflated bytes, and about how far into the file they reach. */
export interface Stretch {
  readonly bytes: Buffer;
  readonly reached: number;
}

const MOST_HEADER_BYTES = MOST_LINE_BYTES;
const BCF_MAGIC = "BCF\x02";
const BCF_TEXT_START = 9;

export async function openVcf(input: VcfInput, execution: Execution, spool?: Spool): Promise<VcfFile> {
  const source = await openSource(input, execution, spool);
  try {
    const head = await source.read(0, 512);
    const isGzip = head[0] === 0x1f && head[1] === 0x8b;
    const packing = !isGzip
      ? "plain"
      : blockSize(head, 0) > 0 && source.size < Infinity && (await isWholeBgzf(source))
        ? "bgzf"
        : "gzip";
    return { source, packing, ...(await readHeader(readInflated(source, packing), source.label)) };
  } catch (error) {
    throw inputError(error, source.label);
  }
}

/** Words a fault of the input as an error that names the file. Any other error is returned as it is. */
export function inputError(error: unknown, file: string): unknown {
  return error instanceof InputFault
    ? new DuckomicsError("INVALID_INPUT", `${error.message}.`, { file })
    : error;
}

/** All of a file's bytes in order, inflated on this thread. */
export async function* readInflated(
  source: ByteSource,
  packing: VcfFile["packing"],
): AsyncGenerator<Stretch> {
  if (packing === "bgzf") {
    for await (const block of readBlocks(source, 0)) yield { bytes: inflate(block), reached: block.offset };
    return;
  }
  let reached = 0;
  async function* stored(): AsyncGenerator<Buffer> {
    for (let length = 1 << 16; reached < source.size; length = Math.min(2 * length, 1 << 22)) {
      const bytes = await source.read(reached, length);
      if (bytes.length === 0) return;
      reached += bytes.length;
      yield bytes;
    }
  }
  // A failure anywhere in the pipeline surfaces where its last stream is read.
  const gunzip =
    packing === "gzip"
      ? pipeline(stored(), createGunzip({ chunkSize: 1 << 20 }), () => undefined)
      : undefined;
  try {
    for await (const bytes of gunzip ?? stored()) yield { bytes, reached };
    if (gunzip) await checkOnlyPadding(source, gunzip.bytesWritten);
  } catch (error) {
    if (!String((error as NodeJS.ErrnoException).code).startsWith("Z_")) throw error;
    throw new InputFault(
      `its gzip data is cut short or damaged before byte ${reached} (${(error as Error).message})`,
    );
  }
}

/** zlib stops in silence at a zero after a member, although more members may follow a damaged stretch. */
async function checkOnlyPadding(source: ByteSource, from: number): Promise<void> {
  const step = 1 << 20;
  for (let at = from; at < source.size && source.size < Infinity; at += step) {
    if ((await source.read(at, step)).some(Boolean))
      throw new InputFault(`its gzip data is damaged at byte ${from}`);
  }
}

type HeaderFacts = Omit<VcfFile, "source" | "packing">;

async function readHeader(stretches: AsyncIterable<Stretch>, file: string): Promise<HeaderFacts> {
  const parts: Buffer[] = [];
  let size = 0;
  let tried = 0;
  for await (const { bytes } of stretches) {
    parts.push(bytes);
    size += bytes.length;
    // Trying again only when the bytes have doubled keeps a long header linear.
    if (size < 2 * tried) continue;
    tried = size;
    const facts = headerIn(Buffer.concat(parts), false, file);
    if (facts) return facts;
    if (size > MOST_HEADER_BYTES)
      throw new DuckomicsError("LIMIT_EXCEEDED", "its header is over 256 MiB.", { file });
  }
  const facts = headerIn(Buffer.concat(parts), true, file);
  if (facts) return facts;
  throw new InputFault(size === 0 ? "it is empty" : "it ends before the #CHROM line of its header");
}

/** The header, if all of it is among the bytes. */
function headerIn(bytes: Buffer, atEnd: boolean, file: string): HeaderFacts | undefined {
  if (bytes.toString("latin1", 0, 4) !== BCF_MAGIC) return textHeaderIn(bytes, atEnd, file);
  if (bytes.length < BCF_TEXT_START) return undefined;
  if (bytes[4] !== 2) {
    throw new DuckomicsError("UNSUPPORTED", `it is BCF 2.${bytes[4]}, and only 2.2 can be read.`, { file });
  }
  const headerBytes = BCF_TEXT_START + bytes.readUInt32LE(5);
  if (headerBytes > MOST_HEADER_BYTES) throw new InputFault("its header states an impossible length");
  if (bytes.length < headerBytes) return undefined;
  const text = bytes.subarray(BCF_TEXT_START, headerBytes);
  const lines = headerLines(
    text.subarray(0, text.includes(0) ? text.indexOf(0) : undefined),
    true,
    file,
  )?.lines;
  if (!lines) throw new InputFault("its header has no #CHROM line");
  return { header: parseHeader(lines, file), bcf: bcfDictionaries(lines), headerBytes, headerLines: 0 };
}

function textHeaderIn(bytes: Buffer, atEnd: boolean, file: string): HeaderFacts | undefined {
  const found = headerLines(bytes, atEnd, file);
  return (
    found && {
      header: parseHeader(found.lines, file),
      headerBytes: found.end,
      headerLines: found.lines.length,
    }
  );
}

function headerLines(
  bytes: Buffer,
  atEnd: boolean,
  file: string,
): { lines: string[]; end: number } | undefined {
  const lines: string[] = [];
  for (let start = bytes.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0; start < bytes.length; ) {
    const feed = bytes.indexOf(LINE_FEED, start);
    const end = feed < 0 ? bytes.length : feed + 1;
    const line = textOf(bytes, start, end).replace(/\r{0,2}\n?$/, "");
    if (!line.startsWith("#") && line.trim() !== "") throw notHeader(line, file, lines.length + 1);
    if (/\r#CHROM/.test(line))
      throw new InputFault("its lines end in a bare carriage return, not in a line feed");
    if (feed < 0 && !atEnd) return undefined;
    lines.push(line);
    if (/^#CHROM/i.test(line)) return { lines, end };
    start = end;
  }
  return undefined;
}

function notHeader(text: string, file: string, line: number): Error {
  const cause = /^(\xff\xfe|\xfe\xff)/.test(text)
    ? "it is UTF-16 text, and a VCF is UTF-8"
    : line === 1
      ? "it is not a VCF or BCF file: it does not start with a header line"
      : "this line does not start with #, but the header's #CHROM line has not come yet";
  return new DuckomicsError("INVALID_INPUT", `${cause}.`, { file, line });
}
