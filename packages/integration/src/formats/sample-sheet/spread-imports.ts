// On Spark, the workers import a sheet's samples side by side, each into a temporary package.
import { mkdir } from "node:fs/promises";
import { isUrl, type KernelFunction, namedKernel, runOptions, warn } from "@duckomics/core";
import type { ImportOptions } from "../format.js";
import type { SampleReader, SampleSheet } from "./read-sheet.js";

/** `output` is the folder for the packages, and a task is a sample's path. */
export type ImportKernel = KernelFunction<
  { readonly output: { readonly file: string }; readonly options: ImportOptions },
  { readonly file: string },
  { readonly path: string; readonly warnings: readonly string[] }
>;

const IMPORT_SAMPLE = namedKernel<ImportKernel>(
  new URL("./import-kernel.js", import.meta.url),
  "importSample",
);

/** For each sample in turn, the path to open: that of its temporary package, or else its own. */
export async function* samplePaths(
  { rows, table: { session } }: SampleSheet,
  reader: SampleReader,
  given: ImportOptions,
): AsyncGenerator<string, undefined> {
  const { session: _, signal, onProgress, onWarning, s3, ...options } = given;
  const spread = new Set<string>();
  // A frame cannot travel, and the credentials for a URL should not.
  if (session.settings.spark && typeof options.tx2gene !== "object")
    for (const { path } of rows) if (!isUrl(path) && (await reader.isBuiltIn(path, given))) spread.add(path);

  const output = spread.size > 0 ? session.sharedPath("-samples") : undefined;
  if (output === undefined) return void (yield* rows.map(({ path }) => path));
  await mkdir(output);
  const tasks = rows.flatMap(({ path }) => (spread.has(path) ? [{ file: path }] : []));
  const pass = {
    kernel: IMPORT_SAMPLE,
    params: { output: { file: output }, options },
    tasks,
    distributed: true,
  };
  let next = 0;
  const unspread = function* (): Generator<string> {
    while (next < rows.length && !spread.has(rows[next].path)) yield rows[next++].path;
  };
  yield* unspread();
  for await (const { path, warnings } of session.executor.run(pass, runOptions(given))) {
    for (const warning of warnings) warn(given, warning);
    next++;
    yield path;
    yield* unspread();
  }
}
