// Runs the benchmark suites; README.md has the options.
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { Bench, type Suite } from "./harness/bench.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: "string", default: "1" },
    large: { type: "boolean", default: false },
    only: { type: "string", default: "" },
    prepare: { type: "boolean", default: false },
  },
});
const available = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const unknown = positionals.find((name) => !available.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". The suites are ${available.join(", ")}.`);

const memory = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus().length} x ${cpus()[0].model}, ${memory} GiB, Node ${process.versions.node}, scale ${values.scale}`,
);
for (const name of positionals.length > 0 ? positionals : available) {
  const { default: suite }: { default: Suite } = await import(`./suites/${name}.js`);
  console.log(`\n## ${name}\n`);
  await suite(new Bench({ ...values, scale: Number(values.scale), only: new RegExp(values.only) }));
}
