// Seeded sets of ranges, and the plain forms in which tests compare results.
import type { Frame, Session } from "@duckomics/duckdb-frame";
import fc from "fast-check";
import { GRanges, GRangesList, granges, type Seqinfo } from "../src/index.js";

export interface Range {
  seqnames: string;
  start: number;
  end: number;
  strand: string;
}

/** Small coordinates, so that ties, touching ranges and zero widths are common. */
export function anyRanges(minLength: number, maxLength: number, span = 40): fc.Arbitrary<Range[]> {
  const range = fc
    .record({
      seqnames: fc.constantFrom("chr2", "chr2", "chr10", "chr1"),
      start: fc.integer({ min: 1, max: span }),
      width: fc.constantFrom(0, 0, 1, 1, 2, 3, 4, 5, 8, 13, 30),
      strand: fc.constantFrom("+", "-", "*"),
    })
    .map(({ width, ...rest }) => ({ ...rest, end: rest.start + width - 1 }));
  return fc.noBias(fc.array(range, { minLength, maxLength, size: "max" }));
}

export function build(ranges: Range[], options: { seqinfo?: Seqinfo; session?: Session } = {}): GRanges {
  const column = (name: keyof Range) => ranges.map((range) => range[name]);
  return granges(
    { seqnames: column("seqnames"), start: column("start"), end: column("end"), strand: column("strand") },
    options,
  );
}

/** Ranges from text such as `"chr1 5 9 +"`. */
export function parse(...ranges: string[]): GRanges {
  return build(
    ranges.map((text) => {
      const [seqnames, start, end, strand = "*"] = text.split(" ");
      return { seqnames, start: Number(start), end: Number(end), strand };
    }),
  );
}

export const show = ({ seqnames, start, end, strand }: Range) => `${seqnames} ${start} ${end} ${strand}`;

/** Any result as an array of strings. */
export async function plain(pending: unknown): Promise<string[]> {
  const result = await pending;
  if (result instanceof GRanges) {
    const rows = (await result.toFrame().toRows()) as unknown as (Range & { score?: number })[];
    return rows.map((row) => (row.score === undefined ? show(row) : `${show(row)} ${row.score}`));
  }
  if (result instanceof GRangesList) {
    const rows = (await result.toFrame().toRows()) as Record<string, unknown[]>[];
    return rows.map(({ seqnames, start, end, strand }) =>
      start.map((_, i) => `${seqnames[i]} ${start[i]} ${end[i]} ${strand[i]}`).join(","),
    );
  }
  if (Array.isArray(result) || result instanceof Float64Array) return Array.from(result, String);
  return (await (result as Frame).toRows()).map((row) => Object.values(row).join(" "));
}
