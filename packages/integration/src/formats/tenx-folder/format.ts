import { extname } from "node:path";
import type { Format } from "../format.js";
import { ARCHIVE_NAME, MATRIX_NAME, matricesIn } from "./find-files.js";

export const tenxFolder: Format = {
  name: "a 10x folder with matrix.mtx, features.tsv and barcodes.tsv, or the like from another pipeline",
  recognises: async (path, isFolder) =>
    isFolder ? (await matricesIn(path)).length > 0 : MATRIX_NAME.test(path) || ARCHIVE_NAME.test(path),
  import: async (path, options) => (await import("./read.js")).importTenx(path, options),
  exporter: {
    id: "10x",
    output: "a 10x folder, whose name has no ending",
    // A folder called out.vcf would pass for a file that it is not. A number, as in sample.1, is no ending.
    recognises: (path) => !/^\.([a-z][a-z\d]*|7z)$/i.test(extname(path)) || /[/\\]$/.test(path),
    write: async (...args) => (await import("./write.js")).writeTenxFolder(...args),
  },
};
