// Damage gives the right sums or a clear error. Files from other tools have no checksums, but must not lose entries.
import { readFileSync, writeFileSync } from "node:fs";
import { DuckDBMatrix, writeCoordArray } from "@duckomics/duckdb-array";
import {
  copyToParquet,
  defaultSession,
  type ParquetOptions,
  rawSql,
  sql,
  toRows,
} from "@duckomics/duckdb-frame/engine";
import { useScratch } from "@duckomics/testing";
import { randomInt, randomLcg } from "d3-random";
import { describe, expect, test } from "vitest";

const scratch = useScratch();
const [ROWS, COLS] = [300, 40];
const TRIALS = 8;
const SORTED = { "duckomics.order": '["index2","index1"]' };
const ones = (length: number) => Array(length).fill(1);
const total = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => a + b, 0);

/** Each gives the sum of all elements, by another route. */
const ROUTES: Record<string, (m: DuckDBMatrix) => Promise<ArrayLike<number>>> = {
  colSums: (m) => m.colSums(),
  moments: async (m) => (await m.rowStats(["sum", "variance"])).sum,
  scaled: (m) => m.mul({ rows: ones(ROWS) }).colSums(),
  reversed: (m) => m.subset({ cols: ones(COLS).map((_, col) => COLS - 1 - col) }).rowSums(),
  grouped: async (m) => (await m.rowStatsByGroup(ones(COLS), ["sum"])).sum[0],
  product: (m) => m.matmul(ones(COLS)),
  realize: async (m) => (await m.realize()).rowSums(),
  compressed: async (m) => {
    const { pointers, values } = await m.toCsr();
    return values.subarray(0, pointers[ROWS]);
  },
};

const entries = (type: string) => `
  SELECT i::INTEGER AS index1, j::INTEGER AS index2, (1 + (i * j) % 5)::${type} AS value
  FROM range(1, ${ROWS + 1}) AS a(i), range(1, ${COLS + 1}) AS b(j) WHERE (7 * i + i * j) % 9 < 4 ORDER BY j, i`;

const SUM = total(
  ones(ROWS * COLS).map((_, k) => {
    const [i, j] = [1 + (k % ROWS), 1 + Math.floor(k / ROWS)];
    return (7 * i + i * j) % 9 < 4 ? 1 + ((i * j) % 5) : 0;
  }),
);

/** Within other SQL, the statement leaves the file as DuckDB writes it: without checksums. */
async function part(query: string, options: ParquetOptions = {}, { sealed = true } = {}) {
  const file = scratch("part.parquet");
  const statement = copyToParquet(rawSql(query), file, { metadata: SORTED, ...options });
  await defaultSession().run(sealed ? statement : sql`${statement}`);
  return file;
}

function copyWith(bytes: Buffer, change: (copy: Buffer) => void) {
  const [file, copy] = [scratch("damaged.parquet"), Buffer.from(bytes)];
  change(copy);
  writeFileSync(file, copy);
  return file;
}

/** For each route, the sum or the error. The file is opened as a package's assay is: by its footer alone. */
async function outcomes(file: string) {
  const opened = DuckDBMatrix.open(file, { shape: [ROWS, COLS], check: false });
  const found: [string, unknown][] = [];
  for (const [name, route] of Object.entries(ROUTES))
    found.push([name, await opened.then(route).then(total, (error) => error)]);
  return found;
}

/** The kernels leave 64-bit values to DuckDB. */
const BY_DUCKDB = "BIGINT";

function expectRefusal(outcome: unknown, what: string) {
  expect(outcome, what).toMatchObject({ code: "INVALID_INPUT" });
}

/** Where each part of a file lies. */
async function placesIn(file: string, bytes: Buffer) {
  const chunks = toRows<{ name: string; start: number; length: number; data: number }>(
    await defaultSession().query(sql`
      SELECT path_in_schema AS name, total_compressed_size AS length, data_page_offset AS data,
        least(dictionary_page_offset, data_page_offset) AS start FROM parquet_metadata(${file})`),
  );
  const footer = bytes.readUInt32LE(bytes.length - 8) + 8;
  return {
    "page headers": chunks.flatMap(({ name, start, data }) =>
      [start, data].map((at) => ({ name, start: at, length: 20 })),
    ),
    pages: chunks,
    footer: [{ name: "footer", start: bytes.length - footer, length: footer }],
  };
}

const V2 = { parquet_version: "v2", dictionary_size_limit: 64 };
const PLAIN: ParquetOptions = { compression: "uncompressed", tuning: { dictionary_size_limit: 0 } };

describe.each<[string, string, ParquetOptions]>([
  ["compressed", "INTEGER", { tuning: V2 }],
  ["delta-packed", "INTEGER", { compression: "uncompressed", rowGroupSize: 2048, tuning: V2 }],
  ["with dictionaries", "DOUBLE", { compression: "uncompressed" }],
  ["plain", "FLOAT", PLAIN],
  ["that DuckDB reads", BY_DUCKDB, { compression: "uncompressed", tuning: V2 }],
])("a part %s", (_, type, options) => {
  test.each(["page headers", "pages", "footer"])("with a byte changed in its %s", async (place) => {
    const file = await part(entries(type), options);
    const bytes = readFileSync(file);
    const whole = await outcomes(file);
    expect(whole.map(([, sum]) => sum)).toEqual(whole.map(() => SUM));
    const spans = (await placesIn(file, bytes))[place];
    const random = randomInt.source(randomLcg(place.length));
    for (let trial = 0; trial < TRIALS; trial++) {
      const { name, start, length } = spans[random(spans.length)()];
      const [at, bits] = [start + random(length)(), trial % 2 ? 1 << random(8)() : random(1, 256)()];
      const damaged = copyWith(bytes, (copy) => copy.writeUInt8(copy[at] ^ bits, at));
      for (const [route, outcome] of await outcomes(damaged)) {
        const what = `${route}, with byte ${at} (${name}) changed by ${bits}: ${outcome}`;
        if (outcome instanceof Error) expectRefusal(outcome, what);
        else expect(outcome, what).toBe(SUM);
      }
    }
  });
});

describe.each(["INTEGER", BY_DUCKDB])("with %s values", (type) => {
  test.each([
    ["index1", ROWS + 1],
    ["index1", 0],
    ["index2", COLS + 1],
    ["index2", -(2 ** 31)],
  ])("an %s of %i that the footer hides is refused, or its entry still counts", async (column, index) => {
    const file = await part(entries(type), PLAIN, { sealed: false });
    const bytes = readFileSync(file);
    const { start, length } = (await placesIn(file, bytes)).pages.find(({ name }) => name === column);
    const found = await outcomes(copyWith(bytes, (copy) => copy.writeInt32LE(index, start + length - 4)));
    for (const [route, outcome] of found) if (outcome !== SUM) expectRefusal(outcome, route);
    expect(String(Object.fromEntries(found).realize)).toMatch(/damaged.parquet: .*out of range/);
  });

  test.each([
    ["repeated", `FROM (${entries(type)}), range(2) SELECT index1, index2, value ORDER BY index2, index1`, 2],
    ["unsorted in a column", `FROM (${entries(type)}) ORDER BY index2, index1 DESC`, 1],
    [
      "unsorted between row groups",
      `FROM (${entries(type)}) ORDER BY row_number() OVER () <= 4096 AND row_number() OVER () > 2048 DESC, index2, index1`,
      1,
    ],
  ])("entries that are %s are refused where the footer says otherwise", async (_, query, copies) => {
    const found = await outcomes(await part(query, { rowGroupSize: 2048 }));
    for (const [route, outcome] of found) if (outcome !== copies * SUM) expectRefusal(outcome, route);
    expect(String(Object.fromEntries(found).product)).toMatch(/repeated, or not in the order/);
    const unclaimed = await outcomes(await part(query, { metadata: {} }));
    expect(unclaimed.map(([, sum]) => sum)).toEqual(unclaimed.map(() => copies * SUM));
  });
});

test.each([
  ['"shape":[1,2]', '"shape":[1,2}'],
  ['"shape":[1,2]', '"shapf":[1,2]'],
  ['"shape":[1,2]', '"shape":[1,3]'],
  ['["index2","index1"]', '{"index2":"index1"}'],
])("a footer with %s turned into %s is refused", async (sound, changed) => {
  const dir = scratch();
  await writeCoordArray(DuckDBMatrix.fromRows([[1, 2]], { labels: [["a"], ["x", "y"]] }), dir);
  const bytes = readFileSync(`${dir}/part-0.parquet`);
  const file = copyWith(bytes, (copy) => {
    copy.write(changed, copy.indexOf(sound));
    // Without its seal, so that it is the footer's content that is refused.
    copy.write("no seal.", copy.lastIndexOf("DUCKSEAL"));
  });
  await expect(DuckDBMatrix.open(file)).rejects.toMatchObject({ code: "INVALID_INPUT", file });
});
