import { resolve } from "node:path";
import { invalid } from "../../errors.js";
import { checkOptions } from "../../options.js";

/** The Spark cluster on which passes run. */
export interface SparkOptions {
  /** Any master that Spark takes, such as `"spark://head:7077"`, `"yarn"` or `"local-cluster[2,1,1024]"`. */
  readonly master: string;
  /** Other Spark settings, such as `{ "spark.cores.max": 64 }`. */
  readonly conf?: Readonly<Record<string, string | number | boolean>>;
  /** A folder that the workers share, for the temporary files that they read and write. By default the current one. */
  readonly directory?: string;
}

const checkSparkOptions = checkOptions<SparkOptions>()("master", "conf", "directory");

/** Checks the options, and fills in their defaults. */
export function sparkSettings(options: SparkOptions): Required<SparkOptions> {
  if (typeof options?.master !== "string" || !/^[a-z]/.test(options.master))
    throw invalid("spark needs a master.", 'Write, for example, { master: "spark://head:7077" }.');
  const { master, conf = {}, directory = "." } = checkSparkOptions(options);
  const foreign = Object.keys(conf).find((key) => !/^spark\.[^=\s]+$/.test(key));
  if (foreign !== undefined)
    throw invalid(
      `${JSON.stringify(foreign)} is not a Spark setting.`,
      'Their names start with "spark.", as in spark.cores.max.',
    );
  return { master, conf: { ...conf }, directory: resolve(directory) };
}
