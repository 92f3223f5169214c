import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@duckomics/testing/peers";

/** The examples of one page of the manual. */
export interface Page {
  path: string;
  /** Whether the page runs in `test:full`, because it asks to or has Python to run. */
  full: boolean;
  /** All its `ts` blocks, as one module. */
  checked: string;
  /** Those not marked `no-run`. */
  program: string;
  /** The `duckomics` commands in its `sh` blocks that are not marked `no-run`. */
  commands: string[];
  /** Its `python` blocks that are not marked `no-run`, as one script. */
  python: string;
}

/** The pages of this checkout, or of another one at `root`. The tutorials are left to `followTutorial`. */
export function readPages(root: string = REPOSITORY): Page[] {
  const docs = readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" }).filter(
    (name) => name.endsWith(".md") && !name.startsWith("tutorials/"),
  );
  const paths = [
    "README.md",
    "interop/python/README.md",
    ...docs.map((name) => `docs/${name}`),
    ...readdirSync(join(root, "packages")).map((name) => `packages/${name}/README.md`),
  ];
  return paths.filter((path) => existsSync(join(root, path))).map((path) => readPage(root, path));
}

function readPage(root: string, path: string): Page {
  const text = readFileSync(join(root, path), "utf8");
  const blocks = (marks: RegExp): string =>
    [...text.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)]
      .filter(([, info]) => marks.test(info))
      .map(([, , code]) => code)
      .join("\n");
  const python = blocks(/^python$/);
  return {
    path,
    full: text.includes("<!-- test:full -->") || python !== "",
    checked: blocks(/^ts\b/),
    program: blocks(/^ts$/),
    commands: blocks(/^sh$/).match(/(?<=^|^npx )duckomics (?:.*\\\n)*.*/gm) ?? [],
    python,
  };
}
