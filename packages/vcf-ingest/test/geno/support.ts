import { writeFileSync } from "node:fs";
import { useScratch } from "@duckomics/testing";
import { type GenoToParquetOptions, genoToParquet, openGeno } from "../../src/geno/index.js";

/** Lines with spaces for tabs, and `_` for an empty cell. */
export function genoText(...lines: string[]) {
  const row = (line: string) =>
    /^"?[#@]/.test(line) ? line : line.replaceAll(" ", "\t").replace(/\b_\b/g, "");
  return `${lines.map(row).join("\n")}\n`;
}

export function usePanels() {
  const scratch = useScratch();
  const save = (text: string | Buffer, name = "panel.geno") => {
    const file = scratch(name);
    writeFileSync(file, text);
    return file;
  };
  const convertPath = async (input: string, options: GenoToParquetOptions = {}) => {
    const dir = scratch();
    const warnings: string[] = [];
    const info = await genoToParquet(input, dir, {
      onWarning: (message) => warnings.push(message),
      ...options,
    });
    return { dir, info, warnings, panel: await openGeno(dir) };
  };
  const convert = (text: string | Buffer, options?: GenoToParquetOptions) => convertPath(save(text), options);
  return { scratch, save, convert, convertPath };
}

export function tally(values: Iterable<unknown>) {
  const counts: Record<string, number> = {};
  for (const value of values) counts[String(value)] = (counts[String(value)] ?? 0) + 1;
  return counts;
}
