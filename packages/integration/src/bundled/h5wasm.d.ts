// scripts/bundle-libraries.js makes this module when the package is built.
export * from "hdf5-wasm/node";
