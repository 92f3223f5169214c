import { listNames, parseNumber, type RunOptions, warn } from "@duckomics/core";
import type { SiteColumn, SiteRow } from "../fileset/site-writer.js";
import { FIXED_COLUMNS, parseHeader } from "../vcf/header/header.js";
import { declaredFields } from "../vcf/schema/declared-fields.js";

/** The INFO tags that a .pvar file declares, with the names and types that they have in a VCF. */
export class InfoColumns {
  readonly columns: readonly SiteColumn[];
  readonly #tags: ReadonlyMap<string, { position: number; number: string }>;
  readonly #skipped = new Set<string>();

  constructor(headerLines: readonly string[]) {
    const header = parseHeader([...headerLines, `#${FIXED_COLUMNS.join("\t")}`]);
    this.columns = declaredFields(header)
      .filter(({ group }) => group === "INFO")
      .map(({ tag, kind, list }) => ({ column: `INFO_${tag}`, kind, list }));
    this.#tags = new Map(header.info.map(({ id, number }, position) => [id, { position, number }]));
  }

  /** A value for each column. With `allele`, which counts ALT alleles from 0, only what describes that one. */
  parse(text: string, allele?: number): SiteRow {
    const row: SiteRow[number][] = Array(this.columns.length).fill(null);
    if (text === ".") return row;
    for (const entry of text.split(";")) {
      const split = entry.indexOf("=");
      const tag = split < 0 ? entry : entry.slice(0, split);
      const { position, number = "." } = this.#tags.get(tag) ?? {};
      if (position === undefined) {
        this.#skip(tag);
        continue;
      }
      const { kind, list } = this.columns[position];
      const value = split < 0 ? "." : entry.slice(split + 1);
      const convert = (item = "."): string | number | null => {
        if (item === "." || kind === "string") return item === "." ? null : item;
        const parsed = parseNumber(item);
        return parsed !== undefined && (kind !== "int32" || parsed === (parsed | 0))
          ? parsed
          : this.#skip(tag);
      };
      if (kind === "boolean") row[position] = true;
      else if (!list) row[position] = convert(value);
      else if (value !== ".") row[position] = ofAllele(value.split(","), number, allele).map(convert);
    }
    return row;
  }

  report(file: string, options: RunOptions): void {
    if (this.#skipped.size === 0) return;
    warn(
      options,
      `${file}: left out INFO values of ${listNames([...this.#skipped])}, which its header does not declare with that type.`,
    );
  }

  #skip(tag: string): null {
    if (tag !== "" && this.#skipped.size < 100) this.#skipped.add(tag);
    return null;
  }
}

function ofAllele(items: string[], number: string, allele?: number): string[] {
  if (allele === undefined) return items;
  if (number === "A") return [items[allele]];
  if (number === "R") return [items[0], items[allele + 1]];
  const het = ((allele + 1) * (allele + 2)) / 2;
  return number === "G" ? [items[0], items[het], items[het + allele + 1]] : items;
}
