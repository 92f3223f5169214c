// scripts/bundle-libraries.js makes this module when the package is built.
export * from "@observablehq/plot";
