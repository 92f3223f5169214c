import { matrixFromEntries } from "@duckomics/duckdb-array";
import { Frame } from "@duckomics/duckdb-frame";
import {
  batchOf,
  type ColumnInput,
  checkTableFile,
  DuckomicsError,
  fromValues,
  listNames,
  makeUnique,
  openTextTable,
  type Session,
  type TextTable,
  warn,
} from "@duckomics/duckdb-frame/engine";
import { SummarizedExperiment } from "../../experiment/summarized-experiment.js";
import type { Importer, ImportOptions } from "../importer.js";
import { assignRoles, isCountHeader, isNoValue } from "./column-roles.js";
import { CountRows } from "./count-rows.js";
import { checkGctShape, readGctSizes } from "./gct.js";
import { phenotypeColumns, withPhenotypeRanges } from "./phenotype-bed.js";

const OTHER_FORMATS =
  /\.(h5|hdf5|h5ad|loom|rds|rda|rdata|parquet|json|vcf|bcf|geno|gtf|gff3?|bam|zip|tar|tgz)(\.b?gz)?$/i;

/** A space is the default of R's `write.table`. */
const DELIMITERS = ["\t", ";", ",", " "];

export const countTableImporter: Importer = {
  name: "a count table (CSV, TSV, featureCounts, htseq-count, GCT, phenotype BED)",
  recognises: (path, isFolder) => !isFolder && !OTHER_FORMATS.test(path),
  import: importCountTable,
};

async function importCountTable(file: string, options: ImportOptions): Promise<SummarizedExperiment> {
  await checkTableFile(file);
  const gct = options.skip === undefined ? await readGctSizes(file, options) : undefined;
  const table = await openTable(file, gct ? { ...options, skip: 2, header: true } : options);
  const bed = phenotypeColumns(table);
  const stated = bed && {
    idColumn: options.idColumn ?? bed.idColumn,
    annotations: [...bed.annotations, bed.idColumn, ...(options.annotations ?? [])],
  };
  const roles = assignRoles(table, { ...options, ...stated }, gct?.featureFields);
  const rows = new CountRows(table, roles, gct?.sampleFields ?? 0, options);
  const shape = (): number[] => [rows.featureCount, roles.samples.length];
  const counts = await matrixFromEntries(rows.entries(), { ...options, file, shape });
  if (gct) checkGctShape(file, gct, shape());

  const { session } = counts;
  const rowNames = rows.cells(roles.id);
  const colNames = roles.samples.map((i) => roles.names[i]);
  warnOfNames(file, rowNames, colNames, options);
  const annotations = roles.annotations.map((i): NamedCells => [roles.names[i], rows.cells(i)]);
  const [rowData, colData] = [tableOf(annotations, session), tableOf(rows.aboutSamples, session)];
  const experiment = new SummarizedExperiment({ assays: { counts }, rowNames, colNames, rowData, colData });
  return bed ? withPhenotypeRanges(experiment, bed, options) : experiment;
}

async function openTable(file: string, options: ImportOptions): Promise<TextTable> {
  const { delimiter = DELIMITERS, header = isCountHeader } = options;
  const table = await openTextTable(file, { ...options, delimiter, header });
  if (table.width === 0)
    throw new DuckomicsError("INVALID_INPUT", "it is empty: it has no header and no rows.", { file });
  return table;
}

function warnOfNames(
  file: string,
  features: readonly string[],
  samples: readonly string[],
  options: ImportOptions,
): void {
  const repeated = makeUnique(samples).flatMap((name, i) => (name === samples[i] ? [] : [samples[i]]));
  if (repeated.length > 0)
    warn(
      options,
      `${file}: more than one column is called ${listNames([...new Set(repeated)])}. All are kept.`,
    );
  const unnamed = features.filter((name) => name === "").length;
  if (unnamed > 0) warn(options, `${file}: ${unnamed} of its rows have no name. They are kept as features.`);
  const dates = features.filter((name) => /^\d\d?-(Mar|Sep|Dec|Oct)$/.test(name));
  if (dates.length > 0) {
    warn(
      options,
      `${file}: a spreadsheet seems to have made dates of ${dates.length} gene names (${listNames(dates, 3)}). They are kept as written.`,
    );
  }
}

type NamedCells = readonly [name: string, cells: readonly string[] | Float64Array];

function tableOf(columns: readonly NamedCells[], session: Session): Frame | undefined {
  if (columns.length === 0) return undefined;
  const names = makeUnique(columns.map(([name]) => name));
  return Frame.fromBatch(batchOf(new Map(columns.map(([, cells], i) => [names[i], typed(cells)]))), session);
}

/** Numbers only where each would be written back just as it stands, so that `007` and `1;1` stay text. */
function typed(cells: readonly string[] | Float64Array): ColumnInput {
  if (cells instanceof Float64Array) return cells;
  const given = cells.filter((cell) => !isNoValue(cell));
  if (given.length > 0 && given.every((cell) => String(Number(cell)) === cell)) {
    return cells.map((cell) => (isNoValue(cell) ? null : Number(cell)));
  }
  return fromValues(
    cells.map((cell) => cell || null),
    { kind: "string" },
  );
}
