import { asStage, checkpoint, limitExceeded, namedKernel, oneOf } from "@duckomics/core";
import { type EncodedGenotypes, variantsPerBlock } from "@duckomics/core/genotypes";
import { BinaryFile } from "../fileset/binary-file.js";
import { ChromosomeNames } from "../fileset/chromosomes.js";
import type { FilesetOptions, GenotypeFile } from "../fileset/genotype-file.js";
import { runVariantPass } from "../fileset/run-pass.js";
import { type SiteRow, storeSites } from "../fileset/site-writer.js";
import { countedAlleles, type DecodeTask, type decodeBgen } from "./decode.js";
import { readHeader, readSampleNames, readVariant } from "./header.js";
import { readBgenSamples } from "./sample-file.js";

const DECODE = namedKernel<typeof decodeBgen>(new URL("./decode.js", import.meta.url), "decodeBgen");
const BATCH_ROWS = 4096;
/** A variant's dosages of all its alleles are in memory at once. */
const MAX_VARIANT_DOSAGES = 2 ** 25;

/** Opens a BGEN file. One scan lists its variants and cuts the tasks that `blocks` then runs. */
export async function readBgen(path: string, options: FilesetOptions): Promise<GenotypeFile> {
  const isRefLast = oneOf("refAllele", options.refAllele, ["first", "last"]) === "last";
  using file = new BinaryFile(path);
  const header = readHeader(file);
  const params = { file: path, header, isRefLast, splits: options.multiallelic !== "merge" };
  const samples = await readBgenSamples(path, header.samples, readSampleNames(file, header), options);
  const chromosomes = new ChromosomeNames(path, options.autosomes);
  const maxRows = variantsPerBlock(header.samples);
  const tasks: DecodeTask[] = [];

  async function* batches(): AsyncGenerator<SiteRow[]> {
    const stage = `Listing the variants of ${path}`;
    const { onProgress } = asStage(options, stage);
    const rows: SiteRow[] = [];
    let offset = header.start;
    for (let first = 0; first < header.variants; first++) {
      const { id, rsid, chromosome, position, alleles, end } = readVariant(file, header, offset);
      if (alleles.length * header.samples > MAX_VARIANT_DOSAGES)
        throw limitExceeded(`variant ${first + 1} has`, MAX_VARIANT_DOSAGES, "alleles times samples", {
          file: path,
        });
      const counted = countedAlleles(alleles.length, params);
      if (tasks.length === 0 || tasks[tasks.length - 1].rows + counted.length > maxRows)
        tasks.push({ first, offset, variants: 0, rows: 0 });
      tasks[tasks.length - 1].variants++;
      tasks[tasks.length - 1].rows += counted.length;
      const name = [rsid, id].find((text) => !/^(|\.|---)$/.test(text)) ?? null;
      // Imputed files often leave the chromosome out. PLINK calls an unknown one 0.
      const sequence = chromosomes.nameOf(/^(|NA)$/.test(chromosome) ? "0" : chromosome);
      const reference = alleles[isRefLast ? alleles.length - 1 : 0];
      for (const alts of counted)
        rows.push([
          sequence,
          position,
          name,
          reference,
          alts.map((k) => alleles[k]).filter((alt) => alt !== "."),
        ]);
      offset = end;
      if (rows.length < BATCH_ROWS) continue;
      onProgress?.({ stage, fraction: first / header.variants });
      await checkpoint(options);
      yield rows.splice(0);
    }
    if (offset < file.size)
      throw file.damaged(`it has data after the ${header.variants} variants that its header counts`);
    yield rows;
  }
  const sites = await storeSites([], batches(), options);
  chromosomes.report(options);

  async function* blocks(): AsyncGenerator<EncodedGenotypes> {
    const shape = [header.variants, header.samples] as const;
    for await (const result of runVariantPass(
      { kernel: DECODE, params, tasks, shape, distributed: true, stage: `Reading ${path}` },
      options,
    ))
      yield* result.blocks;
  }
  return { samples, sites, blocks: blocks() };
}
