import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const SUITES = "{packages/*,tools/*}/test";

export default defineConfig({
  test: {
    env: { DUCKOMICS_EXTENSION_DIRECTORY: fileURLToPath(new URL(".extensions", import.meta.url)) },
    // Built packages load as Node loads them for users, not through Vite's transform.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: {
          name: "quick",
          include: [`${SUITES}/**/*.test.ts`],
          exclude: [`${SUITES}/full/**`],
          testTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: { name: "full", include: [`${SUITES}/full/**/*.test.ts`], testTimeout: 600_000 },
      },
    ],
  },
});
