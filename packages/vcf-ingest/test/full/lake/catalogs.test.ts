import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { inspect } from "node:util";
import { Session } from "@duckomics/duckdb-frame";
import { sql, toRows } from "@duckomics/duckdb-frame/engine";
import { hasShared, runProgram, sharedPath, useScratch } from "@duckomics/testing";
import { startProxy } from "@duckomics/testing/proxy";
import { attachDuckLake, ducklakeLoadVcf, ducklakeMerge, readVcf, vcfToParquet } from "@duckomics/vcf-ingest";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { inProcess, saveVcf, startPostgres, startS3 } from "./support.js";

const scratch = useScratch();
const sampleVcf = (sample) =>
  saveVcf(scratch("calls.vcf"), { samples: [sample], records: ["10 DP=1 0/1", "20 DP=2 1/1"] });
const failure = (work) =>
  work.then(
    () => expect.unreachable(),
    (error) => inspect(error, { depth: 9 }),
  );

it.skipIf(!hasShared)(
  "three gVCFs make one tidy cohort, a VEP file evolves it, and plain DuckDB reads it",
  async () => {
    const catalog = scratch("cohort.ducklake");
    const gvcfs = ["HG00187", "HG00190", "HG00308"].map((name) =>
      sharedPath(`data/vcf/gvcf_1kg_chr22/${name}.hg38.g.vcf.gz`),
    );
    const annotated = sharedPath("data/vcf/vep_csq.vcf");
    const lake = await attachDuckLake(catalog);
    const options = { tidyFormat: true, onWarning: () => {} };
    for (const file of gvcfs) await ducklakeLoadVcf(lake, "variants", file, options);
    await expect(ducklakeLoadVcf(lake, "variants", annotated, options)).rejects.toThrow(/"VEP_Consequence"/);
    await ducklakeLoadVcf(lake, "variants", annotated, { ...options, allowEvolution: true });
    await lake.close();

    const expected = [];
    for (const file of [...gvcfs, annotated]) {
      const positions = (await runProgram("bcftools", ["query", "-f", "%POS\\n", file]))
        .trim()
        .split("\n")
        .map(Number);
      const sample = (await runProgram("bcftools", ["query", "-l", file])).trim() || null;
      expected.push({
        sample,
        n: positions.length,
        total: positions.reduce((a, b) => a + b),
        vep: sample === null,
      });
    }
    const plain = new Session();
    await plain.run(sql`LOAD ducklake; ATTACH ${`ducklake:${catalog}`} AS other (READ_ONLY)`);
    const found = await plain.query(sql`
    SELECT SAMPLE_ID AS sample, count(*) AS n, sum(POS) AS total, count(VEP_Consequence) > 0 AS vep
    FROM other.variants GROUP BY 1 ORDER BY 1`);
    await plain.close();
    expect(toRows(found)).toEqual(expected);
  },
);

describe("several writers", () => {
  const LOAD_ALL = `const [catalog, dataPath, ...files] = args;
    const lake = await ingest.attachDuckLake(catalog, { dataPath });
    for (const file of files) await ingest.ducklakeLoadVcf(lake, "variants", file, { tidyFormat: true });`;

  async function expectBothToLand(catalog) {
    const dataPath = scratch();
    const samples = [
      ["A", "B", "C"],
      ["D", "E", "F"],
    ];
    const exits = await Promise.all(
      samples.map((names) => inProcess(LOAD_ALL, catalog, dataPath, ...names.map(sampleVcf))),
    );
    expect(exits).toEqual([0, 0]);
    const lake = await attachDuckLake(catalog);
    const table = await lake.table("variants");
    expect((await table.pull("SAMPLE_ID")).toSorted()).toEqual(
      samples.flat().flatMap((name) => [name, name]),
    );
    expect(await (await lake.snapshots()).nrow()).toBe(7);
    const shown = inspect(lake) + (await table.explain()) + (await table.toSQL());
    await lake.close();
    return shown;
  }

  it("load at once through PostgreSQL, whose password never shows", async () => {
    const address = await startPostgres("it's hunter2/@");
    expect(await expectBothToLand(address())).not.toContain("hunter2");
    const refused = await failure(attachDuckLake(address("wrong'hunter3")));
    expect(refused).toMatch(/password authentication failed/);
    expect(refused).not.toContain("hunter3");
  });

  it("never add the same rows twice, although neither can see the other's when it checks", async () => {
    const [catalog, dataPath] = [(await startPostgres("secret"))(), scratch()];
    const lakes = [];
    for (const session of [new Session(), new Session()]) {
      lakes.push(await attachDuckLake(catalog, { dataPath, session }));
    }
    const tidy = { tidyFormat: true };
    await ducklakeLoadVcf(lakes[0], "variants", sampleVcf("A"), tidy);
    /** The second writer does all its work just before the first commits. */
    async function overtaken(change) {
      const [first, second] = lakes;
      const { commit } = first;
      first.commit = (execution, table, options, work) => {
        let overtaking: Promise<unknown>;
        first.commit = commit;
        return first.commit(execution, table, options, async () => {
          const result = await work();
          overtaking ??= change(second);
          await overtaking;
          return result;
        });
      };
      return change(first);
    }

    const load = overtaken((lake) => ducklakeLoadVcf(lake, "variants", sampleVcf("B"), tidy));
    await expect(load).rejects.toMatchObject({ code: "TARGET_EXISTS" });
    const merged = await overtaken(async (lake) =>
      ducklakeMerge(lake, "variants", await readVcf(sampleVcf("C"), { ...tidy, session: lake.session })),
    );
    expect(merged).toMatchObject({ updated: 2, inserted: 0 });
    expect((await (await lakes[0].table("variants")).pull("SAMPLE_ID")).sort().join("")).toBe("AABBCC");
    expect(readdirSync(dataPath, { recursive: true }).filter((name) => name.includes("vcf-"))).toHaveLength(
      2,
    );
    for (const lake of lakes) await lake.close().then(() => lake.session.close());
  });

  it("load at once through SQLite", () => expectBothToLand(`sqlite:${scratch("lake.sqlite")}`));

  it("are told that a catalog file serves one process", async () => {
    const catalog = scratch("lake.ducklake");
    const [first, second] = [await attachDuckLake(catalog), await attachDuckLake(catalog)];
    await first.close();
    const TRY = `await ingest.attachDuckLake(args[0]).catch((error) => process.exit(/SQLite or PostgreSQL/.test(error.message) ? 7 : 1));`;
    expect(await inProcess(TRY, catalog)).toBe(7);
    await second[Symbol.asyncDispose]();
    expect(await inProcess(TRY, catalog)).toBe(0);
  });
});

it.each(["while converting", "before its commit"])(
  "a load killed %s leaves the previous snapshot",
  async (moment) => {
    const catalog = scratch("lake.ducklake");
    const before = await attachDuckLake(catalog);
    await ducklakeLoadVcf(before, "variants", sampleVcf("A"), { tidyFormat: true });
    await before.close();
    const KILLED = `const lake = await ingest.attachDuckLake(args[0]);
    const die = () => process.kill(process.pid, "SIGKILL");
    const commit = lake.commit.bind(lake);
    lake.commit = (execution, table, options, work) => commit(execution, table, options, () => work().then(die));
    const onProgress = ({ fraction }) => fraction > 0 && args[2] === "while converting" && die();
    await ingest.ducklakeLoadVcf(lake, "variants", args[1], { tidyFormat: true, overwrite: true, onProgress });`;
    expect(await inProcess(KILLED, catalog, sampleVcf("B"), moment)).toBe("SIGKILL");

    const lake = await attachDuckLake(catalog);
    expect(await (await lake.table("variants")).pull("SAMPLE_ID")).toEqual(["A", "A"]);
    // Opening the lake is enough to clear up: only the first load's file is left.
    expect(readdirSync(lake.dataPath, { recursive: true }).filter((name) => name.includes("."))).toHaveLength(
      1,
    );
    expect((await ducklakeLoadVcf(lake, "variants", sampleVcf("B"), { tidyFormat: true })).version).toBe(2);
    expect(
      readdirSync(lake.dataPath, { recursive: true }).filter((name) => name.includes(".duckomics")),
    ).toEqual([]);
    await lake.close();
  },
);

it.each([
  ["before", false, false],
  ["before", true, true],
  ["after", false, true],
])(
  "the outputPath of a load killed %s its commit, rewritten since: %s, stays: %s",
  async (moment, isRewritten, stays) => {
    const [catalog, outputPath] = [scratch("lake.ducklake"), scratch("mine.parquet")];
    const KILLED = `const lake = await ingest.attachDuckLake(args[0]);
    const commit = lake.commit.bind(lake);
    lake.commit = async (...given) => {
      if (args[3] === "after") await commit(...given);
      process.kill(process.pid, "SIGKILL");
    };
    await ingest.ducklakeLoadVcf(lake, "variants", args[1], { outputPath: args[2] });`;
    expect(await inProcess(KILLED, catalog, sampleVcf("A"), outputPath, moment)).toBe("SIGKILL");
    if (isRewritten) writeFileSync(outputPath, "mine");
    const lake = await attachDuckLake(catalog);
    expect([existsSync(outputPath), readdirSync(lake.dataPath)]).toEqual([stays, []]);
    await lake.close();
  },
);

it("can be opened while its last handle is closing", async () => {
  const catalog = scratch("lake.ducklake");
  const first = await attachDuckLake(catalog);
  const [, second] = await Promise.all([
    first.close(),
    Promise.resolve().then(() => attachDuckLake(catalog)),
  ]);
  expect(await (await second.snapshots()).nrow()).toBe(1);
  await second.close();
});

it("makes a lake of a catalog file that a killed process had only created", async () => {
  const file = scratch("lake.sqlite");
  writeFileSync(file, "");
  const lake = await attachDuckLake(`sqlite:${file}`);
  expect(lake.dataPath).toBe(`${file}.files/`);
  await lake.close();
});

it("keeps its data in S3, byte for byte, and never shows the key", async () => {
  const { endpoint, objects } = await startS3("KEYID");
  const s3 = { endpoint, accessKeyId: "KEYID", secretAccessKey: "hunter2", sessionToken: "hunter3" };
  const catalog = scratch("lake.ducklake");
  const lake = await attachDuckLake(catalog, { dataPath: "s3://bucket/lake", s3 });
  const input = sampleVcf("A");
  await ducklakeLoadVcf(lake, "variants", input, {
    tidyFormat: true,
    outputPath: "s3://bucket/lake/a.parquet",
  });
  await ducklakeLoadVcf(lake, "variants", sampleVcf("b c"), { tidyFormat: true, partitionBy: "SAMPLE_ID" });
  const table = await lake.table("variants");
  expect(await table.pull("SAMPLE_ID")).toEqual(["A", "A", "b c", "b c"]);
  const plain = await vcfToParquet(input, scratch("plain.parquet"), { tidyFormat: true });
  expect(objects.get("/bucket/lake/a.parquet")).toEqual(readFileSync(plain.path));
  const taken = ducklakeLoadVcf(lake, "other", input, { outputPath: "s3://bucket/lake/a.parquet" });
  await expect(taken).rejects.toMatchObject({ code: "TARGET_EXISTS" });
  expect(await table.explain()).not.toMatch(/hunter|KEYID/);
  await lake.close();

  const denied = await attachDuckLake(catalog, { s3: { ...s3, accessKeyId: "OTHERID" } });
  const refused = await failure((await denied.table("variants")).toRows());
  expect(refused).toMatch(/403/);
  expect(refused).not.toMatch(/hunter|OTHERID/);
  await denied.close();
});

it("reaches S3 through the proxy that the environment names, unless NO_PROXY has the store", async () => {
  const { endpoint } = await startS3("KEYID");
  const proxy = await startProxy(endpoint);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("http_proxy", proxy.url);
  for (const bypass of ["", "127.0.0.1"]) {
    for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, bypass);
    await using session = new Session();
    const s3 = { endpoint, accessKeyId: "KEYID", secretAccessKey: "hunter2" };
    const dataPath = `s3://bucket/lake${bypass}`;
    await using lake = await attachDuckLake(scratch("lake.ducklake"), { dataPath, s3, session });
    await ducklakeLoadVcf(lake, "variants", sampleVcf("A"));
    expect(await (await lake.table("variants")).pull("POS")).toEqual([10, 20]);
    expect(proxy.forwarded.splice(0)).toEqual(bypass ? [] : expect.arrayContaining(["PUT", "GET"]));
  }
});
