import { invalidInput, limitExceeded } from "@duckomics/core";
import { assembleRowGroup, type Codec, encodeColumn, ParquetFileWriter } from "@duckomics/core/parquet";
import { readUtf8Lines, type TextOptions } from "@duckomics/core/text";
import {
  type OpenOptions,
  type Output,
  parquetRelation,
  project,
  type Relation,
  type Session,
  temporaryParquet,
} from "@duckomics/duckdb-frame/engine";
import { withUniqueNames } from "../table/range-table.js";
import type { Seqinfo } from "../table/seqinfo.js";
import type { Survey } from "../table/survey.js";
import { BED_COLUMNS, type BedFormat, BedParser } from "./bed.js";
import { MAX_COLUMNS, splitCells } from "./cells.js";
import { GffParser } from "./gff.js";
import { HeaderLines } from "./header-lines.js";
import { type LineParser, type NamedColumns, parseCoordinate } from "./line-parser.js";
import { LINE_FEED } from "./plain-cells.js";

export type TextFormat = BedFormat | "gtf" | "gff3";

/** The text that goes into one part. */
const PART_BYTES = 16 * 2 ** 20;
/** Short lines under many columns take more memory than their text says. */
const PART_CELLS = 2 * 2 ** 20;

/** The format that a file's name states, if any. */
export function formatOfName(path: string): TextFormat | undefined {
  const extension = /\.(\w+)(\.b?gz)?$/.exec(path.replace(/\.b?gz$/i, ""))?.[1].toLowerCase();
  if (extension === "gtf") return "gtf";
  if (extension === "gff" || extension === "gff3") return "gff3";
  return extension === "bdg" || extension === "bg" ? "bedGraph" : bedFormat(extension);
}

function bedFormat(name: string | undefined): BedFormat | undefined {
  return (Object.keys(BED_COLUMNS) as BedFormat[]).find(
    (format) => format.toLowerCase() === name?.toLowerCase(),
  );
}

/** The first record tells BED from GFF whatever the file is called, unless the caller has said which. */
function parserFor(file: string, cells: string[], headers: HeaderLines, given?: TextFormat): LineParser {
  const named = given ?? formatOfName(file);
  const isNumber = (i: number): boolean => !Number.isNaN(parseCoordinate(cells[i]));
  const looksBed = isNumber(1) && isNumber(2);
  const looksGff = !looksBed && cells.length >= 8 && isNumber(3) && isNumber(4);
  const namedGff = named === "gtf" || named === "gff3";
  if (given ? namedGff : looksGff || (namedGff && !looksBed)) return new GffParser(file);
  const format = bedFormat(given) ?? bedFormat(headers.trackType) ?? bedFormat(named) ?? "bed";
  return new BedParser(file, format, headers.header);
}

/** Hands each line to the headers or to the parser that the first record calls for. */
class LineRouter {
  readonly headers: HeaderLines;
  parser?: LineParser;
  /** The number of the next line. */
  line = 1;
  /** Whether the sequences that may follow the records of GFF3 have begun. */
  isDone = false;
  readonly #file: string;
  readonly #format?: TextFormat;

  constructor(file: string, format?: TextFormat) {
    this.#file = file;
    this.#format = format;
    this.headers = new HeaderLines(file);
  }

  /** Reads a block's lines from `start` on, until the part is full. Gives the start of the first line left. */
  read(block: Buffer, start: number): number {
    let at = start;
    while (at < block.length && !this.isDone && !this.isFull) {
      let next = this.parser ? this.parser.addPlain(block, at, this.line) : -1;
      if (next < 0) {
        next = block.indexOf(LINE_FEED, at) + 1;
        this.#readLine(block.toString("utf8", at, next - 1));
      }
      at = next;
      this.line++;
    }
    return at;
  }

  get isFull(): boolean {
    return this.parser !== undefined && this.parser.cellCount >= PART_CELLS;
  }

  #readLine(text: string): void {
    const { headers, parser, line } = this;
    const file = this.#file;
    this.isDone = text[0] === ">" ? parser instanceof GffParser : text.startsWith("##FASTA");
    if (this.isDone) return;
    if (!parser && text.startsWith("##fileformat=VCF"))
      throw invalidInput("this is VCF, and not a file of ranges.", {
        file,
        line,
        remedy: "Convert it with vcfToParquet (duckomics vcf), and read the result.",
      });
    if (headers.note(text, line) || text.trim() === "" || (!parser && headers.noteHeader(text))) return;
    const cells = splitCells(text);
    if (cells.length > MAX_COLUMNS) {
      const remedy = "Read a table of phenotypes with importExperiment.";
      throw limitExceeded("it has", MAX_COLUMNS, "columns", { file, line, remedy });
    }
    this.parser ??= parserFor(file, cells, headers, this.#format);
    this.parser.add(cells, line);
  }
}

/** The parts are read again at once, and compressing them would take as long as parsing. */
const UNCOMPRESSED: Codec = { id: 0, compress: (bytes) => bytes };

/** Encodes the columns at once, and then writes them as a file. */
async function writePart(path: string, columns: NamedColumns, rows: number): Promise<void> {
  const names = columns.map(([name]) => name);
  const chunks = rows > 0 ? columns.map(([, column]) => encodeColumn(column, UNCOMPRESSED)) : [];
  const shapes = columns.map(([column, { kind, list }]) => ({ column, kind, list }));
  const writer = new ParquetFileWriter(path, 0xffffffff);
  if (rows > 0) await writer.add(assembleRowGroup(names, chunks, rows, UNCOMPRESSED));
  await writer.finish(shapes, {});
}

export interface TextRanges {
  readonly relation: Relation;
  /** The lengths that the file declares. */
  readonly lengths: Seqinfo;
  /** What parsing has measured, if that is all that there is to know. */
  readonly facts?: Survey;
}

/**
 * A BED, GTF or GFF file as a table. The text is parsed once, into Parquet files in the session's folder, so
 * memory does not grow with the file. The parts need not have the same columns.
 *
 * @param outputsOf Chooses the table's columns.
 */
export async function readTextRanges(
  file: string,
  session: Session,
  options: OpenOptions & TextOptions & { format?: TextFormat },
  outputsOf: (parser: LineParser) => Output[] = (parser) => parser.finish(options),
): Promise<TextRanges> {
  const router = new LineRouter(file, options.format);
  const { source, written: parser } = await temporaryParquet(
    async (newFile) => {
      const write = (parser: LineParser): Promise<void> =>
        parser.take((columns, rows) => writePart(newFile(), columns, rows));
      let bytes = 0;
      for await (const block of readUtf8Lines(file, options, () => router.line)) {
        bytes += block.length;
        for (let at = 0; at < block.length && !router.isDone; ) {
          at = router.read(block, at);
          if (!router.parser || (bytes < PART_BYTES && !router.isFull)) continue;
          await write(router.parser);
          bytes = 0;
        }
        if (router.isDone) break;
      }
      const parser = router.parser ?? parserFor(file, [], router.headers, options.format);
      await write(parser);
      return parser;
    },
    { session },
  );
  const outputs = withUniqueNames(outputsOf(parser));
  // Only a scan tells whether a column called `width` repeats the coordinates.
  const facts = outputs.some(({ name }) => name === "width") ? undefined : parser.tally.facts;
  return { relation: project(parquetRelation(source), outputs), lengths: router.headers.seqinfo, facts };
}
