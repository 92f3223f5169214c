// Every public reader and every command gives the same from a URL as from a path.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { localCopy } from "@duckomics/core";
import { useScratch } from "@duckomics/testing";
import * as d from "duckomics";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { COMMANDS } from "../../src/cli/command-list.js";
import { duckomics } from "../support/cli.js";
import { isSigned, serve } from "../support/file-server.js";
import { writePublishedFiles } from "../support/published-files.js";

const scratch = useScratch();
const KEY = { accessKeyId: "DUMMY", secretAccessKey: "dummy" };
const quiet = { onWarning: () => {} };
let root = "";
const onDisk = (name) => join(root, "data", name);

beforeAll(async () => {
  for (const name of ["http_proxy", "all_proxy"])
    for (const form of [name, name.toUpperCase()]) vi.stubEnv(form, "");
  root = scratch();
  await writePublishedFiles(onDisk(""));
});
afterAll(() => void vi.unstubAllEnvs());

/** A server that wants a signature in every request. */
async function signedServer(etags = true) {
  const intercept = ({ url }) => (url.endsWith("?sig=a/hush") ? undefined : 403);
  const { url } = await serve(root, { etags, intercept });
  return (name) => `${url}/data/${name}?sig=a/hush`;
}

/** A bucket, which the environment names. */
async function bucket() {
  const store = await serve(root, { intercept: (request) => (isSigned(request, KEY) ? undefined : 403) });
  const ambient = {
    ENDPOINT_URL_S3: store.url,
    ACCESS_KEY_ID: "DUMMY",
    SECRET_ACCESS_KEY: "dummy",
    SESSION_TOKEN: "",
  };
  for (const [name, value] of Object.entries(ambient)) vi.stubEnv(`AWS_${name}`, value);
  return store;
}

async function valuesOf(read) {
  if (read instanceof d.MultiAssayExperiment) {
    const { points, shapes, images = new Map() } = read.parts;
    const layers = [...points.values(), ...shapes.values()].map((layer) => layer.toRows());
    const pictures = [...images.values()].map((image) => image.bytes());
    return Promise.all([valuesOf(read.experiment(0)), ...layers, ...pictures]);
  }
  const tables = [await read.rowData.toRows(), await read.colData.toRows()];
  return [await read.assay().toArray(), await read.rowNames(), await read.colNames(), tables, read.metadata];
}

const imported =
  (name, files = {}) =>
  async (at, options) => {
    const named = Object.fromEntries(Object.entries(files).map(([option, file]) => [option, at(file)]));
    return valuesOf(await d.importExperiment(at(name), { ...named, ...options, ...quiet }));
  };
const rowsOf = (read, name) => async (at, options) =>
  (await read(at(name), { ...options, ...quiet })).toRows();

async function written(name, write) {
  const file = scratch(name);
  await write(file);
  return name.endsWith(".vcf") ? readFileSync(file, "utf8") : (await d.readFrame(file)).toRows();
}

async function headerOf(opening) {
  await using reader = await opening;
  return reader.header;
}

/** The first word is the reader's name. One with a second parameter takes the option `s3`. */
const READERS = {
  "readFrame of CSV": rowsOf(d.readFrame, "samples.csv"),
  "readFrame of JSON": rowsOf(d.readFrame, "ages.json"),
  "readFrame of Parquet": async (at, options) =>
    (await d.readFrame([at("samples.parquet")], options)).toRows(),
  readRanges: async (at, options) => (await d.readRanges(at("genes.gtf"), options)).toFrame().toRows(),
  readMatrixMarket: async (at) => (await d.readMatrixMarket(at("10x/matrix.mtx.gz"))).toArray(),
  readVcf: rowsOf(d.readVcf, "calls.vcf"),
  readVcfHeader: (at, options) => d.readVcfHeader(at("calls.vcf"), options),
  scanVcf: (at, options) => d.scanVcf(at("calls.vcf"), options),
  vcfToParquet: (at, options) => written("a.parquet", (out) => d.vcfToParquet(at("calls.vcf"), out, options)),
  parquetToVcf: (at) => written("a.vcf", (out) => d.parquetToVcf(at("calls.parquet"), out)),
  summarizeVariants: rowsOf(d.summarizeVariants, "calls.parquet"),
  summarizeSamples: rowsOf(d.summarizeSamples, "calls.vcf"),
  readGeno: (at) => headerOf(d.readGeno(at("ri.geno"))),
  "readGenoStore of a file": (at) => headerOf(d.readGenoStore(at("store/data.mdb"))),
  "readGenoStore of a folder": (at) => headerOf(d.readGenoStore(at("store"))),
  listGenoVersions: (at) => d.listGenoVersions(at("store/")),
  genoToParquet: async (at) => {
    const out = scratch();
    await d.genoToParquet(at("panel.lmdb"), out);
    return (await d.openGeno(out)).genotypes().toRows();
  },
  openGeno: async (at) => (await d.openGeno(at("panel"))).genotypes({ long: true }).toRows(),
  readDescriptor: (at, options) => d.readDescriptor(at("package"), options),
  readParquet: async (at, options) => valuesOf(await d.readParquet(at("package"), { ...options, ...quiet })),
  validatePackage: (at, options) => d.validatePackage(at("package"), { ...options, ...quiet }),
  "SpatialImage.fromFile": async (at) => {
    const image = d.SpatialImage.fromFile(at("visium/spatial/tissue_lowres_image.png"));
    return [image.fileName, await image.bytes()];
  },
  "importExperiment of a count table": imported("counts.csv", { samples: "samples.parquet" }),
  "importExperiment of a 10x folder": imported("10x"),
  "importExperiment of a matrix with its lists": imported("10x/matrix.mtx.gz"),
  "importExperiment of .h5ad": imported("counts.h5ad"),
  "importExperiment of Zarr 2": imported("v2.zarr"),
  "importExperiment of Zarr 3": imported("v3.zarr/"),
  "importExperiment of Visium": imported("visium"),
  "importExperiment of Xenium": imported("xenium/"),
  "importExperiment of a sample sheet": imported("sheets/sheet.csv"),
  "importExperiment of salmon": imported("quants/liver/quant.sf", { tx2gene: "tx2gene.csv" }),
  "importExperiment of a phenotype BED": imported("expression.bed"),
  "importExperiment of VCF": imported("calls.vcf", { samples: "heights.tsv" }),
  "importExperiment of converted VCF": imported("calls.parquet"),
  "importExperiment of PLINK 1": imported("people.bed"),
  "importExperiment of PLINK 2": imported("few.pgen", { sampleFile: "people.fam" }),
  "importExperiment of BGEN": imported("few.bgen"),
  "importExperiment of .geno": imported("ri.geno"),
};

/** Only a listing tells what these folders hold. */
const LISTED = {
  "readFrame of partitions": rowsOf(d.readFrame, "by-chromosome"),
  "summarizeVariants of partitions": rowsOf(d.summarizeVariants, "by-chromosome"),
  "parquetToVcf of partitions": (at) => written("a.vcf", (out) => d.parquetToVcf(at("by-chromosome/"), out)),
  "importExperiment of partitions": imported("by-chromosome"),
  "importExperiment of several samples": imported("quants", { tx2gene: "tx2gene.csv" }),
  "DuckDBMatrix.open": async (at) => (await d.DuckDBMatrix.open(at("array"))).toArray(),
  checkCoordArray: (at) => d.checkCoordArray(at("array")),
  openGenotypeParts: async (at) => {
    const { path } = (await d.readDescriptor(at("cohort"))).resources.find(({ layout }) =>
      /packed/.test(layout),
    );
    return (await d.openGenotypeParts(at(`cohort/${path}`))).colSums();
  },
};

async function expectSameFromS3(read, expected) {
  const store = await bucket();
  // A reader that takes the option must not fall back on the variables.
  if (read.length > 1) vi.stubEnv("AWS_SECRET_ACCESS_KEY", "wrong");
  const fromS3 = () => read((name) => `s3://data/${name}`, { s3: { endpoint: store.url, ...KEY } });
  expect(await fromS3()).toEqual(expected);
  expect(store.requests.filter(({ path }) => path.endsWith(".bam"))).toEqual([]);
  store.requests.length = 0;
  await fromS3();
  // A package's descriptor is read anew, and its footers with it.
  if (store.requests.some(({ path, bytes }) => bytes > 1 && path.endsWith("datapackage.json"))) return;
  expect(store.requests.filter(({ bytes }) => bytes > 1)).toEqual([]);
}

it.each(Object.entries(READERS))("%s is the same from disk, a signed URL and S3", async (_, read) => {
  const expected = await read(onDisk, {});
  // Without ETags no copy is cached, so a result that still needed one would fail.
  expect(await read(await signedServer(false), {})).toEqual(expected);
  await expectSameFromS3(read, expected);
});

it.each(Object.entries(LISTED))(
  "%s is the same from S3, and over HTTP says why it is not",
  async (_, read) => {
    await expectSameFromS3(read, await read(onDisk, {}));
    const at = await signedServer();
    await expect(read((name) => at(name.replace(/^[^.]*[^./]$/, "$&/")), {})).rejects.toThrow(
      /a folder cannot be listed over HTTP/,
    );
  },
);

/** `@name` is an input, and OUT the output. After the words comes the table of the output that is compared. */
const COMMAND_LINES = {
  import: ["@sheets/sheet.csv OUT", "colData"],
  info: ["@samples.parquet"],
  validate: ["@package"],
  sql: ["@samples.csv FROM\tsamples --format csv"],
  analyze: ["@sheets/cells.csv OUT --keep-doublets --components 5", "colData"],
  annotate: ["@package OUT --labels @names.csv --by treatment", "colData"],
  compare: ["@counts.csv OUT --samples @samples.csv --by treatment --baseline none", "comparison"],
  gwas: ["@people.bed OUT --phenotypes @people.tsv --trait height --pcs 0", "associations"],
  qtl: ["@cohort @expression.bed OUT --covariates @batches.tsv --permutations 20", "qtls"],
  export: ["@package OUT.csv --table colData"],
  ranges: ["intersect @peaks.bed @genes.gtf"],
  vcf: ["@calls.parquet OUT.vcf --to-vcf"],
  lake: ["load OUT.ducklake variants @calls.vcf"],
  geno: ["@ri.geno OUT", "genotypes"],
};

async function outcomeOf(command, at) {
  const [[line, table], folder] = [COMMAND_LINES[command], scratch()];
  const out = join(folder, "out");
  const words = line
    .split(" ")
    .map((word) => (word[0] === "@" ? at(word.slice(1)) : word.replace("OUT", out)));
  const { status, stdout, stderr } = await duckomics(command, ...words);
  expect(status, stderr).toBe(0);
  const files = existsSync(folder)
    ? readdirSync(folder, { recursive: true }).map((name) => join(folder, name))
    : [];
  const stored = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, "latin1"));
  expect(stdout + stderr + stored.join()).not.toContain("hush");
  if (command === "lake") return (await duckomics("lake", "sql", `${out}.ducklake`, "FROM variants")).stdout;
  if (command === "geno") return (await d.openGeno(out)).genotypes().toRows();
  if (!table) return stored[0] ?? stdout.replace(/^\S*package/, "");
  const result = await d.readParquet(out);
  if (result instanceof Map) return result.get(table).toRows();
  return (table === "colData" ? result.colData : result.metadata[table]).toRows();
}

it.each(Object.keys(COMMAND_LINES))(
  "duckomics %s gives the same from URLs, and keeps no secret",
  async (command) => {
    const expected = await outcomeOf(command, onDisk);
    expect(expected.length).toBeGreaterThan(1);
    expect(await outcomeOf(command, await signedServer())).toEqual(expected);
  },
);

it("the tables leave out no reader and no command", () => {
  const covered = [...Object.keys(READERS), ...Object.keys(LISTED)].map((name) => name.split(" ")[0]);
  const readers = Object.keys(d).filter((name) => /^(read|open|import|scan)[A-Z]|[a-z]To[A-Z]/.test(name));
  // This one takes a resource of an open package.
  expect(readers.filter((name) => !covered.includes(name))).toEqual(["readTable"]);
  // demo reads nothing, and view/remote.test.ts runs view.
  expect(COMMANDS.map(({ name }) => name).filter((name) => !(name in COMMAND_LINES))).toEqual([
    "demo",
    "view",
  ]);
});

it("a copy is made in the session's temporary folder, or in the one that Spark's workers share", async () => {
  const [tempDirectory, directory] = [scratch(), scratch()];
  const url = (await signedServer())("samples.csv");
  for (const [settings, folder] of [
    [{ tempDirectory }, tempDirectory],
    [{ tempDirectory, spark: { directory } }, directory],
  ]) {
    using copy = await localCopy(url, { session: { settings } });
    expect(copy.path.startsWith(folder)).toBe(true);
  }
});

describe("a failure", () => {
  const copied = (name, copy) => cpSync(onDisk(name), onDisk(copy), { recursive: true });

  it("names the URL, without its secrets, and never the copy", async () => {
    const { url } = await serve(root);
    const error = await d
      .readRanges(`${url.replace("//", "//me:hush@")}/data/bad.bed?hush`)
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ file: `${url}/data/bad.bed`, line: 2 });
    expect(inspect(error)).not.toContain("hush");
    for (const ending of ["bed", "bim"]) copied(`people.${ending}`, `one.${ending}`);
    await expect(d.importExperiment(`${url}/data/one.bed`)).rejects.toThrow(
      `${url}/data/one.bed: the .fam file`,
    );
  });

  it("says that a Zarr store over HTTP needs consolidated metadata, which S3 does not", async () => {
    copied("v2.zarr", "plain.zarr");
    rmSync(onDisk("plain.zarr/.zmetadata"));
    await expect(d.importExperiment((await signedServer())("plain.zarr"))).rejects.toThrow(
      /consolidate_metadata/,
    );
    await bucket();
    expect((await d.importExperiment("s3://data/plain.zarr")).shape).toEqual([4, 4]);
  });

  it("to read a chunk is never taken for fill values, though an absent chunk is", async () => {
    for (const status of [403, 404]) {
      const intercept = ({ url }) => (url.endsWith("/obs/zero/0") ? status : undefined);
      const reading = d.importExperiment(`${(await serve(root, { intercept })).url}/data/v2.zarr`);
      if (status === 403) await expect(reading).rejects.toThrow(/HTTP 403/);
      else expect(await (await reading).colData.pull("zero")).toEqual([0, 0, 0, 0]);
    }
  });

  it("comes from a listed path that would leave the folder", async () => {
    copied("v2.zarr", "odd.zarr");
    writeFileSync(onDisk("odd.zarr/.zmetadata"), JSON.stringify({ metadata: { "../counts.csv": {} } }));
    await expect(d.importExperiment((await signedServer())("odd.zarr"))).rejects.toThrow(/not a valid path/);
  });

  it("comes from an unfinished write", async () => {
    await bucket();
    for (const [name, read] of [
      ["by-chromosome", d.readFrame],
      ["package", d.readDescriptor],
      ["panel", d.openGeno],
    ]) {
      copied(name, `unfinished-${name}`);
      writeFileSync(onDisk(`unfinished-${name}/_INCOMPLETE`), "");
      await expect(read(`s3://data/unfinished-${name}`)).rejects.toMatchObject({ code: "INCOMPLETE" });
    }
  });
});
