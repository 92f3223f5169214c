import { writeFile } from "node:fs/promises";
import { checkOptions, DuckomicsError, type WriteOptions, writeAtomically } from "@duckomics/core";
import { defaultSession, type Execution, type OpenOptions } from "@duckomics/duckdb-frame/engine";
import { columnLine } from "../schema/footer.js";
import { inGenomeOrder, openVariantTable, type VariantTable } from "../stored/variant-table.js";
import { toBgzf } from "./bgzf-writer.js";
import { recordLines } from "./record-lines.js";

export interface ParquetToVcfOptions extends OpenOptions, WriteOptions {}

/**
 * Writes what `vcfToParquet` wrote, wide or tidy, as VCF again. A path that ends in `.gz` or `.bgz` gets BGZF.
 *
 * It keeps values but not their spelling. Records from several inputs are merged by contig and position, and their
 * tidy rows become one record where all the site columns agree.
 *
 * @example
 * await parquetToVcf("cohort.parquet", "cohort.vcf.gz");
 */
export async function parquetToVcf(
  input: string,
  path: string,
  options: ParquetToVcfOptions = {},
): Promise<{ readonly records: number }> {
  checkOptions<ParquetToVcfOptions>()("session", "overwrite")(options);
  const { session = defaultSession(), overwrite, signal } = options;
  if (/\.bcf$/i.test(path)) {
    const remedy = "Write a .vcf.gz, and convert that with bcftools view -Ob.";
    throw new DuckomicsError("UNSUPPORTED", "BCF can be read, but not written.", { file: path, remedy });
  }
  let records = 0;
  async function* texts(execution: Execution): AsyncGenerator<string> {
    const table = await inGenomeOrder(await openVariantTable(input, execution), execution);
    yield await headerText(table, execution);
    for await (const lines of recordLines(table, execution)) {
      records += lines.length;
      yield lines.join("");
    }
  }
  await writeAtomically(path, { kind: "file", overwrite, signal }, (staging) =>
    session.execute(
      (execution) => writeFile(staging, /\.b?gz$/i.test(path) ? toBgzf(texts(execution)) : texts(execution)),
      options,
    ),
  );
  return { records };
}

/** The stored header, which also declares the tags that the source used without declaring them. */
async function headerText({ header, layout, rows }: VariantTable, execution: Execution): Promise<string> {
  const kinds = new Map((await execution.describe(rows)).map(({ name, type }) => [name, type.kind]));
  const declared = new Set([
    ...header.info.map(({ id }) => `INFO/${id}`),
    ...header.format.map(({ id }) => `FORMAT/${id}`),
  ]);
  const added = layout.columns.flatMap(({ group, tag, column }) => {
    if ((group !== "INFO" && group !== "FORMAT") || declared.has(`${group}/${tag}`) || !/^[\w.]+$/.test(tag))
      return [];
    const kind = kinds.get(column);
    const shape =
      kind === "boolean" ? "Number=0,Type=Flag" : `Number=${kind === "list" ? "." : 1},Type=String`;
    return `##${group}=<ID=${tag},${shape},Description="Not declared in the source">`;
  });
  const lines = header.text.split("\n").slice(0, -2);
  if (!lines.some((line) => line.startsWith("##fileformat=")))
    lines.unshift(`##fileformat=VCFv${header.version}`);
  return [...lines, ...new Set(added), columnLine(header.samples), ""].join("\n");
}
