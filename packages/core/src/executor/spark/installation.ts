// Finds Spark and Java on this machine, and compiles our Scala classes against that Spark.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { DuckomicsError } from "../../errors.js";
import { renamePath } from "../../output/rename.js";
import { createTempFolder, removeTempFolder } from "../../output/temp-folder.js";

const SOURCES = fileURLToPath(new URL("../../../spark", import.meta.url));
const run = promisify(execFile);

export interface Installation {
  readonly home: string;
  /** Our classes. */
  readonly jar: string;
}

export async function prepareInstallation(): Promise<Installation> {
  const home = await findSparkHome();
  const { JAVA_HOME } = process.env;
  if (!(JAVA_HOME ? existsSync(join(JAVA_HOME, "bin", "java")) : findProgram("java")))
    throw new DuckomicsError(
      "UNSUPPORTED",
      `Spark needs Java, and there is none ${JAVA_HOME ? `in JAVA_HOME (${JAVA_HOME})` : "on the PATH"}.`,
      { remedy: "Install Java 17 (on Debian or Ubuntu, openjdk-17-jre-headless), or set JAVA_HOME." },
    );
  return { home, jar: await compile(home) };
}

function findProgram(name: string): string | undefined {
  const folders = process.env.PATH?.split(delimiter).filter(Boolean) ?? [];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

async function findSparkHome(): Promise<string> {
  const { SPARK_HOME } = process.env;
  const home = SPARK_HOME || (await homeFromPath());
  if (home && existsSync(join(home, "bin", "spark-submit")) && existsSync(join(home, "jars")))
    return resolve(home);
  throw new DuckomicsError(
    "UNSUPPORTED",
    SPARK_HOME
      ? `SPARK_HOME (${SPARK_HOME}) does not hold Spark.`
      : "Spark is not installed, or not on the PATH.",
    { remedy: "Install your cluster's version with `pip install pyspark==<version>`, or set SPARK_HOME." },
  );
}

/** pip puts Spark's commands apart from its jars, with a script that says where those are. */
async function homeFromPath(): Promise<string | undefined> {
  const submit = findProgram("spark-submit");
  if (!submit) return undefined;
  const finder = join(realpathSync(submit), "..", "find_spark_home.py");
  if (!existsSync(finder)) return join(finder, "..", "..");
  return (await run(finder, { env: { ...process.env, SPARK_HOME: undefined } })).stdout.trim();
}

/** Every Spark has a Scala compiler, so one source serves all versions. It runs once for each, and takes some seconds. */
async function compile(home: string): Promise<string> {
  const sources = readdirSync(SOURCES).map((name) => join(SOURCES, name));
  const hash = createHash("sha256").update(readdirSync(join(home, "jars")).join());
  for (const source of sources) hash.update(readFileSync(source));
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "duckomics");
  const jar = join(cache, `spark-${hash.digest("hex").slice(0, 16)}.jar`);
  if (existsSync(jar)) return jar;

  const folder = createTempFolder(cache);
  const compiled = join(folder, "classes.jar");
  try {
    // The run is too short for Java's optimising compiler to pay.
    const env = { _JAVA_OPTIONS: "-XX:TieredStopAtLevel=1", ...process.env, SPARK_HOME: home };
    const compiler = ["scala.tools.nsc.Main", "-usejavacp", "-d", compiled, ...sources];
    await run(join(home, "bin", "spark-class"), compiler, { env }).catch(
      (cause: Error & { stdout: string; stderr: string }) => {
        const reason = (cause.stderr + cause.stdout || cause.message)
          .trim()
          .split("\n")
          .filter((line) => !line.startsWith("Picked up"))
          .slice(0, 3)
          .join(" ");
        throw new DuckomicsError("UNSUPPORTED", `The Spark in ${home} cannot be used (${reason}).`, {
          remedy: "Use Spark 3.5 or later, with a Java that it supports, such as 17.",
          cause,
        });
      },
    );
    renamePath(compiled, jar);
  } finally {
    removeTempFolder(folder);
  }
  return jar;
}
