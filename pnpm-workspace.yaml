packages:
  - packages/*
  - tools/*
  - bench

# Their binaries arrive as optional dependencies, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - esbuild
