import {
  type Batch,
  id,
  type OpenOptions,
  type Relation,
  readLines,
  type Session,
  sql,
  type TextOptions,
} from "@duckomics/duckdb-frame/engine";
import { bareTable, relationOf } from "../table/range-table.js";
import type { Seqinfo } from "../table/seqinfo.js";
import { percentDecode } from "./attributes.js";
import { BED_COLUMNS, type BedFormat, BedParser } from "./bed.js";
import { GffParser } from "./gff.js";
import { badLine, type LineFormat, type Preamble, parseCoordinate } from "./line-format.js";
import { spool } from "./spool.js";

export type TextFormat = BedFormat | "gtf" | "gff3";

/** The text that goes into one part. It bounds the strings that are alive at once. */
const PART_CHARACTERS = 4 * 2 ** 20;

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

/** Cells are separated by tabs, or in a line without any by spaces. R and spreadsheets put quotes around some. */
function splitCells(text: string): string[] {
  if (!text.includes("\t")) return text.trim().split(/ +/).map(unquote);
  const cells = text.split("\t");
  return text.includes(" ") || text.includes('"') ? cells.map((cell) => unquote(cell.trim())) : cells;
}

function unquote(cell: string): string {
  return cell[0] === '"' && /^"([^"]|"")*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}

/** Notes what a line that is no record says. Tells whether it is one of those. */
function noteRemark(text: string, preamble: Preamble): boolean {
  if (text[0] === "#") {
    const region = /^##sequence-region\s+(\S+)\s+1\s+(\d{1,15})\s*$/.exec(text);
    if (region) preamble.lengths.push({ name: percentDecode(region[1]), length: Number(region[2]) });
    preamble.header = splitCells(text.replace(/^#+\s*/, ""));
    return true;
  }
  if (!/^(track|browser)(\s+[a-z]|\s*$)/i.test(text) || /^\w+\t[^\t]*\t[^\t]*\t\d+\t\d+\t/.test(text))
    return false;
  preamble.trackType ??= /\btype="?(\w+)/.exec(text)?.[1];
  return true;
}

/** Whether the cells name columns, as in `chrom chromStart chromEnd`. */
function isHeader(cells: readonly string[] | undefined): boolean {
  return /start|begin|from/i.test(cells?.[1] ?? "") && /end|stop|to/i.test(cells?.[2] ?? "");
}

/** The first record tells BED from GFF whatever the file is called, unless the caller has said which. */
function parserFor(file: string, cells: string[], preamble: Preamble, given?: TextFormat): LineFormat {
  const named = given ?? formatOfName(file);
  const isNumber = (i: number): boolean => !Number.isNaN(parseCoordinate(cells[i]));
  const looksBed = isNumber(1) && isNumber(2);
  const looksGff = !looksBed && cells.length >= 8 && isNumber(3) && isNumber(4);
  const namedGff = named === "gtf" || named === "gff3";
  if (given ? namedGff : looksGff || (namedGff && !looksBed)) return new GffParser(file);
  const format = bedFormat(given) ?? bedFormat(preamble.trackType) ?? bedFormat(named) ?? "bed";
  return new BedParser(file, format, isHeader(preamble.header) ? preamble.header : undefined);
}

/** A BED, GTF or GFF file as a table, with the lengths that it declares. */
export async function readTextRanges(
  file: string,
  session: Session,
  options: OpenOptions & TextOptions & { format?: TextFormat },
): Promise<{ relation: Relation; lengths: Seqinfo }> {
  const preamble: Preamble = { lengths: [] };
  let parser: LineFormat | undefined;

  async function* batches(): AsyncGenerator<Batch> {
    let characters = 0;
    reading: for await (const { firstLine, lines } of readLines(file, options)) {
      for (let i = 0; i < lines.length; i++) {
        const text = lines[i];
        if (text[0] === ">" ? parser instanceof GffParser : text.startsWith("##FASTA")) break reading;
        if (!parser && text.startsWith("##fileformat=VCF")) {
          throw badLine(file, firstLine + i, "this is VCF.", "Convert it with vcfToParquet, and read that.");
        }
        if (noteRemark(text, preamble) || text.trim() === "") continue;
        const cells = splitCells(text);
        if (!parser && isHeader(cells)) {
          preamble.header = cells;
          continue;
        }
        parser ??= parserFor(file, cells, preamble, options.format);
        parser.add(cells, firstLine + i);
        characters += text.length;
      }
      if (!parser || characters < PART_CHARACTERS) continue;
      yield parser.take();
      characters = 0;
    }
    parser ??= parserFor(file, [], preamble, options.format);
    yield parser.take();
  }

  const { query, order, sorted, rowCount } = await spool(batches(), session);
  const rows = bareTable(sql`SELECT *, ${id(order[0].column)} AS pos FROM (${query})`, []);
  const outputs = (parser as LineFormat).finish(options);
  return { relation: relationOf({ ...rows, sorted, rowCount }, outputs), lengths: preamble.lengths };
}
