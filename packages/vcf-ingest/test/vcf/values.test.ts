import { readVcf } from "@duckomics/vcf-ingest";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { BCF_AS_TEXT, bcfBytes } from "./support/binary.js";
import { bgzf, useConverter, vcf, withInfo } from "./support/files.js";
import { expectedRows } from "./support/reference.js";

const { convert, save } = useConverter();
const tidyFormat = true;

describe("columns", () => {
  const text = vcf(
    [
      "chr1 10 rs1 A C,G 29.5 q10;s50 DP=3;AF=0.5,0.01;DB GT:AD 0|1:1,2,3 ./.",
      "chr1 20 . T . . . . GT 0/0 1",
    ],
    {
      samples: ["A", "B"],
      tags: [
        "INFO DP 1 Integer",
        "INFO AF A Float",
        "INFO DB 0 Flag",
        "FORMAT GT 1 String",
        "FORMAT AD R Integer",
      ],
    },
  );

  it("are those of RBCFTools in the wide form", async () => {
    const { rows, types } = await convert(text);
    expect(Object.entries(types).join(" ")).toBe(
      "CHROM,string POS,int64 ID,string REF,string ALT,string[] QUAL,float64 FILTER,string[] INFO_DP,int32 " +
        "INFO_AF,float32[] INFO_DB,boolean FORMAT_GT_A,string FORMAT_AD_A,int32[] FORMAT_GT_B,string FORMAT_AD_B,int32[]",
    );
    expect(rows.map(Object.values)).toEqual([
      [
        "chr1",
        10,
        "rs1",
        "A",
        ["C", "G"],
        29.5,
        ["q10", "s50"],
        3,
        [0.5, 0.01],
        true,
        "0|1",
        [1, 2, 3],
        "./.",
        null,
      ],
      ["chr1", 20, null, "T", [], null, null, null, null, false, "0/0", null, "1", null],
    ]);
  });

  it("have a row for each sample in the tidy form", async () => {
    const { rows, records } = await convert(text, { tidyFormat, columns: ["SAMPLE_ID", "POS", "FORMAT_GT"] });
    expect(rows.map((row) => Object.values(row).join())).toEqual([
      "A,10,0|1",
      "B,10,./.",
      "A,20,0/0",
      "B,20,1",
    ]);
    expect(records).toBe(2);
  });

  it("keep the records of a file without samples in the tidy form", async () => {
    expect((await convert(withInfo(["DP=1"]), { tidyFormat })).rows).toMatchObject([
      { INFO_DP: 1, SAMPLE_ID: null },
    ]);
  });

  it("are all there for a header without records", async () => {
    const { rows, types } = await convert(text.replace(/^chr1.*\n/gm, ""));
    expect(rows).toEqual([]);
    expect(types).toEqual((await convert(text)).types);
  });

  it("keep tags and samples that differ only by case", async () => {
    const tags = ["INFO AF 1 Float", "INFO af 1 Integer", "FORMAT GT 1 String"];
    const cased = vcf(["1 1 . A C . . AF=0.5;af=7 GT 0/0 1/1"], { tags, samples: ["s", "S"] });
    expect((await convert(cased)).rows).toMatchObject([
      { INFO_AF: 0.5, INFO_af: 7, FORMAT_GT_s: "0/0", FORMAT_GT_S: "1/1" },
    ]);
    expect(await (await readVcf(save(cased))).toRows()).toMatchObject([{ INFO_af: 7, FORMAT_GT_S: "1/1" }]);
  });
});

describe("values that the header did not promise", () => {
  it.each([
    ["DP", ["1", "1.00307e+06", "3.5"], "float64", [1, 1003070, 3.5]],
    ["DP", ["-2147483648", "2147483647"], "int32", [-2147483648, 2147483647]],
    ["DP", ["1", "-3000000000", "9007199254740993"], "int64", [1, -3e9, 9007199254740993n]],
    ["DP", ["9007199254740993", "0.5"], "string", ["9007199254740993", "0.5"]],
    ["DP", ["1", "99999999999999999999"], "string", ["1", "99999999999999999999"]],
    ["DP", ["007", "NA"], "string", ["007", "NA"]],
    ["DP", ["1", "2,.,3"], "int32[]", [[1], [2, null, 3]]],
    ["DP", ["1;DP=1", "2"], "int32", [1, 2]],
    ["DP", ["1;DP=2", "3"], "int32[]", [[1, 2], [3]]],
    ["MQ", ["0.123456789012", "1e-50", "1e300"], "float64", [0.123456789012, 1e-50, 1e300]],
    ["MQ", ["0.1", "1e-400"], "string", ["0.1", "1e-400"]],
    [
      "MQ",
      ["nan", "inf", "-Infinity", "+.5", "1.5e-07"],
      "float32",
      [Number.NaN, Infinity, -Infinity, 0.5, 1.5e-7],
    ],
    ["AF", ["0.1,0.2,0.3"], "float32[]", [[0.1, 0.2, 0.3]]],
    ["NOTE", ["a,b", "x=y"], "string", ["a,b", "x=y"]],
    ["DB", ["0", "1"], "string", ["0", "1"]],
  ])("%s of %j is %s", async (tag, values, type, expected) => {
    const { types, column } = await convert(withInfo(values.map((value) => `${tag}=${value}`)));
    expect(types[`INFO_${tag}`]).toBe(type);
    expect(column(`INFO_${tag}`)).toEqual(expected);
  });

  it("are kept for undeclared tags, with one warning for each cause", async () => {
    const heard: string[] = [];
    const records = [
      "1 1 . A C . . DP=1.5 GT 0",
      "1 2 . A C . . DP=2.5;NEW=1,2 GT 0",
      "1 3 . A C . . LATE;NEW=x GT:XX 0:07",
    ];
    const { column, warnings } = await convert(vcf(records, { samples: ["A"] }), {
      onWarning: (text) => heard.push(text),
    });
    expect(["INFO_NEW", "INFO_LATE", "FORMAT_XX_A"].map(column)).toEqual([
      [null, "1,2", "x"],
      [false, false, true],
      [null, null, "07"],
    ]);
    expect(heard).toEqual(warnings);
    expect(heard).toEqual([
      expect.stringMatching(/widened.*INFO\/DP \(float64, 2 times\)/),
      expect.stringMatching(
        /does not declare.*NEW \(string, 2 times\), INFO\/LATE \(boolean, 1 time\), FORMAT\/XX/,
      ),
    ]);
  });

  it("do not widen a column that was not asked for", async () => {
    const { warnings, rows } = await convert(withInfo(["DP=x;OTHER;NEW=1"]), { columns: ["INFO_NEW"] });
    expect(rows).toEqual([{ INFO_NEW: "1" }]);
    expect(warnings.join()).not.toMatch(/DP|OTHER/);
  });
});

describe("samples' values", () => {
  it("are missing in the right places", async () => {
    const records = [
      "1 1 . A C . . . GT:AD:DP 0/1:.,15:3 0/0 ",
      "1 2 . A C . . . DP:GT  4:1/1 .:0/0",
      "1 3 . A C . . . . . . .",
    ];
    const { rows } = await convert(vcf(records, { samples: ["A", "B", "C"] }), {
      tidyFormat,
      columns: ["FORMAT_GT", "FORMAT_AD", "FORMAT_DP"],
    });
    const none = [null, null, null];
    expect(rows.map(Object.values)).toEqual([
      ...[["0/1", [null, 15], 3], ["0/0", null, null], none],
      ...[none, ["1/1", null, 4], ["0/0", null, null]],
      ...[none, none, none],
    ]);
  });

  it("keep GT as written", async () => {
    const calls = ["1", ".", "0/1/2", "./1", "|0|1", "/0|1", "12|3"];
    const text = vcf(
      calls.map((call) => `1 1 . A C . . . GT ${call}`),
      { samples: ["A"], version: "4.4" },
    );
    expect((await convert(text)).column("FORMAT_GT_A")).toEqual(calls);
  });

  it("tell an empty list from a missing one in version 4.5", async () => {
    const text = vcf(["1 1 . A C . . . GT:AD 0: 0:."], { samples: ["A", "B"], version: "4.5" });
    expect((await convert(text, { tidyFormat })).column("FORMAT_AD")).toEqual([[], null]);
  });
});

it("decodes percent escapes from version 4.3 on, and nothing else", async () => {
  const infos = ["NOTE=a%3Bb%3d50%;TAGS=x%2Cy,%253B,5%zz"];
  expect((await convert(withInfo(infos, { version: "4.3" }))).rows).toMatchObject([
    { INFO_NOTE: "a;b=50%", INFO_TAGS: ["x,y", "%3B", "5%zz"] },
  ]);
  expect((await convert(withInfo(infos))).column("INFO_NOTE")).toEqual(["a%3Bb%3d50%"]);
});

it("keeps any position", async () => {
  const positions = [0, 2 ** 29 + 1, 2 ** 31 + 1, 2 ** 40];
  expect(
    (await convert(vcf(positions.map((position) => `1 ${position} . A C . . .`)))).column("POS"),
  ).toEqual(positions);
});

it("splits annotations into typed lists with every transcript", async () => {
  const declare = (id: string, description: string) =>
    `##INFO=<ID=${id},Number=.,Type=String,Description="${description}">`;
  const lines = [
    declare("ANN", "Functional annotations: 'Allele | cDNA.pos / cDNA.length | Distance'"),
    declare("CSQ", "From VEP. Format: Allele|SYMBOL|DISTANCE|gnomAD_AF|AF"),
    declare("BCSQ", "From csq. Format: '[*]consequence|gene[|strand]'"),
  ];
  const infos = [
    "CSQ=C|TP53|12|0.1|0.1&0.2,C||||,G;ANN=C|1/9|5;BCSQ=missense|TP53|+,@7",
    "CSQ=C|A|1|1|1|surplus",
    ".",
  ];
  const { rows, warnings } = await convert(withInfo(infos, { lines }));
  expect(rows[0]).toMatchObject({
    INFO_CSQ: ["C|TP53|12|0.1|0.1&0.2", "C||||", "G"],
    VEP_Allele: ["C", "C", "G"],
    VEP_SYMBOL: ["TP53", null, null],
    VEP_DISTANCE: [12, null, null],
    VEP_gnomAD_AF: [0.1, null, null],
    VEP_AF: ["0.1&0.2", null, null],
    "VEP_ANN_cDNA.pos_cDNA.length": ["1/9"],
    VEP_ANN_Distance: [5],
    VEP_BCSQ_consequence: ["missense", "@7"],
    VEP_BCSQ_strand: ["+", null],
  });
  expect(rows[2].VEP_Allele).toBeNull();
  expect(warnings).toEqual([expect.stringMatching(/more parts.*INFO\/CSQ \(1 time\)/)]);
});

it.each([
  ["interleaved lines", undefined],
  ["IDX", { DP: 9, GT: 4, q10: 1, AF: 2, chr1: 5, chr2: 0 }],
])("reads a BCF whose header has %s as its VCF twin", async (_, numbers) => {
  const twin = await convert(BCF_AS_TEXT);
  for (const content of [bcfBytes(numbers), bgzf(bcfBytes(numbers), 50)]) {
    const { rows, header } = await convert(content);
    expect(rows).toEqual(twin.rows);
    expect(header).toBe(twin.header);
  }
});

it("agrees with a plain reading of any records, in any row groups", async () => {
  const orDot = (value: fc.Arbitrary<unknown>) =>
    fc.oneof({ weight: 5, arbitrary: value.map(String) }, fc.constant("."));
  const list = (value: fc.Arbitrary<unknown>) =>
    fc.array(orDot(value), { minLength: 1, maxLength: 4 }).map(String);
  const integer = fc.oneof(fc.nat(3), fc.nat(300), fc.integer());
  const decimal = fc.integer({ min: -99_999, max: 99_999 }).map((value) => value / 1000);
  const word = fc.constantFrom("a", "b", "é", "a-text-longer-than-twelve-bytes");
  const info = fc
    .record(
      {
        DP: orDot(integer),
        AF: list(decimal),
        MQ: orDot(decimal),
        NOTE: word,
        TAGS: list(word),
        DB: fc.constant(""),
      },
      { requiredKeys: [] },
    )
    .map(
      (tags) =>
        Object.entries(tags)
          .map(([tag, value]) => (value ? `${tag}=${value}` : tag))
          .join(";") || ".",
    );
  const call = fc
    .tuple(
      fc.constantFrom("0/0", "0|1", "./.", "."),
      list(integer),
      orDot(decimal),
      fc.integer({ min: 1, max: 3 }),
    )
    .map((values) => values.slice(0, values[3]).join(":"));
  const file = fc.constantFrom(1, 2, 9, 70).chain((count) => {
    const record = fc
      .tuple(
        fc.nat(),
        orDot(decimal),
        info,
        fc.array(call, { minLength: count, maxLength: count }),
        fc.constantFrom(1, 1, 1, 80),
      )
      .map(([position, quality, tags, calls, times]) =>
        Array(count > 9 ? 1 : times).fill(
          `1 ${position} . A C,T ${quality} . ${tags} GT:AD:DS ${calls.join(" ")}`,
        ),
      );
    const samples = Array.from({ length: count }, (_, i) => `S${i}`);
    return fc
      .array(record, { maxLength: 8 })
      .map((records) => ({ samples, text: vcf(records.flat(), { samples }) }));
  });
  const options = fc.record({
    tidyFormat: fc.boolean(),
    rowGroupSize: fc.constantFrom(undefined, 150),
    compression: fc.constantFrom("zstd", "snappy", "gzip", "brotli", "uncompressed"),
  });
  await fc.assert(
    fc.asyncProperty(file, options, async ({ samples, text }, chosen) => {
      const { rows, columns } = await convert(text, chosen);
      expect(rows).toEqual(expectedRows(text, columns, samples));
    }),
    { seed: 5, numRuns: 30 },
  );
});
