import { statSync } from "node:fs";
import { join } from "node:path";
import {
  checkOptions,
  DuckomicsError,
  guardOutput,
  invalid,
  isUrl,
  listNames,
  type RunOptions,
  writeAtomically,
} from "@duckomics/core";
import { type DataPackage, DESCRIPTOR_FILE, type Resource, writeDescriptor } from "@duckomics/datapackage";
import { bindSamples } from "../experiment/bind/bind-experiments.js";
import { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import type { PackageReader } from "./package-reader.js";
import { readModel } from "./read-model.js";
import { usePackage } from "./read-parquet.js";
import { packageOutput, writePackage } from "./write-parquet.js";

type Checksums = Map<string, string | undefined>;

export interface AppendOptions extends RunOptions {
  /** How to pair the features up: by default by name, in any order. */
  match?: "names" | "position";
  /** What to put before the new samples' names. */
  prefix?: string;
}

const checkAppend = checkOptions<AppendOptions>()("match", "prefix");

/**
 * Adds samples to a stored experiment, atomically and by the rules of `bindSamples`. The stored assay parts are
 * kept as they are, unless the new values need a wider type, the type is wider than `int32`, another tool wrote them,
 * or they are sorted by feature.
 */
export async function appendSamples(
  path: string,
  samples: SummarizedExperiment,
  options: AppendOptions = {},
): Promise<void> {
  const { match, prefix, ...run } = checkAppend(options);
  if (isUrl(path))
    throw new DuckomicsError("UNSUPPORTED", "Samples can only be appended to a package on disk.");
  if (match !== undefined && match !== "names" && match !== "position")
    throw invalid('Appending keeps every feature, so match must be "names" or "position".');
  const opening = { ...run, session: samples.session };
  const { reader, beforeSwap, stored, checksums } = await usePackage(path, opening, async (opened) => ({
    reader: opened,
    beforeSwap: guardOutput(join(opened.path, DESCRIPTOR_FILE)),
    stored: await readModel(opened),
    checksums: await recordedChecksums(opened, new Map()),
  }));
  const knownChecksum = (part: string): string | undefined => checksums.get(identityOf(part));
  const file = reader.path;
  if (!(stored instanceof SummarizedExperiment))
    throw new DuckomicsError("INVALID_ARGUMENT", "it is not an experiment, so it has no samples.", { file });
  if (reader.unread.length > 0) {
    const names = listNames(reader.unread.map(({ name }) => name));
    throw new DuckomicsError("UNSUPPORTED", `an append would lose the resources ${names}.`, { file });
  }
  const prefixes = prefix ? ["", prefix] : undefined;
  const bound = await bindSamples([stored, samples], { ...run, match, prefixes });
  const output = { ...packageOutput({ overwrite: true, signal: run.signal }), beforeSwap };
  await writeAtomically(file, output, async (folder) => {
    const written = await writePackage(bound, folder, run, knownChecksum);
    await writeDescriptor(folder, withDescriptions(written, reader.descriptor), { overwrite: true });
  });
}

/** The same for every hard link to a file. */
function identityOf(file: string): string {
  const { dev, ino, size, mtimeNs } = statSync(file, { bigint: true });
  return `${dev}:${ino}:${size}:${mtimeNs}`;
}

/** The assay parts' checksums. An append need not read the parts that it keeps, and damage to them still shows. */
async function recordedChecksums(reader: PackageReader, found: Checksums): Promise<Checksums> {
  for (const resource of reader.descriptor.resources) {
    if (resource.layout === "nested_experiment")
      await reader.useNested(resource, (nested) => recordedChecksums(nested, found));
    if (resource.layout !== "coord_array") continue;
    for (const { path, crc32 } of resource.parts ?? [])
      found.set(identityOf(join(reader.path, resource.path, path)), crc32);
  }
  return found;
}

/** An experiment does not hold what people add to a descriptor, such as a title or a licence. */
function withDescriptions(written: DataPackage, old: DataPackage): DataPackage {
  const describe = (resource: Resource): Resource => {
    const { title, description, homepage, licenses, sources } =
      old.resources.find(({ name }) => name === resource.name) ?? resource;
    return { ...resource, title: resource.title ?? title, description, homepage, licenses, sources };
  };
  return { ...old, ...written, resources: written.resources.map(describe) };
}
