import { join } from "node:path";
import { inspect } from "node:util";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { ImportOptions } from "../../src/index.js";
import { imported, useFolders } from "./support.js";

const folder = useFolders();
const read = (text: string, options: ImportOptions = {}, name = "counts.txt") =>
  imported(join(folder({ [name]: text }), name), options);
const clean = "gene,a,b\nG1,1,0\nG2,3,4\n";
const expected = {
  rows: ["G1", "G2"],
  cols: ["a", "b"],
  counts: [
    [1, 0],
    [3, 4],
  ],
};

describe("count tables", () => {
  it.each([
    ["an empty first header cell", '"","a","b"\n"G1",1,0\n"G2",3,4\n'],
    ["no first header cell", "a\tb\nG1\t1\t0\nG2\t3\t4\n"],
    ["R's spaces", '"a" "b"\n"G1" 1 0\n"G2" 3 4\n'],
    ["# lines", `# made by x, y, z\n# 2024\n${clean}`],
    ["a # header", `# Constructed from biom file\n#OTU ID\ta\tb\nG1\t1.0\t0.0\nG2\t3.0\t4.0\n`],
    ["a spreadsheet's habits", "\ufeffCounts;;;\r\n;;;\r\ngene;a;b;\r\nG1;1,0;0;\r\n;;;\r\nG2; 3 ;4,00;\r\n"],
    ["names in the last column", "a,b,gene\n1,0,G1\n3,4,G2\n"],
    ["GCT 1.2", "#1.2\n2\t2\nName\tDescription\ta\tb\nG1\t1\t1\t0\nG2\t2\t3\t4\n"],
    ["BED", "#chr\tstart\tend\tgene\ta\tb\n1\t5\t6\tG1\t1\t0\n2\t7\t8\tG2\t3\t4\n"],
  ])("reads %s", async (_, text) => {
    expect(await read(text)).toMatchObject(expected);
  });

  describe("a column of numbers with an unknown name", () => {
    const table = (odd: (row: number) => number, count: (row: number) => number, name = "score") =>
      [
        `gene,${name},wt1,wt2,ko`,
        ...Array.from({ length: 60 }, (_, row) =>
          [`G${row}`, odd(row), ...[1, 2, 3].map((depth) => depth * count(row))].join(),
        ),
      ].join("\n");
    const counts = (row: number) => (row % 4 === 0 ? 0 : row ** 2);
    const sizes = (row: number) => 500 + ((row * 7919) % 3001);

    it.each([
      ["fractions among counts", table((row) => (row + 0.5) / 64, counts)],
      ["negative numbers among counts", table((row) => (row % 2 ? 1 : -1), counts)],
      ["a place among the annotations", "gene,score,symbol,wt1,wt2,ko\nG1,4,A,1,2,3\nG2,9,B,0,5,6\n"],
    ])("is an annotation if it has %s", async (_, text) => {
      const { cols, experiment, warnings } = await read(text);
      expect(cols).toEqual(["wt1", "wt2", "ko"]);
      expect(await experiment.rowData.names()).toContain("score");
      expect(warnings).toEqual([expect.stringMatching(/"score" in rowData/)]);
    });

    it.each([
      ["lacks the others' zeros", table(sizes, counts), /not even in the 15 rows/],
      ["is unrelated to the others", table(sizes, (row) => 1 + row ** 2), /unrelated/],
    ])("is refused if it %s", async (_, text, reason) => {
      await expect(read(text)).rejects.toThrow(reason);
      await expect(read(text)).rejects.toThrow(
        /set annotations \(--annotations\) to "gene", "score"\. Otherwise set it to "gene"/,
      );
      expect((await read(text, { annotations: ["gene", "score"] })).cols).toEqual(["wt1", "wt2", "ko"]);
      expect((await read(text, { annotations: ["gene"] })).cols).toHaveLength(4);
    });

    it.each([
      ["is named like another", table(sizes, counts, "wt3")],
      [
        "is only deeper",
        table(
          (row) => 1 + 50 * row ** 2,
          (row) => row ** 2,
        ),
      ],
      ["has almost no reads", table((row) => Number(row % 9 === 0), counts)],
    ])("is a sample if it %s", async (_, text) => {
      expect((await read(text)).cols).toHaveLength(4);
    });
  });

  it("puts featureCounts' columns in rowData", async () => {
    const text =
      '# Program:featureCounts; Command:"featureCounts" "-a"\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\nG1\t1;1\t5;9\t7;12\t+;+\t7\t1\t0\nG2\t2\t1\t3\t-\t3\t3\t4\n';
    const result = await read(text);
    expect(result).toMatchObject({ ...expected, warnings: [] });
    expect(result.rowData[1]).toEqual({ Chr: "2", Start: "1", End: "3", Strand: "-", Length: 3 });
  });

  it("reads htseq-count's output, with its summary in colData", async () => {
    const result = await read("G1\t1\nG2\t0\n__no_feature\t9\n__ambiguous\t0\n", {}, "liver.counts.gz");
    expect(result).toMatchObject({ rows: ["G1", "G2"], cols: ["liver"], counts: [[1], [0]], warnings: [] });
    expect(result.colData).toEqual([{ __no_feature: 9, __ambiguous: 0 }]);
  });

  it("skips a title above rows without a header", async () => {
    expect((await read("Liver\t\n\t\nG1\t1\nG2\t0\n")).rows).toEqual(["G1", "G2"]);
  });

  it("reads lengths as numbers however they are spelled, and codes as text", async () => {
    const { rowData } = await read("gene;Length;probe_id;a\nG1;1700,0;007;1\nG2;1,5E+03;8;2\nG3;NA;9;3\n");
    expect(rowData).toEqual([
      { Length: 1700, probe_id: "007" },
      { Length: 1500, probe_id: "8" },
      { Length: null, probe_id: "9" },
    ]);
  });

  it("reads a point before three digits where the file or the caller settles it", async () => {
    expect((await read("G1\t1.200\nG2\t17.000\nG3\t0\n")).counts).toEqual([[1.2], [17], [0]]);
    expect((await read("G1\t1.200\nG2\t17\nG3\t0.5\n")).counts).toEqual([[1.2], [17], [0.5]]);
    expect((await read("G1\t1.200\nG2\t17\n", { decimal: "," })).counts).toEqual([[1200], [17]]);
  });

  it("tells a header of numbers from no header", async () => {
    expect((await read("gene_id,1,2\n7157,5,6\n")).cols).toEqual(["1", "2"]);
    expect((await read(",1,2\n7157,5,6\n")).rows).toEqual(["7157"]);
    const bare = await read("gene1,1,2\ngene2,5,6\n");
    expect(bare).toMatchObject({
      rows: ["gene1", "gene2"],
      cols: ["sample1", "sample2"],
      warnings: [expect.stringContaining("set header")],
    });
    expect((await read("x,1,2\ng,5,6\n", { header: true })).rows).toEqual(["g"]);
  });

  it("reads GCT 1.3's annotations on both axes, and checks its size", async () => {
    const text = "#1.3\n2\t2\t1\t2\nid\tn\ta\tb\nsex\tna\tF\tM\nage\tna\t30\t41\nG1\t8\t1\t0\nG2\t9\t3\t4\n";
    expect(await read(text)).toMatchObject({
      ...expected,
      rowData: [{ n: 8 }, { n: 9 }],
      colData: [
        { sex: "F", age: 30 },
        { sex: "M", age: 41 },
      ],
    });
    await expect(read(text.replace(/G2.*\n/, ""))).rejects.toThrow(/states 2 rows/);
  });

  it("keeps names as written, repeats too", async () => {
    const { rows, cols, warnings } = await read(
      "gene,start,end,tx,TX\nNA,1,1,1,1\n007,1,1,1,1\n1-Mar,1,1,1,1\n1-Mar,1,1,1,1\n",
    );
    expect([rows, cols]).toEqual([
      ["NA", "007", "1-Mar", "1-Mar"],
      ["start", "end", "tx", "TX"],
    ]);
    expect(warnings).toEqual([expect.stringContaining("dates of 2 gene names")]);
  });

  it("keeps a missing count missing", async () => {
    expect(await read("gene,a,b\nG1,NA,\nG2,3,4\n")).toMatchObject({
      counts: [
        [Number.NaN, Number.NaN],
        [3, 4],
      ],
      warnings: [expect.stringContaining("2 of its values")],
    });
  });

  it("sets totals aside, and says so", async () => {
    const text = "gene,a,b,Total\nG1,1,0,1\nG2,3,4,7\nTotal,4,4,8\n";
    const result = await read(text);
    expect(result).toMatchObject({
      ...expected,
      rowData: [{ Total: 1 }, { Total: 7 }],
      colData: [{ Total: 4 }, { Total: 4 }],
    });
    expect(result.warnings).toHaveLength(2);
    expect((await read(text, { annotations: [] })).cols).toEqual(["a", "b", "Total"]);
  });

  it.each([
    [`${clean}G3,1\n`, /line 4: it has 2 cells/],
    [`${clean}G3,1,#DIV/0!\n`, /line 4, column "b": "#DIV\/0!" is not a number/],
    ["gene;a\nG1;1.234\nG2;15\n", /line 2, column "a": "1.234" is ambiguous/],
    ['gene,a\nG1,"1,234"\n', /ambiguous/],
    ["G1\t1.200\nG2\t17\n", /line 1, column "counts": "1.200" is ambiguous/],
    ["G1\t#DIV/0!\nG2\t17\n", /line 1: "G1" is named like the features below it/],
    ["#chr\tstart\tend\tid\ta\n1\t5\t6\tG1\t1\n1\t9\t8\tG2\t1\n", /counts.txt, line 3: a phenotype needs/],
    ["#chr\tstart\tend\tid\ta\n1\t15,000\t15,001\tG1\t1\n", /line 2, column "start": "15,000" is ambiguous/],
    ["gene,a\nG1,9007199254740993\n", /too large/],
    ["a,b\n1,2\n", /does not seem to name the features/],
    ["gene,kind\nG1,x\n", /no column of counts/],
    [",treated,\ngene,a,b\nG1,1,2\nG2,1,2\n", /column 3 no name/],
    ["", /empty/],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  it.each([
    ["gene_chr,gene_start,gene_end,gene_length", "1,5,9,5", 0],
    ["Chromosome/scaffold name,Gene start (bp),Gene end (bp),Gene % GC content", "1,5,9,40.5", 0],
    ["txStart,txEnd,tx_len", "5,9,5", 0],
    ["Reference,Strand,Start,End", "1,-1,5,9", 0],
    ["baseMean,log2FoldChange,lfcSE,stat,pvalue,padj", "9.5,1,0.5,2.1,0.04,0.1", 1],
    ["AvsB_logFC,AvsB_P.Value", "1.5,0.01", 1],
    ["a_fpkm,b_fpkm,TPM", "0.5,0,2", 1],
  ])("does not take %s for samples", async (names, cells, warnings) => {
    const result = await read(`gene_id,${names},a,b\nG1,${cells},1,0\nG2,${cells},3,4\n`);
    expect(result).toMatchObject(expected);
    expect(Object.keys(result.rowData[0])).toEqual(names.split(","));
    expect(result.warnings).toHaveLength(warnings);
  });

  it("keeps samples that share a unit, or are only named like one", async () => {
    expect((await read("gene,a_TPM,b_TPM\nG1,0.5,2\n")).cols).toEqual(["a_TPM", "b_TPM"]);
    expect((await read("gene,ctrl,TPM_1,B,F\nG1,5,2,1,1\n")).cols).toEqual(["ctrl", "TPM_1", "B", "F"]);
    await expect(read("gene,Coverage,FPKM,TPM\nG1,3.5,1.5,2\n")).rejects.toThrow(/no column of counts/);
  });

  it("reads Rhapsody's cells as columns, and its antibodies apart", async () => {
    const text =
      "####\n## Sample: pilot\n####\nCell_Index,CD3|CD3E|AHS0033|pAbO,CD3E,LYZ\n40211,90,5,3\n77,0,0,1\n8,4,1,0\n";
    const { experiment, ...result } = await read(text);
    expect(result).toMatchObject({ rows: ["CD3E", "LYZ"], cols: ["40211", "77", "8"], warnings: [] });
    expect(result.counts.join(" ")).toBe("5,0,1 3,1,0");
    expect(await experiment.altExp("Antibody Capture").assay().toArray()).toEqual([[90, 0, 4]]);
  });

  it("shows no secret of a URL that is given for a file", async () => {
    const url = "https://ann:hunter2@127.0.0.1:1/a.csv?sig=hunter3";
    const quant = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nt\t1\t1\t1\t1\n";
    const attempts = ["samples", "features", "tx2gene"].map((name) => () => read(quant, { [name]: url }));
    for (const attempt of [() => imported(url), ...attempts]) {
      const error = inspect(await attempt().catch((error) => error));
      expect(error).toContain("127.0.0.1:1/a.csv");
      expect(error).not.toContain("hunter");
    }
  });

  it("refuses an unknown option, and one that is for another format", async () => {
    await expect(read(clean, { idcolumn: "gene" } as ImportOptions)).rejects.toThrow(
      /Did you mean "idColumn"/,
    );
    await expect(read(clean, { tx2gene: "t.csv" })).rejects.toThrow(/tx2gene is for the output of salmon/);
  });

  it("reads thousands of columns, over several pieces of the file", async () => {
    const value = (row: number, col: number) => ((row * 31 + col) % 7 === 0 ? row + 1 : 0);
    const grid = Array.from({ length: 250 }, (_, row) =>
      Array.from({ length: 5000 }, (_, col) => value(row, col)),
    );
    const text = `gene,${grid[0].map((_, col) => `c${col}`)}\n${grid.map((cells, row) => `g${row},${cells}\n`).join("")}`;
    expect((await read(text)).counts.join("\n") === grid.join("\n")).toBe(true);
  });

  it("reads back any small table", async () => {
    const cell = fc.oneof(
      fc.constant(0),
      fc.nat(),
      fc.integer({ min: -80, max: 80 }).map((n) => n / 4),
    );
    const grids = fc
      .integer({ min: 1, max: 4 })
      .chain((n) =>
        fc.tuple(fc.constant(n), fc.array(fc.array(cell, { minLength: n, maxLength: n }), { maxLength: 5 })),
      );
    const property = fc.asyncProperty(
      grids,
      fc.constantFrom(",", ";", "\t"),
      async ([width, grid], delimiter) => {
        const lines = [
          ["gene", ...Array.from({ length: width }, (_, k) => `s${k}`)],
          ...grid.map((cells, row) => [`g${row}`, ...cells]),
        ];
        const text = lines.map((cells) => cells.join(delimiter)).join("\n");
        expect((await read(delimiter === ";" ? text.replaceAll(".", ",") : text)).counts).toEqual(grid);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 25 });
  });
});

describe("GEO series matrices", () => {
  const series = `!Series_title\t"A "small" study"
!Series_summary\t"One."
!Series_summary\t"Two."

!Sample_title\t"5" end"\t"treated"
!Sample_geo_accession\t"GSM1"\t"GSM2"
!Sample_characteristics_ch1\t"agent: none"\t"age: 41"
!Sample_characteristics_ch1\t""\t"agent: drug"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
7892501\t7.5\t8.25
7892502\t3\tnull
!series_matrix_table_end
`;

  it("gives the values, and each sample's characteristics by their names", async () => {
    const { experiment, rows, cols, counts, colData } = await read(series, {}, "GSE1_series_matrix.txt.gz");
    expect([rows, cols, counts.join(" ")]).toEqual([
      ["7892501", "7892502"],
      ["GSM1", "GSM2"],
      "7.5,8.25 3,NaN",
    ]);
    expect(colData).toMatchObject([
      { title: '5" end', characteristics_ch1: "agent: none", agent: "none", age: null },
      { title: "treated", characteristics_ch1: "age: 41", agent: "drug", age: 41 },
    ]);
    expect(experiment.metadata).toEqual({ series: { title: 'A "small" study', summary: "One.\nTwo." } });
  });

  it("reads a series whose descriptions are long", async () => {
    const long = series.replace(
      "!Sample_title",
      `${`!Series_note\t"${"x".repeat(1e6)}"\n`.repeat(17)}!Sample_title`,
    );
    expect((await read(long)).rows).toEqual(["7892501", "7892502"]);
  });

  it("gives the samples of a series without values, and refuses one that is cut short", async () => {
    const empty = await read(series.replace(/^789.*\n/gm, ""));
    expect(empty).toMatchObject({
      rows: [],
      cols: ["GSM1", "GSM2"],
      warnings: [expect.stringMatching(/no rows/)],
    });
    await expect(read(series.replace(/7892502[\s\S]*/, ""))).rejects.toThrow(
      /no line !series_matrix_table_end/,
    );
    await expect(read(series.slice(0, 150))).rejects.toThrow(/no line !series_matrix_table_begin/);
  });
});

describe("sample tables", () => {
  const withSamples = (samples: string, counts = clean, options: ImportOptions = {}) =>
    read(counts, { samples: join(folder({ "s.csv": samples }), "s.csv"), ...options });

  it("matches by name, and reports rows that are left out", async () => {
    const { colData, warnings } = await withSamples("dose;name\n0,5;b\n9;c\n2;a\n");
    expect(colData).toEqual([
      { dose: 2, name: "a" },
      { dose: 0.5, name: "b" },
    ]);
    expect(warnings).toEqual([expect.stringMatching(/left out 1 .*"c"/)]);
  });

  it("takes the decimal mark only where the table leaves it open", async () => {
    const doses = async (text) =>
      (await withSamples(text, clean, { decimal: "," })).colData.map((row) => row.dose);
    expect(await doses("id;dose\na;1,250\nb;2\n")).toEqual([1.25, 2]);
    expect(await doses("id,dose\na,0.5\nb,2\n")).toEqual([0.5, 2]);
  });

  it("matches names that look like numbers, and featureCounts' paths", async () => {
    expect((await withSamples("id,n\n1.1,1\n1.10,2\n", "gene,1.10,1.1\nG,1,2\n")).colData).toEqual([
      { id: "1.10", n: 2 },
      { id: "1.1", n: 1 },
    ]);
    expect((await withSamples("id\nb\na\n", "gene,/x/a.bam,/x/b.bam\nG,1,2\n")).colData).toEqual([
      { id: "a" },
      { id: "b" },
    ]);
  });

  it("matches names that R changed, if they stay distinct", async () => {
    const counts = '"","X1.ctrl","X2.drug.A"\n"g1",4,9\n';
    const sheet = "sample,group\n2-drug A,drug\n1-ctrl,control\n";
    expect(await withSamples(sheet, counts)).toMatchObject({
      colData: [{ group: "control" }, { group: "drug" }],
      warnings: [expect.stringContaining('"X1.ctrl" is "1-ctrl"')],
    });
    expect((await withSamples("id,n\nb.2,2\na.1,1\n", "gene,a-1,b-2\nG,1,2\n")).colData[0].n).toBe(1);
    await expect(withSamples(`${sheet}1 ctrl,drug\n`, counts)).rejects.toThrow(
      /more than one row for "X1.ctrl"/,
    );
    await expect(withSamples("id\na.1\n", "gene,a-1,a+1\nG,1,2\n")).rejects.toThrow(/no row for/);
  });

  it("reads NA as missing, and says so, but not in a sample's name", async () => {
    const { colData, warnings } = await withSamples("id,sex\nNA,F\nb,NA\n", "gene,NA,b\nG,1,2\n");
    expect(colData).toEqual([
      { id: "NA", sex: "F" },
      { id: "b", sex: null },
    ]);
    expect(warnings).toEqual([expect.stringContaining('NA in "sex"')]);
  });

  it("takes columns in memory, beside what the input says of its samples", async () => {
    const { colData } = await read(`${clean}__no_feature,5,6\n`, { samples: { id: ["b", "a"] } });
    expect(colData).toEqual([
      { id: "a", __no_feature: 5 },
      { id: "b", __no_feature: 6 },
    ]);
  });

  it("refuses a missing, repeated or ambiguous sample", async () => {
    await expect(withSamples("id,n\na,1\nB,2\n")).rejects.toThrow(
      /s.csv: it has no row for 1 of the 2 samples: "b"/,
    );
    await expect(withSamples("id,n\na,1\nb,2\na,3\n")).rejects.toThrow(/more than one row for "a"/);
    const paired = "control,id\nb,a\na,b\n";
    await expect(withSamples(paired)).rejects.toThrow(/sampleColumn/);
    expect((await withSamples(paired, clean, { sampleColumn: "id" })).colData[0]).toEqual({
      control: "b",
      id: "a",
    });
  });
});
