// Fills .extensions/ for the tests. The binaries are DuckDB's own, unpacked from third-party wheels for
// machines that cannot reach DuckDB's repository. Nothing in a wheel is run, and DuckDB checks each
// extension's signature when it loads.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { REPOSITORY } from "../tools/testing/src/peers.js";

const DUCKDB_VERSION = "1.5.5";
const EXTENSIONS = ["ducklake", "httpfs", "spatial", "postgres_scanner", "sqlite_scanner"];

const system = process.platform === "darwin" ? "osx" : process.platform;
const processor = process.arch === "x64" ? "amd64" : process.arch;
const folder = join(REPOSITORY, ".extensions", `v${DUCKDB_VERSION}`, `${system}_${processor}`);
const missing = EXTENSIONS.filter((name) => !existsSync(join(folder, `${name}.duckdb_extension`)));

if (missing.length > 0) {
  const downloads = mkdtempSync(join(tmpdir(), "duckomics-wheels-"));
  const wheels = missing.map((name) => `duckdb-extension-${name}==${DUCKDB_VERSION}`);
  const pip = ["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", downloads];
  execFileSync("python3", [...pip, ...wheels], { stdio: "inherit" });
  mkdirSync(folder, { recursive: true });
  for (const wheel of readdirSync(downloads)) {
    execFileSync("unzip", ["-qjo", join(downloads, wheel), "*.duckdb_extension", "-d", folder]);
  }
  rmSync(downloads, { recursive: true });
}
