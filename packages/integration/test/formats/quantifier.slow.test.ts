import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { type ImportOptions, readParquet, type SummarizedExperiment } from "../../src/index.js";
import { duckomics } from "../support/cli.js";
import { imported, useFolders } from "./support.js";

const folder = useFolders();
const tsv = (...lines: string[]) => `${lines.join("\n").replaceAll(" ", "\t")}\n`;
const salmon = (...rows: string[]) => tsv("Name Length EffectiveLength TPM NumReads", ...rows);
const star = (...rows: string[]) => tsv("N_unmapped 90 90 90", "N_noFeature 30 620 35", ...rows);
const read = (files: Record<string, string>, path = "", options: ImportOptions = {}) =>
  imported(join(folder(files), path), options);
const values = async (experiment: SummarizedExperiment, name: string) =>
  (await experiment.assay(name).toArray()).flat();

const RSEM_GENES = "gene_id transcript_id(s) length effective_length expected_count TPM FPKM";
const RSEM_ISOFORMS = "transcript_id gene_id length effective_length expected_count TPM FPKM IsoPct";

describe("one file", () => {
  it.each([
    ["liver1/quant.sf", salmon("a 1500 1321.4 250.5 40.25", "b 900 721.000 0 0")],
    ["GSM1/liver1_quant.genes.sf.gz", salmon("a 1500 1321.4 250.5 40.25", "b 900 721 0 0")],
    [
      "liver1/abundance.tsv",
      tsv("target_id length eff_length est_counts tpm", "a 1500 1321.4 40.25 250.5", "b 900 721 0 0"),
    ],
    [
      "liver1.genes.results",
      tsv(RSEM_GENES, "a t1,t2 1500.00 1321.40 40.25 250.50 9.10", "b t3 900.00 721.00 0.00 0.00 0.00"),
    ],
    [
      "liver1.tsv",
      tsv(RSEM_ISOFORMS, "a g 1500 1321.40 40.25 250.50 9.10 100.00", "b g 900 721.00 0.00 0.00 0.00 0.00"),
    ],
  ])("%s is one sample with three assays", async (name, text) => {
    const { experiment, ...result } = await read({ [name]: text }, name);
    expect(result).toMatchObject({
      rows: ["a", "b"],
      cols: ["liver1"],
      counts: [[40.25], [0]],
      warnings: [],
    });
    expect(await values(experiment, "abundance")).toEqual([250.5, 0]);
    expect(await values(experiment, "length")).toEqual([1321.4, 721]);
  });

  it("is known after small edits, but not with a row of totals", async () => {
    const edited = "name,length,Effective Length,tpm,Num Reads\na,9,5,1,4\n";
    expect(await read({ "s.csv": edited }, "s.csv")).toMatchObject({ cols: ["s"], counts: [[4]] });
    await expect(read({ "s.csv": `${edited}Total,9,5,1,4\n` }, "s.csv")).rejects.toThrow(
      /line 3: .*no row of totals/,
    );
    const name = "s.ReadsPerGene.out.tab";
    expect(await read({ [name]: tsv("g1 9 0 8") }, name)).toMatchObject({ cols: ["s"], counts: [[8]] });
  });

  it("of QoRTs has its totals in colData", async () => {
    const text = tsv(
      "GENEID COUNT COUNT_CDS COUNT_UTR COUNT_AMBIG_GENE",
      "g1 12 9 3 0",
      "g2 0 0 0 4",
      "_total_no_feature 700 0 0 0",
    );
    const { experiment, ...result } = await read(
      { "s/QC.geneCounts.txt.gz": text },
      "s/QC.geneCounts.txt.gz",
    );
    expect(result).toMatchObject({ cols: ["s"], counts: [[12], [0]], colData: [{ _total_no_feature: 700 }] });
    expect(await values(experiment, "utr")).toEqual([3, 0]);
  });
});

describe("STAR", () => {
  it("reads the column that each library's counts show, and says which", async () => {
    const result = await read({
      "a.ReadsPerGene.out.tab": star("g1 200 2 199", "g2 400 6 396"),
      "bReadsPerGene.out.tab": star("g1 200 198 3", "g2 40 39 1"),
      "c_ReadsPerGene.out.tab": star("g1 200 95 107", "g2 10 6 5"),
    });
    expect([result.cols, result.counts.join(" ")]).toEqual([["a", "b", "c"], "199,198,200 396,39,10"]);
    expect(result.colData).toEqual([
      { strandedness: "reverse", N_unmapped: 90, N_noFeature: 35 },
      { strandedness: "forward", N_unmapped: 90, N_noFeature: 620 },
      { strandedness: "unstranded", N_unmapped: 90, N_noFeature: 30 },
    ]);
    expect(result.warnings[0]).toMatch(/"a" show a reverse-stranded library/);
  });

  it("asks where the counts do not show it", async () => {
    const files = { "a.tab": star("g1 100 28 72") };
    await expect(read(files, "a.tab")).rejects.toThrow(/Set strandedness/);
    expect(await read(files, "a.tab", { strandedness: "reverse" })).toMatchObject({
      counts: [[72]],
      warnings: [],
    });
  });

  it("reads the GDC's form, and leaves a table of three samples alone", async () => {
    const header = "gene_id gene_name gene_type unstranded stranded_first stranded_second tpm_unstranded";
    const gdc = `# gene-model: GENCODE v36\n${tsv(header, "N_unmapped   9 9 9 ", "g1 TSPAN6 coding 20 11 10 1.5")}`;
    const expected = { counts: [[20]], rowData: [{ gene_name: "TSPAN6" }], colData: [{ N_unmapped: 9 }] };
    expect(await read({ "a.tsv": gdc }, "a.tsv")).toMatchObject(expected);
    expect((await read({ "a.tsv": tsv("N_unmapped 7 8 9", "g1 1 2 3") }, "a.tsv")).counts).toEqual([
      [1, 2, 3],
    ]);
  });
});

describe("a folder", () => {
  const one = salmon("t1 9 100 30 3", "t2 9 200 10 1", "t3 9 50 0 0", "t4 9 70 0 0", "t5 9 10 5 2");
  const two = salmon("t5 9 40 5 1", "t4 9 90 0 0", "t3 9 70 0 0", "t2 9 210 0 0", "t1 9 110 0 0");
  const files = { "s1/quant.sf": one, "s1/quant.genes.sf": salmon("g 1 1 1 1"), "s2/quant.sf.gz": two };

  it("has a sample for each subfolder, with features matched by name", async () => {
    const { cols, counts, warnings } = await read({ ...files, "s3/logs/salmon.log": "" });
    expect([cols, counts.join(" ")]).toEqual([["s1", "s2"], "3,0 1,0 0,0 0,0 2,1"]);
    expect(warnings).toEqual([expect.stringMatching(/without a file of salmon: "s3"/)]);
  });

  it("refuses samples with other features, and a mixture of tools", async () => {
    const short = { ...files, "s3/quant.sf": salmon("t1 9 100 30 3") };
    await expect(read(short)).rejects.toThrow(/s3.quant.sf: .* only one of them has "t2"/);
    const mixed = { ...files, "s1/ReadsPerGene.out.tab": star("g1 9 0 9") };
    await expect(read(mixed)).rejects.toThrow(/"salmon", "star". Say which to read, with quantifier/);
    expect((await read(mixed, "", { quantifier: "star" })).counts).toEqual([[9]]);
  });

  it.each([
    ["t.csv", "TXNAME,GENEID\nt1,B\nt2,B\nt3,A\nt4,A\n"],
    ["t.tsv", tsv("t1 B b", "t2 B b", "t3 A a", "t4 A a")],
    [
      "t.csv",
      '"","symbol","gene_id","tx"\n"1","b","B","t1"\n"2","b","B","t2"\n"3","a","A","t3"\n"4","a","A","t4"\n',
    ],
    [
      "t.gtf",
      [..."BBAA"]
        .map((g, i) => `1\tx\texon\t1\t9\t.\t+\t.\tgene_id "${g}"; transcript_id "t${i + 1}";\n`)
        .join(""),
    ],
  ])("sums transcripts into genes by %s %j", async (name, text) => {
    const { experiment, ...result } = await read(files, "", {
      tx2gene: join(folder({ [name]: text }), name),
    });
    expect([result.rows, result.counts.join(" ")]).toEqual([["A", "B"], "0,0 4,0"]);
    expect(await values(experiment, "length")).toEqual([70, 70, 125, expect.closeTo(125, 10)]);
    expect(result.warnings).toEqual([expect.stringMatching(/1 of 5 transcripts have no gene.*"t5"/)]);
  });

  it("matches ids without versions or GENCODE's bars, and refuses a table that does not fit", async () => {
    const gencode = { "s/quant.sf": salmon("ENST01.2|ENSG01.1|x| 9 5 1 4", "ENST02.1 9 5 1 3") };
    const byGene = (tx: string[], gene: string[]) => read(gencode, "", { tx2gene: { tx, gene } });
    expect((await byGene(["ENST01", "ENST02"], ["G", "G"])).counts).toEqual([[7]]);
    await expect(byGene(["NM_1"], ["G"])).rejects.toThrow(/needs a column of transcripts such as "ENST01/);
    await expect(byGene(["ENST01", "ENST01"], ["G", "H"])).rejects.toThrow(/in two genes: "G", "H"/);
  });

  it("is imported from the command line", async () => {
    const inputs = folder({ "t.csv": "t1,B\nt2,B\nt3,A\nt4,A\nt5,A\n", "s.csv": "id,dose\ns2,2\ns1,1\n" });
    const [out, flags] = [
      join(inputs, "out"),
      ["--tx2gene", join(inputs, "t.csv"), "--samples", join(inputs, "s.csv")],
    ];
    const run = await duckomics(
      "import",
      folder(files),
      out,
      ...flags,
      "--overwrite",
      "--quiet",
      "--threads",
      "1",
    );
    expect(run).toMatchObject({ status: 0, stderr: "" });
    const stored = (await readParquet(out)) as SummarizedExperiment;
    expect([await values(stored, "abundance"), await stored.colData.pull("id")]).toEqual([
      [5, 5, 40, 0],
      ["s1", "s2"],
    ]);
  }, 60_000);
});
