// Which files of a folder are the samples, and what each sample is called.
import { readdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { fileError, invalidInput, listNames, warn } from "@duckomics/core";
import { fileStem } from "../count-table/column-roles.js";
import { openCountTable } from "../count-table/read.js";
import type { ImportOptions } from "../format.js";
import { FILE_KINDS, type FileKind, fits } from "./tools.js";

export interface SampleFiles {
  readonly kind: FileKind;
  readonly files: readonly string[];
  readonly names: readonly string[];
}

function hasEnding(file: string, { ending }: FileKind): boolean {
  return ending.test(file.replace(/\.gz$/, ""));
}

/** What stands before the tool's ending, such as `liver1` in `liver1.genes.results`. It may be empty. */
function prefixOf(file: string, kind: FileKind): string {
  if (!hasEnding(file, kind)) return fileStem(file);
  return basename(file, ".gz")
    .replace(kind.ending, "")
    .replace(/[-_.]$/, "");
}

/** A single file is known by its columns, whatever it is called. */
export async function findInFile(file: string, options: ImportOptions): Promise<SampleFiles | undefined> {
  const table = await openCountTable(file, { ...options, onWarning: () => undefined });
  const kinds = FILE_KINDS.filter((kind) => fits(table, kind));
  const kind = kinds.find((candidate) => hasEnding(file, candidate)) ?? kinds[0];
  return kind && { kind, files: [file], names: [prefixOf(file, kind) || basename(dirname(resolve(file)))] };
}

/** The files in a folder and in its subfolders that are named as a quantifier names them. */
export async function listQuantifierFiles(
  folder: string,
): Promise<{ files: string[]; subfolders: string[] }> {
  const list = async (path: string): Promise<string[]> =>
    (await readdir(path)).filter((name) => !name.startsWith(".")).map((name) => join(path, name));
  const own = await list(folder).catch((error) => Promise.reject(fileError(error, folder)));
  const [paths, subfolders] = [[own], [] as string[]];
  for (const path of own) {
    const inner = await list(path).catch(() => undefined);
    if (!inner) continue;
    paths.push(inner);
    subfolders.push(path);
  }
  const found = new Set(paths.flat().filter((path) => FILE_KINDS.some((kind) => hasEnding(path, kind))));
  // A file that was unpacked beside its archive is one sample.
  const files = [...found].filter((path) => !(path.endsWith(".gz") && found.has(path.slice(0, -3))));
  return { files: files.sort(), subfolders };
}

export async function findInFolder(folder: string, options: ImportOptions): Promise<SampleFiles> {
  const { files: all, subfolders } = await listQuantifierFiles(folder);
  const kind = chooseKind(folder, all, options);
  const files = all.filter((file) => hasEnding(file, kind));
  const prefixes = files.map((file) => prefixOf(file, kind));
  const parents = files.map((file) => basename(dirname(resolve(file))));
  const both = parents.map((parent, i) => (prefixes[i] ? `${parent}_${prefixes[i]}` : parent));
  const names = [prefixes, parents, both].find(
    (choice) => !choice.includes("") && new Set(choice).size === files.length,
  );
  if (!names) {
    const problem = `its files do not have a name for each sample: ${listNames(files)}.`;
    throw invalidInput(problem, { file: folder, remedy: "Put each sample in a folder of its own." });
  }
  // Such as the folder of a run that failed.
  const used = new Set(files.map((file) => dirname(file)));
  const lacking = subfolders.filter((path) => !used.has(path)).map((path) => basename(path));
  if (lacking.length > 0 && lacking.length < subfolders.length) {
    warn(
      options,
      `${folder}: left out the subfolders without a file of ${kind.tool}: ${listNames(lacking)}.`,
    );
  }
  return { kind, files, names };
}

/** Of a tool that writes both, salmon's transcripts are its main result, and RSEM's genes unless `tx2gene` is given. */
function chooseKind(folder: string, files: readonly string[], options: ImportOptions): FileKind {
  const present = FILE_KINDS.filter((kind) => files.some((file) => hasEnding(file, kind)));
  const tools = [...new Set(present.map(({ tool }) => tool))];
  const tool = options.quantifier ?? (tools.length === 1 ? tools[0] : undefined);
  const kinds = present.filter((kind) => kind.tool === tool);
  if (kinds.length > 0) return kinds[tool === "rsem" && options.tx2gene === undefined ? kinds.length - 1 : 0];
  const problem = `it holds the output of ${listNames(tools)}.`;
  throw invalidInput(problem, { file: folder, remedy: "Say which to read, with quantifier (--quantifier)." });
}
