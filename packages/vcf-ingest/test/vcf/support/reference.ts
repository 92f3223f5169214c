// A plain reading of VCF text, by splitting strings, to check the converter against.
import type { VcfColumn } from "@duckomics/vcf-ingest";

export interface TextRecord {
  fields: string[];
  info: Map<string, string>;
  format: string[];
  samples: string[][];
}

export function splitRecord(line: string): TextRecord {
  const fields = line.split("\t");
  const entries = fields[7].split(";").map((entry): [string, string] => {
    const at = entry.indexOf("=");
    return at < 0 ? [entry, ""] : [entry.slice(0, at), entry.slice(at + 1)];
  });
  const info = new Map<string, string>();
  for (const [tag, value] of entries) {
    info.set(tag, info.has(tag) && info.get(tag) !== value ? `${info.get(tag)},${value}` : value);
  }
  return {
    fields,
    info,
    format: fields[8]?.split(":") ?? [],
    samples: fields.slice(9).map((sample) => sample.split(":")),
  };
}

function item(text: string, kind: string, escapes: boolean) {
  if (text === ".") return null;
  if (kind === "string")
    return escapes ? text.replace(/%(3A|3B|3D|25|2C|0D|0A|09)/gi, decodeURIComponent) : text;
  return text === "" ? null : Number(text.replace(/inf(inity)?/i, "Infinity"));
}

/** The value that a column should hold for a record, and for the sample at that place. */
export function expectedValue(record: TextRecord, column: VcfColumn, sample: number, version = 4.2): unknown {
  const { group, tag, kind, list } = column;
  const escapes = version >= 4.3;
  if (group === "SITE") {
    const text = record.fields[["CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER"].indexOf(tag)];
    if (text === "." || text === "") return tag === "ALT" ? [] : null;
    return list ? text.split(tag === "ALT" ? "," : ";") : item(text, kind, false);
  }
  const text = group === "INFO" ? record.info.get(tag) : record.samples[sample]?.[record.format.indexOf(tag)];
  if (kind === "boolean") return text !== undefined;
  if (group === "FORMAT" && tag === "GT") return text || null;
  const emptyList = version >= 4.5 && list && record.samples[sample]?.join(":") !== "";
  if (text === undefined || text === "." || (text === "" && group === "FORMAT" && !emptyList)) return null;
  if (!list) return item(text, kind, escapes);
  return text === "" ? [] : text.split(",").map((each) => item(each, kind, escapes));
}

/** The table for a whole VCF text, in the form that `columns` have. */
export function expectedRows(text: string, columns: readonly VcfColumn[], samples: readonly string[]) {
  const tidy = columns.some(({ group }) => group === "SAMPLE");
  const lines = text.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
  return lines
    .map(splitRecord)
    .flatMap((record) =>
      (tidy && samples.length > 0 ? samples : [null]).map((sample) =>
        Object.fromEntries(
          columns.map((column) => [
            column.column,
            column.group === "SAMPLE"
              ? sample
              : expectedValue(record, column, samples.indexOf(column.sample ?? sample ?? "")),
          ]),
        ),
      ),
    );
}
