import { readdirSync, readFileSync } from "node:fs";
import { frame } from "@duckomics/duckdb-frame";
import { hasShared, sharedPath } from "@duckomics/testing";
import { describe, expect, it } from "vitest";
import { tally, usePanels } from "./support.js";

const { convertPath } = usePanels();
const FOLDER = sharedPath("data", "geno");
const NAMES = hasShared ? readdirSync(FOLDER).filter((name) => name.endsWith(".geno")) : ["BXD.geno"];
const WARNINGS: Record<string, RegExp> = {
  "B6D2F2.geno": /skipped 3 lines marked #/,
  "HSNIH-RGSMC.geno": /"1" \(3474 calls\), "-1" \(1448 calls\), "0" \(671 calls\)/,
  "MDPBK.geno": /"0" \(30604 calls\) is both @het and @unk/,
};

/** The plainest reading of a well-formed file. */
function parse(file: string) {
  const text = readFileSync(file, "utf8");
  const lines = text.split(/\r?\n/).filter((line) => /^[^#@]/.test(line));
  const [columns, ...rows] = lines.map((line) => line.split("\t"));
  const first = columns[3] === "Mb" ? 4 : 3;
  const [mat, het, pat, unk] = ["mat", "het", "pat", "unk"].map(
    (key) => RegExp(`^@${key}:(\\S+)`, "m").exec(text)?.[1],
  );
  const dosageOf = (cell: string) => (cell === unk ? -1 : [mat, het, pat].indexOf(cell));
  return { samples: columns.slice(first), rows, first, dosageOf };
}

describe.skipIf(!hasShared)("GeneNetwork's panels", () => {
  it.each(NAMES)("%s converts, call for call", async (name) => {
    const { samples, rows, first, dosageOf } = parse(`${FOLDER}/${name}`);
    const { panel, warnings } = await convertPath(`${FOLDER}/${name}`);
    const position = (cell: string) => (cell.trim() === "" ? null : Number(cell));
    expect(panel.info[0].samples).toEqual(samples);
    expect((await panel.markers().toRows()).map((row) => [row.chr, row.marker_id, row.cM, row.Mb])).toEqual(
      rows.map((row) => [
        row[0].trim(),
        row[1].trim(),
        position(row[2]),
        first === 4 ? position(row[3]) : null,
      ]),
    );
    const found = panel.sql(`
      SELECT string_agg(allele_raw, ' ' ORDER BY sample_index) || string_agg(coalesce(dosage, -1), ' ' ORDER BY sample_index) AS calls
      FROM genotypes_latest GROUP BY marker_index ORDER BY marker_index`);
    const calls = rows.map((row) => row.slice(first));
    expect(await found.pull("calls")).toEqual(
      calls.map((row) => row.join(" ") + row.map(dosageOf).join(" ")),
    );
    expect(warnings).toEqual(name in WARNINGS ? [expect.stringMatching(WARNINGS[name])] : []);
  });

  it("BXD has its known counts, answers GeneNetwork's example query, and joins its phenotypes", async () => {
    const { info, panel } = await convertPath(`${FOLDER}/BXD.geno`);
    expect([info.markerCount, info.samples.length, info.comments.length]).toEqual([7321, 198, 15]);
    expect(tally(await panel.genotypes().pull("genotype"))).toEqual({ 0: 681_113, 1: 650_795, 2: 117_650 });
    expect(await panel.markers({ chr: "1", Mb: [50, 60] }).nrow()).toBe(21);

    const [proposal] = readdirSync(sharedPath("sources")).filter((name) => name.startsWith("002"));
    const [query] = /SELECT g\.marker_id[^;]*;/.exec(
      readFileSync(sharedPath("sources", proposal), "utf8"),
    ) ?? [""];
    const means = await panel.sql(query).toRows();
    const { rows, samples } = parse(`${FOLDER}/BXD.geno`);
    expect(means).toHaveLength(21);
    for (const { marker_id, mean_dosage } of means) {
      const cells = rows.find((row) => row[1] === marker_id)?.slice(4) ?? [];
      expect(mean_dosage).toBeCloseTo(cells.reduce((sum, cell) => sum + "BDH".indexOf(cell), 0) / 198, 12);
    }

    const lines =
      readFileSync(`${FOLDER}/qtl2/BXD_pheno/bxd_pheno.csv`, "utf8").match(/^BXD[^,]*,[^,]*/gm) ?? [];
    const cells = lines.map((line) => line.split(",")).reverse();
    const phenotypes = frame({ id: cells.map(([id]) => id), trait: cells.map(([, trait]) => Number(trait)) });
    const joined = await panel.joinPhenotypes(phenotypes, { markers: rows[0][1] }).toRows();
    expect(joined.map((row) => row.sample_id)).toEqual(samples);
    expect(joined[0]).toMatchObject({ sample_id: "BXD1", allele_raw: "B", trait: 61.400002 });
  });
});
