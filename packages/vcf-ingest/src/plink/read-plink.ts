import { namedKernel } from "@duckomics/core";
import { type EncodedGenotypes, SEX, variantsPerBlock } from "@duckomics/core/genotypes";
import type { FilesetOptions, GenotypeFile } from "../fileset/genotype-file.js";
import { runVariantPass } from "../fileset/run-pass.js";
import { findCompanion, missingCompanion } from "../fileset/word-lines.js";
import type { DecodeTask, decodePlink } from "./decode.js";
import { isLdCompressed, MODE } from "./pgen-format.js";
import { type IndexBlock, openIndex, readMode } from "./pgen-index.js";
import { readPlinkSamples } from "./sample-file.js";
import { readPlinkVariants, type VariantList } from "./variant-file.js";

const DECODE = namedKernel<typeof decodePlink>(new URL("./decode.js", import.meta.url), "decodePlink");

/** Opens a .bed or .pgen file, with the files beside it that list its variants and samples. */
export async function readPlink(path: string, options: FilesetOptions): Promise<GenotypeFile> {
  const isBed = readMode(path) === MODE.bed;
  // A .pgen file may have PLINK 1's lists. Where both are there, the others may be another fileset's.
  const [variantEndings, sampleEndings] = isBed
    ? [[".bim"], [".fam"]]
    : [
        [".pvar", ".bim"],
        [".psam", ".fam"],
      ];
  const variantFile = findCompanion(path, variantEndings);
  const sampleFile = options.sampleFile ?? findCompanion(path, sampleEndings);
  if (!variantFile) throw missingCompanion(path, variantEndings[0], "variants");
  if (!sampleFile) throw missingCompanion(path, sampleEndings[0], "samples");

  const samples = await readPlinkSamples(sampleFile, options);
  const variants = await readPlinkVariants(variantFile, options);
  const shape = [variants.alts.length, samples.names.length] as const;
  const index = openIndex(path, { variants: shape[0], samples: shape[1], variantFile, sampleFile });
  const males = Int32Array.from(samples.sex.keys()).filter((i) => samples.sex[i] === SEX.male);
  const splits = options.multiallelic !== "merge";
  const params = { file: path, isBed, samples: shape[1], males, splits };
  async function* blocks(): AsyncGenerator<EncodedGenotypes> {
    const tasks = cutTasks(index, variants, variantsPerBlock(shape[1]), splits);
    for await (const result of runVariantPass(
      { kernel: DECODE, params, tasks, shape, distributed: true, stage: `Reading ${path}` },
      options,
    ))
      yield* result.blocks;
  }
  const header = variants.header.length > 0 ? `${variants.header.join("\n")}\n` : undefined;
  return { samples, sites: variants.sites, header, blocks: blocks() };
}

function* cutTasks(
  index: Iterable<IndexBlock>,
  { alts, ploidy }: VariantList,
  maxRows: number,
  splits: boolean,
): Generator<DecodeTask> {
  let first = 0;
  for (const { offset: blockOffset, types, lengths } of index) {
    let [offset, start] = [blockOffset, 0];
    let base: DecodeTask["base"];
    while (start < types.length) {
      const task = { first, offset, base };
      let end = start;
      for (let rows = 0; end < types.length; offset += lengths[end++]) {
        rows += splits ? Math.max(1, alts[first + end - start]) : 1;
        if (rows > maxRows && end > start) break;
        if (!isLdCompressed(types[end])) base = { offset, length: lengths[end], type: types[end] };
      }
      const next = first + end - start;
      yield {
        ...task,
        types: types.slice(start, end),
        lengths: lengths.slice(start, end),
        alts: alts.slice(first, next),
        ploidy: ploidy.slice(first, next),
      };
      [first, start] = [next, end];
    }
  }
}
