import type { Command } from "commander";

/** What the program's help says of a command, and how to load the rest when it is run. */
export interface ListedCommand {
  readonly name: string;
  readonly description: string;
  load(): Promise<(description: string) => Command>;
}

/** In the order of the help text. */
export const COMMANDS: readonly ListedCommand[] = [
  {
    name: "demo",
    description: "simulate a small single-cell study and analyse it",
    load: async () => (await import("./commands/demo.js")).demoCommand,
  },
  {
    name: "import",
    description: "convert counts or genotypes from another tool to a package",
    load: async () => (await import("./commands/import.js")).importCommand,
  },
  {
    name: "info",
    description: "show what a package or a Parquet table holds",
    load: async () => (await import("./commands/info.js")).infoCommand,
  },
  {
    name: "validate",
    description: "check that a package is complete and undamaged",
    load: async () => (await import("./commands/validate.js")).validateCommand,
  },
  {
    name: "sql",
    description: "query a package or a table with SQL",
    load: async () => (await import("./commands/sql.js")).sqlCommand,
  },
  {
    name: "analyze",
    description: "analyse single cells: quality control, clusters, UMAP and markers",
    load: async () => (await import("./commands/analyze.js")).analyzeCommand,
  },
  {
    name: "view",
    description: "explore cells, genes and results in the browser",
    load: async () => (await import("./commands/view.js")).viewCommand,
  },
  {
    name: "annotate",
    description: "assign cell types, from cluster names or a reference",
    load: async () => (await import("./commands/annotate.js")).annotateCommand,
  },
  {
    name: "compare",
    description: "test for differential expression in bulk RNA-seq",
    load: async () => (await import("./commands/compare.js")).compareCommand,
  },
  {
    name: "gwas",
    description: "run a genome-wide association study",
    load: async () => (await import("./commands/gwas.js")).gwasCommand,
  },
  {
    name: "qtl",
    description: "map cis-QTLs, such as eQTLs",
    load: async () => (await import("./commands/qtl.js")).qtlCommand,
  },
  {
    name: "export",
    description: "write a package in another tool's format",
    load: async () => (await import("./commands/export.js")).exportCommand,
  },
  {
    name: "ranges",
    description: "intersect and merge genomic ranges, as bedtools does",
    load: async () => (await import("./commands/ranges.js")).rangesCommand,
  },
  {
    name: "vcf",
    description: "convert VCF or BCF files to Parquet",
    load: async () => (await import("./commands/vcf.js")).vcfCommand,
  },
  {
    name: "lake",
    description: "keep a growing cohort's variants in a DuckLake",
    load: async () => (await import("./commands/lake.js")).lakeCommand,
  },
  {
    name: "geno",
    description: "convert GeneNetwork genotypes to a package",
    load: async () => (await import("./commands/geno.js")).genoCommand,
  },
];
