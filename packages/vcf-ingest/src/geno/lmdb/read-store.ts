import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  checkOptions,
  checkpoint,
  copyRemoteFiles,
  HttpClient,
  isUrl,
  type LocalCopy,
  localCopy,
  locateBelow,
  oneOf,
  type RunOptions,
  urlNames,
  warn,
} from "@duckomics/core";
import { type GenoBlock, type GenoReader, type GenoVersion, markersPerBlock } from "../panel.js";
import { readCodes, type StoreCodes } from "./codes.js";
import { History } from "./history.js";
import { type Labels, readLabels } from "./labels.js";
import { LmdbFile } from "./lmdb-file.js";

export interface ReadGenoStoreOptions extends RunOptions {
  /** Which of the store's datasets. It may be left out when there is only one. */
  dataset?: string;
  /** From 1. By default the latest. */
  version?: number;
  /** By default the dataset's name in the store. */
  datasetId?: string;
  /** The unit of an older store's single list of positions. */
  positions?: "cM" | "Mb";
}

/** A version with its size. */
export interface GenoVersionSummary extends GenoVersion {
  readonly markers: number;
  readonly samples: number;
}

/** Whether a path names an LMDB store: a folder, or a file that ends in `.mdb` or `.lmdb`. */
export function isGenoStore(path: string): boolean {
  if (isUrl(path)) return /(\.l?mdb|\/)$/i.test(urlNames(path).join("/"));
  return /\.l?mdb$/i.test(path) || dataFile(path) !== path;
}

function dataFile(store: string): string {
  return existsSync(store) && statSync(store).isDirectory() ? join(store, "data.mdb") : store;
}

/** A store's URL is that of its one file, or of a folder with `data.mdb` in it. */
async function copyStore(store: string, options: RunOptions = {}): Promise<LocalCopy> {
  const isFolder =
    isUrl(store) &&
    (await new HttpClient().find(locateBelow(store, "data.mdb"), options.signal))?.isPage === false;
  return isFolder ? copyRemoteFiles(store, ["data.mdb"], options) : localCopy(store, options);
}

/** Every version of every dataset in a GeneNetwork LMDB store. No hash is verified. */
export async function listGenoVersions(store: string): Promise<GenoVersionSummary[]> {
  using copy = await copyStore(store);
  return await LmdbFile.read(dataFile(copy.path), async (file) => {
    const summaries: GenoVersionSummary[] = [];
    for (const dataset of file.table("genotypes").keys()) {
      const history = new History(file, dataset);
      for (let version = 1; version <= history.latest; version++) {
        const { nrows, ncols, matrix_hash: hash, timestamp, author, reason } = history.record(version);
        summaries.push({ dataset, version, markers: nrows, samples: ncols, hash, timestamp, author, reason });
      }
    }
    return summaries;
  });
}

/**
 * Rebuilds one version of a dataset in a GeneNetwork LMDB store, with its hash chain verified. Nothing is
 * written to the store or beside it. The matrix is held in memory, at a byte for each call.
 */
export async function readGenoStore(store: string, options: ReadGenoStoreOptions = {}): Promise<GenoReader> {
  checkOptions<ReadGenoStoreOptions>()("dataset", "version", "datasetId", "positions")(options);
  oneOf("positions", options.positions, ["cM", "Mb"]);
  using copy = await copyStore(store, options);
  return await LmdbFile.read(dataFile(copy.path), async (file) => {
    const history = new History(file, options.dataset);
    const { dataset } = history;
    const version = options.version ?? history.latest;
    const note = (message: string): void => warn(options, `${dataset}, version ${version}: ${message}`);
    const { cells, fullVersion } = await history.rebuild(version, options);
    const labels = readLabels(history, history.record(fullVersion), options.positions, note);
    const codes = readCodes(labels);
    const { ambiguity } = codes;
    if (ambiguity)
      note(`the codes are ambiguous: ${ambiguity}. genotype has them as stored, with no dosage.`);

    const { matrix_hash: hash, timestamp, author, reason } = history.record(version);
    const labelsHash = createHash("sha256").update(JSON.stringify(labels)).digest("hex");
    const { samples, attributes, alleleMap } = labels;
    const header = {
      datasetId: options.datasetId ?? dataset,
      samples,
      attributes,
      comments: [],
      store: { dataset, version, hash, labelsHash, timestamp, author, reason, alleleMap, ambiguity },
    };
    const blocks = toBlocks(cells, labels, codes, note, options);
    return { header, blocks, async close() {}, async [Symbol.asyncDispose]() {} };
  });
}

async function* toBlocks(
  cells: Uint8Array,
  labels: Labels,
  codes: StoreCodes,
  note: (message: string) => void,
  options: RunOptions,
): AsyncGenerator<GenoBlock> {
  const width = labels.samples.length;
  const height = markersPerBlock(width);
  const counts = new Float64Array(codes.symbols.length);
  for (let start = 0; start < labels.markers.length; start += height) {
    await checkpoint(options);
    options.onProgress?.({ stage: "Exporting", fraction: start / labels.markers.length });
    const end = start + height;
    const calls = new Uint16Array(cells.subarray(start * width, end * width));
    for (let i = 0; i < calls.length; i++) counts[calls[i]]++;
    yield {
      markers: labels.markers.slice(start, end),
      chr: labels.chromosomes.slice(start, end),
      cM: labels.cM.slice(start, end),
      Mb: labels.Mb.slice(start, end),
      calls,
      symbols: codes.symbols.slice(0, 1 + counts.findLastIndex((count) => count > 0)),
    };
  }
  const unknown = [...counts].flatMap((count, code) =>
    count > 0 && !codes.isDeclared(code) ? [`${code} (${count} ${count === 1 ? "call" : "calls"})`] : [],
  );
  if (unknown.length > 0) {
    note(`undeclared codes are kept in allele_raw, with no genotype or dosage: ${unknown.join(", ")}.`);
  }
}
