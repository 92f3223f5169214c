import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vitest/config";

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

export default defineConfig({
  plugins: [sourceAsBuilt],
  test: {
    env: { DUCKOMICS_EXTENSION_DIRECTORY: fileURLToPath(new URL(".extensions", import.meta.url)) },
    // Built packages load as Node loads them for users, not through Vite's transform.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
    setupFiles: IS_COVERAGE ? ["tools/testing/src/save-coverage.ts"] : [],
    // Vitest would leave one core of two idle, while most tests wait on DuckDB or a child process.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: {
          name: "quick",
          include: suites("**/*.test.ts"),
          exclude: suites("full/**"),
          testTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: { name: "full", include: suites("full/**/*.test.ts"), testTimeout: 600_000 },
      },
    ],
  },
});
