import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin, type TestProjectInlineConfiguration } from "vitest/config";

/** One pattern for each group: with a slash inside braces, the search would walk through every node_modules. */
const suites = (pattern: string): string[] => [`packages/*/test/${pattern}`, `tools/*/test/${pattern}`];

const IS_COVERAGE = process.env.NODE_V8_COVERAGE !== undefined;

/**
 * A test that imports its package's source gets the built file. That is what users and worker threads load, it runs
 * faster than Vite's transform of the source, and coverage is measured there.
 */
const sourceAsBuilt: Plugin = {
  name: "source-as-built",
  enforce: "pre",
  resolveId: (path, importer = "") =>
    /\/packages\/[^/]+\/test\//.test(importer) && /^(\.\.\/)+src\//.test(path)
      ? resolve(dirname(importer), path.replace("src/", "dist/"))
      : undefined,
};

function project(test: TestProjectInlineConfiguration["test"]): TestProjectInlineConfiguration {
  return {
    plugins: [sourceAsBuilt],
    test: {
      env: { DUCKOMICS_EXTENSION_DIRECTORY: fileURLToPath(new URL(".extensions", import.meta.url)) },
      // Built packages load as Node loads them for users, not through Vite's transform.
      server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
      setupFiles: IS_COVERAGE ? ["tools/testing/src/save-coverage.ts"] : [],
      hookTimeout: 300_000,
      ...test,
    },
  };
}

/** Tests that need only Node, but take more than a few seconds, are named `*.slow.test.ts`. */
const FULL = [...suites("full/**/*.test.ts"), ...suites("**/*.slow.test.ts")];

export default defineConfig({
  test: {
    // Vitest would leave one core of two idle, while most tests wait on DuckDB or a child process.
    // The projects do not inherit this, since their own setting would win over --maxWorkers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      project({ name: "quick", include: suites("**/*.test.ts"), exclude: FULL, testTimeout: 120_000 }),
      project({ name: "full", include: FULL, testTimeout: 600_000 }),
    ],
  },
});
