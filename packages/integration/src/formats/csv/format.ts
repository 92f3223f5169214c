import type { TableExporter } from "../format.js";

export const csvExporter: TableExporter = {
  id: "csv",
  output: "a .csv or .tsv table",
  recognises: (path) => /\.[ct]sv(\.gz)?$/i.test(path),
  write: async (...args) => (await import("./write.js")).writeTable(...args),
};
