packages:
  - packages/*
  - tools/*
  - bench

# Their binaries arrive as optional dependencies, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - esbuild

# To install from a git URL, npm first installs all the root's devDependencies. So the root lists only what builds the
# packages. The other tools are listed in tools/toolchain, and are linked into the root's node_modules from there.
publicHoistPattern:
  - "@biomejs/biome"
  - "@changesets/cli"
  - c8
  - fast-check
  - pnpm
  - rimraf
  - turbo
  - vitest
