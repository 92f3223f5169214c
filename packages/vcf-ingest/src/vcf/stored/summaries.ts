import {
  checkOptions,
  invalid,
  isParquetPath,
  isUrl,
  listRemoteFolder,
  urlNames,
  withLocalFiles,
} from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import {
  copyToParquet,
  defaultSession,
  type Execution,
  id,
  joinSql,
  parquetRelation,
  type Sql,
  sql,
  temporaryParquet,
} from "@duckomics/duckdb-frame/engine";
import { INPUT_OPTIONS, type ReadVcfOptions } from "../convert/options.js";
import { vcfToParquet } from "../convert/vcf-to-parquet.js";
import type { VcfInput } from "../input/vcf-file.js";
import { columnFor, FIRST, openVariantTable, RECORD, ROW, type VariantTable } from "./variant-table.js";

/** `region` and `samples` apply to VCF and BCF input. The work uses the session's threads. */
export type VcfSummaryOptions = Omit<ReadVcfOptions, "tidyFormat" | "columns" | "threads">;

const SITE_COLUMNS = ["CHROM", "POS", "ID", "REF", "ALT"];

/** Over rows of `alleles` and their count `n`. A call is one with no missing allele. */
const CALL_COUNTS = joinSql(
  Object.entries({
    N_CALLED: sql`true`,
    N_HOM_REF: sql`list_max(alleles) = 0`,
    N_HET: sql`list_min(alleles) < list_max(alleles)`,
    N_HOM_ALT: sql`list_min(alleles) = list_max(alleles) AND list_max(alleles) > 0`,
  }).map(
    ([name, test]) =>
      sql`coalesce(sum(n) FILTER (list_count(alleles) = greatest(1, len(alleles)) AND ${test}), 0)::BIGINT AS ${id(name)}`,
  ),
);

const VARIANT_COUNTS = sql`
  ${CALL_COUNTS}, coalesce(sum(n * list_count(alleles)), 0)::BIGINT AS AN, list({'alleles': alleles, 'n': n}) AS calls`;

/**
 * One row for each record, or for each variant of several inputs, from its genotypes: `AN`, `AC` and `AF` (lists, by
 * ALT allele), `N_CALLED`, `N_HOM_REF`, `N_HET`, `N_HOM_ALT` and `CALL_RATE`.
 * The input is VCF, BCF, or what `vcfToParquet` wrote.
 */
export function summarizeVariants(
  input: VcfInput | readonly VcfInput[],
  options: VcfSummaryOptions = {},
): Promise<Frame> {
  return summarize(input, options, (table) => {
    const site = SITE_COLUMNS.map((tag) => id(columnFor(table.layout, "SITE", tag).column));
    const copies = sql`list_sum(list_transform(calls, lambda c: c.n * len(list_filter(c.alleles, lambda a: a = i))))`;
    return sql`
      SELECT ${joinSql(site)}, AN,
        list_transform(range(1, len(ALT) + 1), lambda i: coalesce(${copies}, 0)::BIGINT) AS AC,
        list_transform(AC, lambda ac: ac / nullif(AN, 0)) AS AF,
        N_CALLED, N_HOM_REF, N_HET, N_HOM_ALT, N_CALLED / ${table.header.samples.length} AS CALL_RATE
      ${table.layout.inputs > 1 ? fromVariants(table) : fromRecords(table, site)}`;
  });
}

/** The FROM and ORDER BY clauses for the counts of each record. */
function fromRecords(table: VariantTable, site: readonly Sql[]): Sql {
  const calls = callsOf(table, table.rows, [RECORD]);
  return sql`
    FROM (SELECT ${joinSql([RECORD, ...site])} FROM (${table.rows}) WHERE ${FIRST})
    JOIN (SELECT ${RECORD}, ${VARIANT_COUNTS} FROM (${tally(calls, RECORD)}) GROUP BY ${RECORD}) USING (${RECORD})
    ORDER BY ${RECORD}`;
}

/**
 * Likewise for several inputs, whose records are one variant where their place and alleles agree. A sample's second
 * call of a variant makes a second row. The forms store rows in different orders, so these go by position.
 */
function fromVariants(table: VariantTable): Sql {
  const variant = sql`CHROM, POS, REF, ALT`;
  const calls = sql`
    SELECT *, greatest(1, count(gt) OVER (PARTITION BY ${variant}, SAMPLE_ID ORDER BY ${ROW})) AS turn
    FROM (${callsOf(table, table.scan, [ROW, variant, id("ID")])})`;
  const contigs = table.header.contigs.map((contig) => contig.id);
  return sql`
    FROM (
      SELECT ${variant}, turn, min(ID) AS ID, ${VARIANT_COUNTS}
      FROM (${tally(calls, sql`${variant}, turn, ID`)}) GROUP BY ${variant}, turn)
    LEFT JOIN unnest(${contigs}::VARCHAR[]) WITH ORDINALITY AS contigs(CHROM, place) USING (CHROM)
    ORDER BY place, length(CHROM), ${variant}, turn`;
}

/**
 * One row for each sample, in the header's order: `N_RECORDS`, `N_CALLED`, `N_HOM_REF`, `N_HET`, `N_HOM_ALT`
 * and `CALL_RATE`. The input is VCF, BCF, or what `vcfToParquet` wrote.
 */
export function summarizeSamples(
  input: VcfInput | readonly VcfInput[],
  options: VcfSummaryOptions = {},
): Promise<Frame> {
  return summarize(input, options, (table) => {
    // In the wide form of several inputs, only the missing GT shows that a row is another input's.
    const isOwn = table.layout.inputs > 1 ? sql`alleles IS NOT NULL` : sql`true`;
    return sql`
      SELECT SAMPLE_ID, coalesce(sum(n) FILTER (${isOwn}), 0)::BIGINT AS N_RECORDS, ${CALL_COUNTS},
        N_CALLED / nullif(N_RECORDS, 0) AS CALL_RATE
      FROM unnest(${table.header.samples}) WITH ORDINALITY AS samples(SAMPLE_ID, place)
      LEFT JOIN (${tally(callsOf(table, table.scan, []), id("SAMPLE_ID"))}) USING (SAMPLE_ID)
      GROUP BY SAMPLE_ID, place ORDER BY place`;
  });
}

/** A row for each record and sample in either form, with `SAMPLE_ID`, `gt` and the `kept` columns of `rows`. */
function callsOf({ layout }: VariantTable, rows: Sql, kept: readonly Sql[]): Sql {
  const genotype = id(columnFor(layout, "FORMAT", "GT").column);
  const wide = layout.columns.filter(({ group, tag }) => group === "FORMAT" && tag === "GT");
  const call = layout.tidy
    ? sql`${id(columnFor(layout, "SAMPLE", "SAMPLE_ID").column)}, ${genotype} AS gt`
    : sql`unnest(${wide.map(({ sample }) => sample)}) AS SAMPLE_ID,
        unnest([${joinSql(wide.map(({ column }) => id(column)))}]) AS gt`;
  return sql`SELECT ${joinSql([...kept, call])} FROM (${rows})`;
}

/** How often each genotype occurs with each key. Counting first leaves few genotypes to parse. */
function tally(calls: Sql, key: Sql): Sql {
  return sql`
    SELECT ${key}, count(*) AS n,
      list_transform(regexp_extract_all(gt, '[^/|]+'), lambda allele: try_cast(allele AS INTEGER)) AS alleles
    FROM (${calls}) GROUP BY ${key}, gt`;
}

async function summarize(
  input: VcfInput | readonly VcfInput[],
  options: VcfSummaryOptions,
  query: (table: VariantTable) => Sql,
): Promise<Frame> {
  checkOptions<VcfSummaryOptions>()(...INPUT_OPTIONS)(options);
  const session = options.session ?? defaultSession();
  const write = (newFile: () => string): Promise<void> =>
    session.execute(async (execution) => {
      const table = await openVariantTable(await asParquet(input, options, execution), execution);
      await execution.run(copyToParquet(query(table), newFile()));
    }, options);
  const { source } = await temporaryParquet(write, options);
  return Frame.fromRelation(parquetRelation(source), session, "VCF summary");
}

async function isRemoteTable(url: string, options: VcfSummaryOptions): Promise<boolean> {
  const path = urlNames(url).join("/");
  return /(\.parquet|\.pq|\/)$/i.test(path) || (await listRemoteFolder(url, options)) !== undefined;
}

/** The path of the input's genotypes as Parquet, converted for this execution where they are not. */
async function asParquet(
  input: VcfInput | readonly VcfInput[],
  options: VcfSummaryOptions,
  execution: Execution,
): Promise<string> {
  if (typeof input === "string" && isUrl(input) && (await isRemoteTable(input, options)))
    return withLocalFiles([input], options, ([path]) => asParquet(path, options, execution));
  // Any other URL, or a path that cannot be read, is left to the conversion.
  if (typeof input === "string" && (await isParquetPath(input).catch(() => false))) {
    if (options.region === undefined && options.samples === undefined) return input;
    throw invalid("region and samples apply to VCF and BCF input, not to Parquet.");
  }
  const columns = [...SITE_COLUMNS, "SAMPLE_ID", "FORMAT_GT"];
  const converted = execution.tempPath(".parquet");
  await vcfToParquet(input, converted, { ...options, tidyFormat: true, columns });
  return converted;
}
