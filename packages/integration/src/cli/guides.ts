// What each command's help says above and below its options.

export interface Guide {
  /** One paragraph: what the command does, and what comes out. */
  readonly about: string;
  /** What a command line is for, and its words after `duckomics`. */
  readonly examples: readonly (readonly [purpose: string, words: string])[];
}

/** By the command's words, such as `ranges merge`. */
export const GUIDES: Readonly<Record<string, Guide>> = {
  demo: {
    about:
      "Simulates a small single-cell study of six samples, imports it and analyses it. Use it to check an installation, or to see what analyze produces.",
    examples: [["Write the results to the folder duckomics-demo", "demo"]],
  },
  import: {
    about:
      "Converts counts or genotypes from another tool into a package: a folder of Parquet files that the other commands open without loading it into memory. The format is recognised from the input.",
    examples: [
      ["Cell Ranger's output", "import filtered_feature_bc_matrix pbmc"],
      [
        "A count table, with a table that describes its samples",
        "import counts.csv study --samples samples.csv",
      ],
      ["Genotypes with one file for each chromosome", "import chr*.pgen cohort"],
    ],
  },
  info: {
    about:
      "Shows the dimensions of a package, its assays and annotations, and the size of each stored table.",
    examples: [["Describe a package", "info study"]],
  },
  validate: {
    about:
      "Checks that a package is complete and undamaged, and that its data matches its description in datapackage.json. Each problem is listed, and the exit status is then 1.",
    examples: [["Check a package after copying it", "validate study"]],
  },
  sql: {
    about:
      "Runs an SQL query, in DuckDB's dialect, and prints the result. The tables of a package have the names that SHOW TABLES lists. A single file is the table data.",
    examples: [
      ["List the tables of a package", 'sql study "SHOW TABLES"'],
      [
        "Print each cluster's top markers as CSV",
        'sql study "SELECT * FROM analysis__markers WHERE rank <= 10" --format csv',
      ],
    ],
  },
  analyze: {
    about:
      "Runs the standard single-cell workflow on raw counts: cell calling, quality control, doublet removal, normalisation, variable genes, PCA, clustering, UMAP and marker genes. It can also correct batches with Harmony, and compare conditions by pseudobulk. It writes a package with the results, and report.html.",
    examples: [
      ["One sample", "analyze filtered_feature_bc_matrix pbmc"],
      [
        "Several samples, corrected for batch, with each condition compared to ctrl",
        "analyze samples.csv study --batch sample --compare condition --baseline ctrl",
      ],
      ["Cluster some of the cells again", 'analyze study subset --where "cluster IN (1, 3)"'],
    ],
  },
  view: {
    about:
      "Opens a browser page in which you can explore cells, genes and result tables, and name groups of cells. The page is served from this computer, and only to it, until you press Ctrl-C.",
    examples: [
      ["Explore the result of analyze, compare, gwas or qtl", "view study"],
      ["On a server, for an SSH tunnel to port 8000", "view study --port 8000 --no-open"],
    ],
  },
  annotate: {
    about:
      "Adds a cell type to every cell. The types come from your own table of cluster names (--labels), or from the most similar profiles of a labelled reference (--reference), as in SingleR.",
    examples: [
      [
        "Name the clusters, from a table with rows such as: 1,T cells",
        "annotate study named --labels names.csv",
      ],
      [
        "Transfer the labels of a reference",
        "annotate study named --reference atlas.h5ad --reference-labels cell_type",
      ],
    ],
  },
  compare: {
    about:
      "Tests each gene for differential expression between the conditions of a bulk RNA-seq study, with a quasi-likelihood test like edgeR's. It writes a package with the table comparison, and report.html. For single cells, use analyze --compare.",
    examples: [
      [
        "Compare each treatment with the control",
        "compare counts.csv result --samples samples.csv --by treatment --baseline control",
      ],
      ["Adjust for the donor, in a paired design", "compare study result --by treatment --covariate donor"],
    ],
  },
  gwas: {
    about:
      "Runs a genome-wide association study: quality control of samples and variants, removal of relatives, PCA, and a test of each variant. A quantitative trait gets linear regression, and a case-control trait logistic regression. It writes a package with the tables associations and loci, and report.html.",
    examples: [
      [
        "Test height, adjusted for age",
        "gwas cohort.bed height --phenotypes traits.tsv --trait height --covariate age",
      ],
      [
        "Keep relatives, with a mixed model",
        "gwas chr*.pgen height --phenotypes traits.tsv --trait height --mixed",
      ],
    ],
  },
  qtl: {
    about:
      "Maps cis-QTLs, such as eQTLs: it tests each gene or other molecular phenotype against the variants near it, and corrects for their number by permutation, as FastQTL and tensorQTL do. It writes a package with the table qtls, and report.html.",
    examples: [
      [
        "Map eQTLs, adjusted for covariates",
        "qtl cohort.vcf.gz expression.bed.gz eqtl --covariates covariates.tsv",
      ],
    ],
  },
  export: {
    about:
      "Writes a package in a format that another tool reads. The ending of the output's name chooses the format.",
    examples: [
      ["For scanpy", "export study study.h5ad"],
      ["As a 10x folder, for Seurat's Read10X", "export study matrix_folder"],
      ["For PLINK 2", "export cohort cohort.pgen"],
      [
        "The annotations of the cells or samples, for a spreadsheet",
        "export study cells.csv --table colData",
      ],
    ],
  },
  ranges: {
    about:
      "Compares and merges files of genomic ranges, with the options and the output of bedtools. The files need not be sorted.",
    examples: [["See the options of one command", "ranges intersect --help"]],
  },
  "ranges intersect": {
    about: "Prints the parts of the ranges in <a> that overlap a range in <b>, like bedtools intersect.",
    examples: [["The peaks that overlap any feature", "ranges intersect peaks.bed genes.gtf -u"]],
  },
  "ranges subtract": {
    about: "Prints the ranges in <a> without the parts that overlap a range in <b>, like bedtools subtract.",
    examples: [
      ["Drop each peak that touches a blacklisted region", "ranges subtract peaks.bed blacklist.bed -A"],
    ],
  },
  "ranges closest": {
    about: "Prints each range in <a> with the nearest range in <b>, like bedtools closest.",
    examples: [
      ["Each peak's nearest feature, and its distance", "ranges closest peaks.bed genes.gtf -d -t first"],
    ],
  },
  "ranges merge": {
    about: "Joins ranges that overlap or touch into one, like bedtools merge.",
    examples: [
      [
        "Join peaks up to 100 bases apart, and list their names",
        "ranges merge peaks.bed -d 100 -c 4 -o collapse",
      ],
    ],
  },
  "ranges coverage": {
    about:
      "With two files, prints how much of each range in <a> the ranges in [b] cover, like bedtools coverage. With one file, prints its depth as bedGraph, like bedtools genomecov -bg.",
    examples: [["How much of each feature lies in peaks", "ranges coverage genes.gtf peaks.bed"]],
  },
  vcf: {
    about:
      "Converts VCF or BCF files to a Parquet table that keeps every INFO and FORMAT field, for queries with sql. To analyse the genotypes, use import instead.",
    examples: [
      ["One row for each variant", "vcf calls.vcf.gz calls.parquet"],
      [
        "One region, with a row for each variant and sample",
        "vcf calls.vcf.gz part.parquet --tidy --region chr1:1-5000000",
      ],
      ["Back to VCF", "vcf calls.parquet again.vcf.gz --to-vcf"],
    ],
  },
  lake: {
    about:
      "Keeps the variants of a growing cohort in a DuckLake: Parquet files with a catalog that records every change as a snapshot, so that earlier versions can still be queried.",
    examples: [["See the options of one command", "lake load --help"]],
  },
  "lake load": {
    about:
      "Adds the records of VCF or BCF files to a table, as one snapshot. The lake and the table are created if they do not exist.",
    examples: [["Add a batch of samples", "lake load cohort.ducklake variants batch1.vcf.gz --tidy"]],
  },
  "lake merge": {
    about:
      "Updates a table from VCF or BCF files. A record that matches a row of the table updates it, and any other is added.",
    examples: [["Apply corrected calls", "lake merge cohort.ducklake variants corrected.vcf.gz --tidy"]],
  },
  "lake tables": {
    about: "Lists the tables of a lake.",
    examples: [["List them", "lake tables cohort.ducklake"]],
  },
  "lake snapshots": {
    about: "Lists the snapshots of a lake: one for each change, with its version number.",
    examples: [["List them", "lake snapshots cohort.ducklake"]],
  },
  "lake files": {
    about: "Lists the Parquet files that hold a table, now or at an earlier snapshot.",
    examples: [["The files at snapshot 1", "lake files cohort.ducklake variants --at 1"]],
  },
  "lake sql": {
    about: "Runs an SQL query, in DuckDB's dialect, on the tables of a lake, and prints the result.",
    examples: [
      [
        "Count each sample's rows",
        'lake sql cohort.ducklake "SELECT SAMPLE_ID, count(*) FROM variants GROUP BY 1"',
      ],
      [
        "Query an earlier snapshot",
        'lake sql cohort.ducklake "SELECT count(*) FROM lake.variants AT (VERSION => 1)"',
      ],
    ],
  },
  geno: {
    about:
      "Converts GeneNetwork genotypes, from a .geno file or an LMDB store, to a package with the tables markers and genotypes. To run a GWAS, give the .geno file to gwas instead.",
    examples: [
      ["A .geno file", "geno BXD.geno bxd"],
      ["One version of a dataset in a store", "geno store bxd --dataset BXD --store-version 3"],
    ],
  },
};
