// Which columns of a count table name the features, describe them, or hold a sample's values.
import { basename } from "node:path";
import { invalidInput, listNames, warn } from "@duckomics/core";
import { looksNumeric, MISSING_MARKERS, type TextTable } from "@duckomics/core/text";
import type { ImportOptions } from "../format.js";
import { findOddColumns } from "./odd-columns.js";

export interface ColumnRoles {
  readonly names: readonly string[];
  readonly id: number;
  readonly annotations: readonly number[];
  readonly samples: readonly number[];
}

// These are matched against names in lower case, without spaces or punctuation.
const FEATURE_WORD =
  "(ens|ensembl|entrez|ncbi|hgnc|mgi|external)?(gene|feature|transcript|tx|probe|probeset|target|tracking|peak|protein|mirna|otu|tax|phenotype|locus|row)?";
const IDENTIFIER = new RegExp(`^${FEATURE_WORD}(id|idref|name|symbol)?s?$`);
const OWNER = "(gene|transcript|tx|feature|peak|exon|cds|probe|locus|chr|chrom|chromosome|seq)";
const COORDINATE = "(start|end|stop|strand|tss|pos|position|summit)(pos|position|site)?(bp)?";
const CHROMOSOME = new RegExp(
  `^(${OWNER}?(chr|chrom|chromosome)(scaffold)?(name)?|seqnames?|seqid|contig|scaffold)$`,
);
const POSITION = new RegExp(`^${OWNER}${COORDINATE}$`);
/** Only beside a chromosome or a strand, since samples may be called "start", "end" and "reference". */
const BARE_POSITION = new RegExp(`^(${COORDINATE}|reference)$`);
const DESCRIPTION = new RegExp(`^(${OWNER}?(description|(bio)?type)|${OWNER}version)$`);
const MEASURE = new RegExp(
  `^((${OWNER}|effective|eff|exonic)?(length|len|width)(bp|kb)?|${OWNER}size|(percentage)?${OWNER}?(gccontent|gcpercent)|${OWNER}gc|exoncount|numexons)$`,
);
const SUMMARY = /^((grand|row)?(totals?|sum)|(base|row)?mean|average|aveexpr|logcpm|lfcse|coverage|isopct)$/;
/** The results of a test, which may have its name in front, as in `KOvsWT_padj`. */
const TEST_RESULT = /(log2?fc|foldchange|pval|pvalue|padj|qval|qvalue|fdr)$/;
/** Only next to the result of a test, and with fractions. */
const TEST_STATISTIC = /^(stat|t|b|f|lr)$/;
/** Matched against the name as it is written, in which the unit is a word of its own. */
const UNIT = /(?<![a-z\d])(tpm|fpkm|rpkm|cpm)(?![a-z\d])/i;

export function isNoValue(cell: string): boolean {
  return cell === "" || MISSING_MARKERS.includes(cell);
}

export function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[\s\p{P}]/gu, "");
}

function isWord(cell: string): boolean {
  return !isNoValue(cell) && !looksNumeric(cell) && !/^[-+]?inf(inity)?$/i.test(cell);
}

/** Whether an annotation's name says that it holds quantities, where another may hold codes such as `007`. */
export function isQuantity(name: string): boolean {
  return UNIT.test(name) || [MEASURE, SUMMARY, TEST_RESULT].some((kind) => kind.test(normalizeName(name)));
}

/** Samples may have numbers for names, so the corner cell counts too. */
export function isCountHeader(cells: readonly string[]): boolean {
  return IDENTIFIER.test(normalizeName(cells[0])) || isWord(cells[cells.length - 1]);
}

/** `described` is the number of annotation columns after the first, where the format states it. */
export function assignRoles(table: TextTable, options: ImportOptions, described?: number): ColumnRoles {
  const { file, header, sample, width } = table;
  const all = Array.from({ length: width }, (_, i) => i);
  const given = header ?? all.map((i) => `column${i + 1}`);
  const keys = given.map(normalizeName);
  const refuse = (problem: string, remedy: string): Error =>
    invalidInput(problem, { file, line: header && table.bodyLine - 1, remedy });
  const position = (name: string): number => {
    if (given.includes(name)) return given.indexOf(name);
    throw refuse(`it has no column ${JSON.stringify(name)}.`, `The columns are ${listNames(given)}.`);
  };
  // By majority, so that a sample with a mistyped count is an error later, and does not pass for an annotation.
  const isText = all.map((i) => {
    const cells = sample.map(({ cells }) => cells[i] ?? "").filter((cell) => !isNoValue(cell));
    return cells.filter(isWord).length * 2 > cells.length;
  });
  const isPlaced = keys.some((key) => CHROMOSOME.test(key) || key.endsWith("strand"));
  const isLocation = (i: number): boolean =>
    CHROMOSOME.test(keys[i]) || POSITION.test(keys[i]) || (isPlaced && BARE_POSITION.test(keys[i]));
  const isIdentifier = (i: number): boolean => /[a-z]{2}/.test(keys[i]) && IDENTIFIER.test(keys[i]);
  // A column of numbers called "protein" or "tx" is a sample, and one called "gene_id" is not.
  const isLabel = (i: number): boolean =>
    isIdentifier(i) && (isText[i] || /(id|name|symbol|gene|entrez)$/.test(keys[i]));
  const isKnown = (i: number): boolean =>
    isLocation(i) || isLabel(i) || DESCRIPTION.test(keys[i]) || MEASURE.test(keys[i]);

  const findId = (): number => {
    const couldName = isText[0] || !header || sample.length === 0 || keys[0] === "" || isIdentifier(0);
    if (described !== undefined || (couldName && !isLocation(0))) return 0;
    const named = all.filter((i) => isLabel(i) || (isText[i] && !isKnown(i)));
    const found = named.find((i) => /id$/.test(keys[i])) ?? named.find(isIdentifier) ?? named[0];
    if (found !== undefined) return found;
    const problem = `its first column, ${JSON.stringify(given[0])}, does not seem to name the features.`;
    throw refuse(problem, "Add a column of names, or say which it is with idColumn (--id-column).");
  };
  const id = options.idColumn === undefined ? findId() : position(options.idColumn);
  const rest = all.filter((i) => i !== id);
  const listed =
    options.annotations?.map(position) ?? (described === undefined ? undefined : all.slice(0, described + 1));
  const stated = listed && new Set(listed);
  const isStatistic = (i: number): boolean =>
    SUMMARY.test(keys[i]) ||
    TEST_RESULT.test(keys[i]) ||
    (TEST_STATISTIC.test(keys[i]) &&
      [i - 1, i + 1].some((k) => TEST_RESULT.test(keys[k] ?? "")) &&
      !isWhole(table, i));
  const findSamples = (): readonly number[] => {
    const numeric = inOneUnit(
      table,
      rest.filter((i) => !isText[i] && !isKnown(i) && !isStatistic(i)),
    );
    const odd = findOddColumns(table, numeric, [id, ...rest.filter(isKnown)]);
    const found = numeric.filter((i) => !odd.annotations.includes(i));
    if (!odd.unclear) return found;
    const { columns, reason } = odd.unclear;
    const list = (chosen: readonly number[]): string => listNames(chosen.map((i) => given[i]));
    const others = rest.filter((i) => !found.includes(i));
    throw refuse(
      `${list(columns)} may describe the features and not be a sample: the values are ${reason}.`,
      `If so, set annotations (--annotations) to ${list([id, ...others, ...columns])}. Otherwise set it to ${list([id, ...others])}.`,
    );
  };
  const samples = stated ? rest.filter((i) => !stated.has(i)) : findSamples();
  const chosen = new Set(samples);
  const annotations = rest.filter((i) => !chosen.has(i));

  if (samples.length === 0) {
    const remedy =
      "Check the file, or set delimiter, skip or annotations (--delimiter, --skip, --annotations).";
    throw refuse(`it has no column of counts: its columns are ${listNames(given)}.`, remedy);
  }
  const unnamed = samples.find((i) => given[i] === "");
  if (unnamed !== undefined) {
    const remedy = "Name it or, if the real header is further down, set skip (--skip).";
    throw refuse(`the header gives column ${unnamed + 1} no name.`, remedy);
  }
  const unexpected = annotations.filter((i) => !stated && !isKnown(i) && (i > samples[0] || !isText[i]));
  if (unexpected.length > 0) {
    const list = listNames(unexpected.map((i) => given[i]));
    warn(
      options,
      `${file}: put ${list} in rowData, as annotations of the features and not samples. To choose these yourself, set annotations (--annotations).`,
    );
  }
  const names = given.map((name, i) => name || `column${i + 1}`);
  if (!header) {
    // htseq-count writes no header, and a file for each sample.
    for (const [k, i] of samples.entries())
      names[i] = samples.length === 1 ? fileStem(file) : `sample${k + 1}`;
  }
  if (!header && samples.length > 1 && options.header === undefined) {
    const outcome = "its first row is read as counts, and the samples are numbered.";
    warn(options, `${file}: ${outcome} If it is a header, set header (--header).`);
  }
  return { names, id, annotations, samples };
}

/** Samples share a unit. Where the columns have several, such as `wt` and `wt_TPM`, the samples are the counts. */
function inOneUnit(table: TextTable, columns: readonly number[]): readonly number[] {
  const names = columns.map((i) => table.header?.[i].toLowerCase() ?? "");
  const units = names.map((name) => UNIT.exec(name)?.[1]);
  if (new Set(units).size <= 1) return columns;
  // A sample may be called TPM_1 after a gene or a drug, and its values are then whole.
  return columns.filter((i, k) => units[k] === undefined || (units[k] !== names[k] && isWhole(table, i)));
}

/** Whether a column's first rows show it to hold whole numbers. Zeros show nothing. */
function isWhole({ sample }: TextTable, column: number): boolean {
  const cells = sample
    .map(({ cells }) => cells[column] ?? "")
    .filter((cell) => cell !== "0" && !isNoValue(cell));
  return cells.length > 0 && cells.every((cell) => /^\d+$/.test(cell));
}

export function fileStem(file: string): string {
  return basename(file).replace(/(\.(txt|tsv|csv|tab|counts?))?(\.gz)?$/i, "");
}
