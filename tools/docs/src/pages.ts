import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@duckomics/testing/peers";

/** The examples of one page of the manual. */
export interface Page {
  path: string;
  /** Whether the page asks to run in `test:full`. */
  full: boolean;
  /** All its `ts` blocks, as one module. */
  checked: string;
  /** Those not marked `no-run`. */
  program: string;
  /** The `duckomics` commands in its `sh` blocks that are not marked `no-run`. */
  commands: string[];
}

export function readPages(): Page[] {
  const docs = readdirSync(join(REPOSITORY, "docs")).filter((name) => name.endsWith(".md"));
  const paths = [
    "README.md",
    ...docs.map((name) => `docs/${name}`),
    ...readdirSync(join(REPOSITORY, "packages")).map((name) => `packages/${name}/README.md`),
  ];
  return paths.filter((path) => existsSync(join(REPOSITORY, path))).map(readPage);
}

function readPage(path: string): Page {
  const text = readFileSync(join(REPOSITORY, path), "utf8");
  const blocks = (marks: RegExp): string =>
    [...text.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)]
      .filter(([, info]) => marks.test(info))
      .map(([, , code]) => code)
      .join("\n");
  return {
    path,
    full: text.includes("<!-- test:full -->"),
    checked: blocks(/^ts\b/),
    program: blocks(/^ts$/),
    commands: blocks(/^sh$/).match(/(?<=^|^npx )duckomics (?:.*\\\n)*.*/gm) ?? [],
  };
}
