import { statSync } from "node:fs";
import { DuckomicsError, isParquetPath, isUrl, withLocalFiles } from "@duckomics/core";
import { looksNumeric, openTextTable, type TextTable } from "@duckomics/core/text";
import { type Frame, readFrame } from "@duckomics/duckdb-frame";
import type { OpenOptions } from "@duckomics/duckdb-frame/engine";
import { openOptions, withSession } from "@duckomics/duckdb-frame/engine";
import { readRanges } from "@duckomics/duckdb-granges";
import { haveSameForm } from "../formats/count-table/ambiguities.js";
import { isUnassigned } from "../formats/count-table/cell-values.js";
import { formatOf } from "../formats/import-experiment.js";
import { phenotypeBed } from "../formats/phenotype-bed/format.js";
import { variantTable } from "../formats/vcf/format.js";

const RANGE_FILE = /\.(bed\d*|(narrow|broad|gapped)Peak|bedGraph|bdg|bg|gtf|gff3?)(\.b?gz)?$/i;
const CHROMOSOME = /^(chr.+|\d+|[XYM]|MT|[IVX]+|N[CTW]_[\d.]+|(scaffold|contig).+)$/i;

/** A lone table. Another tool's format is refused, since reading a VCF as plain cells would only mislead. */
export async function openTable(path: string, options: OpenOptions): Promise<Frame> {
  if (isUrl(path))
    return withLocalFiles([path], withSession(options), ([local]) => openTable(local, options));
  const format = await formatOf(path, options);
  if (format && format !== variantTable && (!format.isTable || statSync(path).isDirectory())) {
    throw new DuckomicsError("UNSUPPORTED", `it is ${format.name}, and not a package or a table.`, {
      file: path,
      remedy: `Convert it first, with duckomics ${format.command ?? "import"}.`,
    });
  }
  if (format === phenotypeBed || (await isParquetPath(path))) return readFrame(path, openOptions(options));
  // What cannot be read as a table is left for its reader to report.
  const quiet = { signal: options.signal, onWarning: () => undefined };
  const table = await openTextTable(path, quiet).catch(() => undefined);
  if (RANGE_FILE.test(path) || (table && startsWithRange(table)))
    return (await readRanges(path, options)).toFrame();
  return readFrame(
    path,
    table && startsWithCounts(table) ? { ...openOptions(options), header: false } : openOptions(options),
  );
}

/** Whether the row that would be the header is a record of BED or GFF, in a file with another name. */
function startsWithRange({ header = [], delimiter, sample }: TextTable): boolean {
  const hasSpan = (cells: readonly string[], i: number): boolean =>
    /^\d+ \d+$/.test(`${cells[i]} ${cells[i + 1]}`) && Number(cells[i]) <= Number(cells[i + 1]);
  const isBed = (cells: readonly string[]): boolean => hasSpan(cells, 1);
  const isGff = (cells: readonly string[]): boolean => hasSpan(cells, 3) && /^[-+.?]$/.test(cells[6]);
  const rows = [header, ...sample.map(({ cells }) => cells)];
  return delimiter === "\t" && ((CHROMOSOME.test(header[0]) && rows.every(isBed)) || rows.every(isGff));
}

/** The same, for the output of STAR or htseq-count. */
function startsWithCounts({ header = [], sample }: TextTable): boolean {
  if (header.length < 2 || !header.slice(1).every(looksNumeric)) return false;
  return isUnassigned(header[0]) || haveSameForm(header[0], sample[0]?.cells[0] ?? "");
}
