import { DuckomicsError } from "@duckomics/duckdb-frame/engine";

/** An INFO or FORMAT line of the header. */
export interface VcfHeaderField {
  readonly id: string;
  /** As declared: `1`, `A`, `R`, `G`, `.`... */
  readonly number: string;
  /** As declared: `Integer`, `Float`, `Flag`, `Character` or `String`. */
  readonly type: string;
  readonly description: string;
}

export interface VcfHeader {
  /** Such as `4.2`. */
  readonly version: string;
  readonly samples: readonly string[];
  readonly contigs: readonly { readonly id: string; readonly length?: number }[];
  readonly filters: readonly { readonly id: string; readonly description: string }[];
  readonly info: readonly VcfHeaderField[];
  readonly format: readonly VcfHeaderField[];
  /** All its lines, `#CHROM` last, each ended by a line feed. */
  readonly text: string;
}

/** What the numbers in BCF records stand for. */
export interface BcfDictionaries {
  readonly contigs: ReadonlyMap<number, string>;
  readonly tags: ReadonlyMap<number, string>;
}

export const FIXED_COLUMNS = ["CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"] as const;

const STRUCTURED_LINE = /^##(INFO|FORMAT|FILTER|contig)=\s*<(.*)$/s;
const ATTRIBUTE = /([^\s=,<>"]{1,64})\s{0,8}=\s*(?:"((?:[^"\\]|\\.)*)"?|([^,]*))/gs;

/** The kind and attributes of a line such as `##INFO=<ID=DP,...>`, if it has an ID. */
export function parseDeclaration(
  line: string,
): { kind: string; id: string; values: Map<string, string> } | undefined {
  const [, kind, rest] = STRUCTURED_LINE.exec(line.trimEnd()) ?? [];
  if (!kind) return undefined;
  const values = new Map<string, string>();
  for (const [, key, quoted, bare] of rest.replace(/>$/, "").matchAll(ATTRIBUTE)) {
    if (!values.has(key)) values.set(key, quoted?.replace(/\\(["\\])/g, "$1") ?? bare.trim());
  }
  const id = values.get("ID");
  return id ? { kind, id, values } : undefined;
}

/** Parses a header's lines, of which the last names the columns. A repeated declaration is ignored. */
export function parseHeader(lines: readonly string[], file: string): VcfHeader {
  const declared = new Map<string, Map<string, Map<string, string>>>();
  for (const { kind, id, values } of lines.flatMap((line) => parseDeclaration(line) ?? [])) {
    const ofKind = declared.get(kind) ?? new Map();
    declared.set(kind, ofKind.has(id) ? ofKind : ofKind.set(id, values));
  }
  const all = (kind: string): [string, Map<string, string>][] => [...(declared.get(kind) ?? [])];
  const fields = (kind: string): VcfHeaderField[] =>
    all(kind).map(([id, values]) => ({
      id,
      number: values.get("Number") ?? ".",
      type: values.get("Type") ?? "String",
      description: values.get("Description") ?? "",
    }));
  const kept = lines.map((line) => line.trimEnd()).filter((line) => line !== "");
  return {
    version: /^##fileformat=VCFv(\d+\.\d+)/m.exec(kept.join("\n"))?.[1] ?? "4.2",
    samples: parseSamples(kept[kept.length - 1] ?? "", file, lines.length),
    contigs: all("contig").map(([id, values]) =>
      /^\d+$/.test(values.get("length") ?? "") ? { id, length: Number(values.get("length")) } : { id },
    ),
    filters: all("FILTER").map(([id, values]) => ({ id, description: values.get("Description") ?? "" })),
    info: fields("INFO"),
    format: fields("FORMAT"),
    // IDX numbers a BCF's dictionary, and means nothing outside that file.
    text: kept.map((line) => `${line.replace(/,IDX=\d+(?=>$)/, "")}\n`).join(""),
  };
}

function parseSamples(columnLine: string, file: string, line: number): string[] {
  const refuse = (problem: string, remedy?: string): Error =>
    new DuckomicsError("INVALID_INPUT", problem, { file, line, remedy });
  const names = columnLine.slice(1).split("\t");
  const expected = [...FIXED_COLUMNS, "FORMAT"].slice(0, Math.max(8, names.length));
  if (expected.some((name, i) => names[i]?.trim().toUpperCase() !== name)) {
    throw refuse(`the header must end with the columns #${expected.join(", ")}, separated by tabs.`);
  }
  const samples = names.slice(9);
  const seen = new Set<string>();
  for (const [i, sample] of samples.entries()) {
    if (sample === "") throw refuse(`sample ${i + 1} has no name.`);
    if (seen.has(sample)) {
      throw refuse(
        `the sample ${JSON.stringify(sample)} appears twice.`,
        "Rename one, as with bcftools reheader.",
      );
    }
    seen.add(sample);
  }
  return samples;
}

/** FILTER, INFO and FORMAT share one numbering: PASS, then the order of first mention, unless IDX says. */
export function bcfDictionaries(lines: readonly string[]): BcfDictionaries {
  const contigs = { names: new Map<number, string>(), known: new Set<string>(), next: 0 };
  const tags = { names: new Map([[0, "PASS"]]), known: new Set(["PASS"]), next: 1 };
  for (const { kind, id, values } of lines.flatMap((line) => parseDeclaration(line) ?? [])) {
    const dictionary = kind === "contig" ? contigs : tags;
    if (dictionary.known.has(id)) continue;
    const index = /^\d+$/.test(values.get("IDX") ?? "") ? Number(values.get("IDX")) : dictionary.next;
    dictionary.names.set(index, id);
    dictionary.known.add(id);
    dictionary.next = Math.max(dictionary.next, index + 1);
  }
  return { contigs: contigs.names, tags: tags.names };
}
