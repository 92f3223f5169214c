// Opens a conversion's inputs, and works out all that can be known before a record is read.
import { Executor, invalid, listNames, openByteSource } from "@duckomics/core";
import type { CodecName } from "@duckomics/core/parquet";
import type { Execution } from "@duckomics/duckdb-frame/engine";
import type { InputPlan, OutputPlan } from "../decode/task.js";
import { annotationDefinitions } from "../header/annotation.js";
import { hasFirstPhase, mayOutreachIndex } from "../header/header.js";
import { loadIndex, spansFor } from "../input/index-query.js";
import type { Span } from "../input/pieces.js";
import { checkContigs, fromContigStart, parseRegions } from "../input/regions.js";
import { openVcf, type VcfFile, type VcfInput } from "../input/vcf-file.js";
import { declaredFields } from "../schema/declared-fields.js";
import { mergeFields, type VcfField } from "../schema/field.js";
import { layOut, type VcfColumn } from "../schema/layout.js";
import { checkValues, type VcfToParquetOptions } from "./options.js";

export interface JobInput extends VcfFile {
  readonly plan: InputPlan;
  /** Where its index says that the regions are. */
  readonly spans?: readonly Span[];
}

export interface Job {
  readonly inputs: readonly JobInput[];
  readonly options: VcfToParquetOptions;
  readonly plan: Omit<OutputPlan, "fields" | "columns">;
  readonly executor: Executor;
  readonly maxThreads: number;
  /** The wanted samples of all inputs. */
  readonly samples: readonly string[];
  /** The fields to start from. */
  readonly fields: readonly VcfField[];
  /** The contigs that headers and indexes name. */
  readonly contigs: ReadonlySet<string>;
  readonly warnings: readonly string[];
}

/** The peak memory of a worker, which it reaches with thousands of samples. */
const WORKER_BYTES = 300e6;
const DEFAULT_ROW_GROUP_SIZE = 2 ** 21;

/** With `genotypes`, the calls are packed, and the table has no column for any sample. */
export async function openJob(
  given: VcfInput | readonly VcfInput[],
  options: VcfToParquetOptions,
  execution: Execution,
  genotypes?: OutputPlan["genotypes"],
): Promise<Job> {
  checkValues(options);
  const files: VcfFile[] = [];
  for (const input of Array.isArray(given) ? given : [given])
    files.push(await openVcf(input, execution, { s3: options.s3 }));
  if (files.length === 0) throw invalid("There is no input to read.");
  const indexes = options.index === undefined ? undefined : [options.index].flat();
  if (indexes && indexes.length !== files.length)
    throw invalid(
      `index must name one file for each input, and names ${indexes.length} for ${files.length}.`,
    );
  const { tempDirectory } = execution.session.settings;
  const opening = { ...execution.options, s3: options.s3, tempDirectory };

  const warnings: string[] = [];
  const contigs = new Set(files.flatMap(({ header }) => header.contigs.map(({ id }) => id)));
  const present = new Set(files.flatMap(({ header }) => header.samples));
  const absent = options.samples?.filter((sample) => !present.has(sample)) ?? [];
  if (absent.length > 0)
    throw invalid(`There is no sample ${listNames(absent)}.`, `The samples are ${listNames([...present])}.`);
  const wanted = options.samples ? new Set(options.samples) : present;

  const inputs: JobInput[] = [];
  for (const [i, file] of files.entries()) {
    const openIndex = indexes && (() => openByteSource(indexes[i], opening));
    const index =
      options.region === undefined
        ? undefined
        : await loadIndex(file, (text) => warnings.push(text), openIndex);
    for (const contig of index?.keys() ?? []) contigs.add(contig);
    const sought = index && parseRegions(options.region ?? [], contigs);
    const spans = sought && spansFor(index, mayOutreachIndex(file.header) ? fromContigStart(sought) : sought);
    const plan = inputPlan(file, wanted);
    for (const [tag, { length }] of plan.annotations) {
      const remedy = "Each record was split using the definition that fits it.";
      if (length > 1)
        warnings.push(`${file.source.label} has ${length} definitions of INFO/${tag}. ${remedy}`);
    }
    inputs.push({ ...file, plan, spans });
  }
  const regions = options.region === undefined ? undefined : parseRegions(options.region, contigs);
  // A scan may meet contigs that the header lacks, but a shard sees too little to tell.
  if (regions && (inputs.every(({ spans }) => spans) || (options.shard && contigs.size > 0))) {
    checkContigs(regions, contigs, labelOf(inputs));
  }

  const { settings } = execution.session;
  const partitionBy = [...new Set([options.partitionBy ?? []].flat())];
  const job = {
    inputs,
    options,
    plan: {
      regions,
      genotypes,
      tidy: options.tidyFormat ?? false,
      chosen: options.columns && [...options.columns, ...partitionBy],
      partitionBy,
      rowGroupSize: options.rowGroupSize ?? DEFAULT_ROW_GROUP_SIZE,
      compression: (options.compression ?? "zstd") as CodecName,
    },
    executor: executorFor(options, execution),
    maxThreads: options.threads ?? Math.max(1, Math.floor(settings.memoryLimit / WORKER_BYTES)),
    samples: [...present].filter((sample) => wanted.has(sample)),
    fields: mergeFields(options.schema?.fields ?? [], ...inputs.map(({ plan }) => plan.declared)),
    contigs,
    warnings,
  };
  // A record may yet bring a tag that the header lacks, so those names are checked at the end.
  checkNames(job, job.fields, options.columns?.filter((name) => !/^(INFO|FORMAT)_/.test(name)) ?? []);
  return job;
}

function inputPlan({ header, bcf }: VcfFile, wanted: ReadonlySet<string>): InputPlan {
  const samples: string[] = [];
  const places = Int32Array.from(header.samples, (name) => (wanted.has(name) ? samples.push(name) - 1 : -1));
  return {
    version: header.version,
    samples,
    places,
    declared: declaredFields(header),
    annotations: annotationDefinitions(header),
    bcf,
    hasFirstPhase: hasFirstPhase(header),
    // With no sample at all, the sites are wanted as they are.
    recounts: wanted.size > 0 && samples.length < places.length,
  };
}

/** The session's executor keeps to the session's threads and memory, so a number of threads that is given has its own. */
function executorFor({ threads }: VcfToParquetOptions, execution: Execution): Executor {
  if (threads === undefined) return execution.session.executor;
  const executor = new Executor(() => ({ threads, memoryLimit: Infinity }));
  execution.onClose(() => executor.close());
  return executor;
}

export function labelOf(inputs: readonly VcfFile[]): string | undefined {
  return inputs.length === 1 ? inputs[0].source.label : undefined;
}

export function columnsFor(job: Job, fields: readonly VcfField[]): VcfColumn[] {
  const columns = layOut(fields, job.plan.genotypes ? [] : job.samples, job.plan);
  for (const { name, group, kind, list } of columns) {
    if (job.plan.partitionBy.includes(name) && (list || group === "FORMAT" || kind.startsWith("float"))) {
      throw invalid(
        `The output cannot be partitioned by ${JSON.stringify(name)}.`,
        "Choose SAMPLE_ID, or a column with one text, integer or flag for each record, such as CHROM.",
      );
    }
  }
  return columns;
}

/** The fields, with each numeric one as wide as its column in the table that the output will join. */
export function widenedAlongside(job: Job, fields: readonly VcfField[]): readonly VcfField[] {
  const types = new Map(job.options.alongside?.map(({ name, type }) => [name, type]));
  const wider = columnsFor(job, fields).flatMap(({ column, group, tag, part, kind, list }): VcfField[] => {
    const type = types.get(column);
    if (!type || group === "SITE" || group === "SAMPLE" || kind === "string" || kind === "boolean") return [];
    const theirs = (type.kind === "list" ? type.item : type).kind;
    const holds = theirs === kind || theirs === "float64" || (theirs === "int64" && kind === "int32");
    return holds ? [{ group, tag, part, kind: theirs, list: list || type.kind === "list" }] : [];
  });
  return mergeFields(fields, wider);
}

/** Throws unless the names, and those to partition by, are columns. */
export function checkNames(job: Job, fields: readonly VcfField[], names: readonly string[]): void {
  const { tidy, partitionBy } = job.plan;
  const columns = columnsFor(job, fields);
  const exact = new Set(columns.map(({ name }) => name));
  const tags = new Set(columns.map(({ group, tag }) => `${group}_${tag}`));
  const unknown = [...names.filter((name) => !tags.has(name)), ...partitionBy].filter(
    (name) => !exact.has(name),
  );
  if (unknown.length === 0) return;
  const problem = `There is no column ${listNames(unknown)}.`;
  if (unknown.includes("SAMPLE_ID")) throw invalid(problem, "SAMPLE_ID needs tidyFormat (--tidy).");
  const available = layOut(fields, job.samples.slice(0, 1), { tidy }).map(({ name }) => name);
  throw invalid(problem, `The columns are ${listNames(available, 40)}.`);
}
