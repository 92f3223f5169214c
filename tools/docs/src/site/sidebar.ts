import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { DefaultTheme } from "vitepress";

interface Section {
  text: string;
  folder: string;
  /** Its pages in reading order, separated by spaces. */
  pages: string;
}

/** A page that is not named here is added to the last section of its folder. */
const SECTIONS: readonly Section[] = [
  { text: "Tutorials", folder: "tutorials", pages: "single-cell bulk eqtl" },
  { text: "Data in and out", folder: "how-to", pages: "import-counts import-genotypes query export remote" },
  {
    text: "Single cells and expression",
    folder: "how-to",
    pages: "analyze view cell-types compare droplets single-cell-steps clustering plots",
  },
  { text: "Genetics", folder: "how-to", pages: "gwas qtl genotype-methods vcf ducklake genenetwork" },
  { text: "Data in code", folder: "how-to", pages: "experiments combine multi-omics tables matrices ranges" },
  { text: "Other languages and machines", folder: "how-to", pages: "python cluster" },
  { text: "Coming from", folder: "coming-from", pages: "scanpy seurat bioconductor dplyr plink bedtools" },
  { text: "Reference", folder: "reference", pages: "commands api settings methods limits" },
  { text: "Speed and size", folder: ".", pages: "benchmarks" },
  { text: "Build on duckomics", folder: "extending", pages: "package engine layouts" },
  { text: "Packages", folder: "packages", pages: "integration core numerics datapackage" },
  { text: "Contributing", folder: "contributing", pages: "architecture development" },
];

/** The sidebar for the pages under `root`, each listed by its title. */
export function sidebar(root: string): DefaultTheme.SidebarItem[] {
  return SECTIONS.map((section, i) => {
    const files = [...section.pages.split(" "), ...unnamedPages(root, section)]
      .map((name) => join(section.folder, `${name}.md`))
      .filter((file) => existsSync(join(root, file)));
    const items = files.map((file) => ({ text: titleOf(join(root, file)), link: `/${file}` }));
    return { text: section.text, collapsed: i > 0, items };
  });
}

function unnamedPages(root: string, section: Section): string[] {
  const sections = SECTIONS.filter(({ folder }) => folder === section.folder);
  if (section !== sections.at(-1)) return [];
  const named = ["index", ...sections.flatMap(({ pages }) => pages.split(" "))];
  return readdirSync(join(root, section.folder))
    .flatMap((file) => /^(.*)\.md$/.exec(file)?.[1] ?? [])
    .filter((name) => !named.includes(name));
}

function titleOf(file: string): string {
  const title = /^# (.+)/m.exec(readFileSync(file, "utf8"))?.[1];
  if (!title) throw new Error(`${file} has no title. Start it with a line such as "# Import counts".`);
  return title.replaceAll("`", "");
}
