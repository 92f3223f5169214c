import {
  checkOptions,
  invalid,
  isUrl,
  type RunOptions,
  readWhole,
  type WriteOptions,
  writeAtomically,
} from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import {
  copyToParquet,
  defaultSession,
  type Execution,
  type NamedType,
  type OpenOptions,
  orderedQuery,
  type Relation,
  type Session,
} from "@duckomics/duckdb-frame/engine";
import { fieldsOf, type GenoInfo, TABLES } from "../parquet/tables.js";
import { joinRelation, openPhenotypes } from "./phenotypes.js";
import { foreignToQtl2, type Qtl2Options, writeQtl2 } from "./qtl2.js";
import { callsRelation, MEAN_FIELDS, markersRelation, meanDosageRelation } from "./relations.js";
import type { GenoCall, GenoMarker, GenoMean } from "./rows.js";
import { type GenoSlice, type PanelSlice, resolveSlice } from "./slice.js";
import { openPanel, type StoredPanel } from "./stored-panel.js";
import { queryViews, saveViews } from "./views.js";

export interface OpenGenoOptions extends OpenOptions, WriteOptions {
  /** A DuckDB file, new or not, that gets the two views too, for any DuckDB client to use. */
  database?: string;
}

export interface GenoCallsOptions extends GenoSlice {
  /** Adds each marker's `chr`, `cM` and `Mb`. */
  long?: boolean;
}

export interface GenoJoinOptions extends GenoCallsOptions {
  /** The phenotypes' column of strain names. By default their first. */
  by?: string;
}

const SLICE = ["dataset", "markers", "chr", "Mb", "cM", "samples"] as const;
const checkSlice = checkOptions<GenoSlice>()(...SLICE);
const checkQtl2Options = checkOptions<Qtl2Options>()(
  ...SLICE,
  "crossType",
  "phenotypes",
  "by",
  "sex",
  "direction",
  "overwrite",
);

/**
 * Opens one or more packages that `genoToParquet` wrote, by path or URL. An object gives each the `dataset_id` of its key.
 *
 * @example
 * const panels = await openGeno(["bxd", "axb"]);
 * await panels.meanDosage({ chr: "1", Mb: [50, 60] }).toRows();
 */
export async function openGeno(
  paths: string | readonly string[] | Readonly<Record<string, string>>,
  options: OpenGenoOptions = {},
): Promise<GenoPanels> {
  checkOptions<OpenGenoOptions>()("session", "database", "overwrite")(options);
  const { database, overwrite, ...opening } = options;
  const { session = defaultSession() } = opening;
  const isNamed = typeof paths !== "string" && !Array.isArray(paths);
  const panels: StoredPanel[] = [];
  for (const [alias, dir] of Object.entries(typeof paths === "string" ? [paths] : paths)) {
    if (database !== undefined && isUrl(dir))
      throw invalid(
        "The option database needs a panel on a local disk, and not a URL.",
        "Download the package first.",
      );
    const panel = await readWhole([dir], () => openPanel(dir, opening, isNamed ? alias : undefined));
    const duplicate = panels.find(({ info }) => info.datasetId === panel.info.datasetId);
    if (duplicate) {
      const problem = `${duplicate.dir} and ${panel.dir} are both the dataset ${JSON.stringify(duplicate.info.datasetId)}.`;
      const remedy =
        "Name each, as in openGeno({ old: path, new: path }), or convert one with another datasetId.";
      throw invalid(problem, remedy);
    }
    panels.push(panel);
  }
  if (panels.length === 0) throw invalid("There is no panel to open.");
  if (database !== undefined) {
    await session.execute((execution) => saveViews(execution, panels, database, options), options);
  }
  return new GenoPanels(panels, session);
}

/** Open panels. Rows come panel by panel, and within one in the order of its source. */
export class GenoPanels {
  readonly session: Session;
  readonly #panels: readonly StoredPanel[];

  /** @internal Made by `openGeno`. */
  constructor(panels: readonly StoredPanel[], session: Session) {
    this.#panels = panels;
    this.session = session;
  }

  /** Each panel's samples, symbols, `@` lines and comments. */
  get info(): GenoInfo[] {
    return this.#panels.map(({ info }) => info);
  }

  /** The rows of `markers_latest` in a slice. */
  markers(slice: GenoSlice = {}): Frame<GenoMarker> {
    return this.#frame("markers", checkSlice(slice), markersRelation, fieldsOf(TABLES.markers));
  }

  /** The rows of `genotypes_latest` in a slice, such as `{ markers: "rs123" }` or `{ chr: "1", Mb: [50, 60] }`. */
  genotypes(options: GenoCallsOptions = {}): Frame<GenoCall> {
    const { long } = checkOptions<GenoCallsOptions>()(...SLICE, "long")(options);
    const fields = fieldsOf(long ? TABLES.genotypes_long : TABLES.genotypes);
    return this.#frame("genotypes", options, (slices) => callsRelation(slices, long), fields);
  }

  /** Each marker of a slice with the mean of its dosages, and their number. */
  meanDosage(slice: GenoSlice = {}): Frame<GenoMean> {
    return this.#frame("mean dosage", checkSlice(slice), meanDosageRelation, MEAN_FIELDS);
  }

  /** The calls of a slice with the other columns of the phenotype rows whose strain is exactly their sample. */
  joinPhenotypes(phenotypes: Frame, options: GenoJoinOptions = {}): Frame {
    const { by, long } = checkOptions<GenoJoinOptions>()(...SLICE, "long", "by")(options);
    return this.#frame("genotypes with phenotypes", options, async (slices, execution) =>
      joinRelation(slices, await openPhenotypes(execution, phenotypes, by, slices), long),
    );
  }

  /** One SELECT over the views `markers_latest` and `genotypes_latest`, and over `tables` by their keys. */
  sql<Row = Record<string, unknown>>(text: string, tables: Record<string, Frame> = {}): Frame<Row> {
    const open = (execution: Execution): Promise<Relation> =>
      queryViews(execution, this.#panels, text, tables);
    return Frame.fromSource({ label: "SQL over genotypes", open }, this.session);
  }

  /** Writes the calls of a slice as one Parquet file. */
  async exportParquet(
    file: string,
    options: GenoCallsOptions & RunOptions & WriteOptions = {},
  ): Promise<void> {
    const { overwrite, ...slice } = checkOptions<typeof options>()(...SLICE, "long", "overwrite")(options);
    return writeAtomically(file, { ...options, kind: "file" }, async (staging) => {
      await using execution = this.session.begin(options);
      const calls = await this.genotypes(slice).toRelation(execution);
      await execution.run(copyToParquet(orderedQuery(calls), staging));
    });
  }

  /** Writes a slice of one panel as a folder for R/qtl2, which reads it with `read_cross2("dir/control.json")`. */
  async exportQtl2(dir: string, options: Qtl2Options = {}): Promise<void> {
    checkQtl2Options(options);
    return writeAtomically(
      dir,
      { ...options, kind: "folder", foreignEntries: foreignToQtl2 },
      async (staging) => {
        await using execution = this.session.begin(options);
        const slices = await resolveSlice(execution, this.#panels, options);
        if (slices.length > 1) throw invalid("R/qtl2 takes one panel.", "Set dataset.");
        await writeQtl2(execution, slices[0], staging, options);
      },
    );
  }

  #frame<Row>(
    label: string,
    { dataset, markers, chr, Mb, cM, samples }: GenoSlice,
    build: (slices: PanelSlice[], execution: Execution) => Relation | Promise<Relation>,
    fields?: readonly NamedType[],
  ): Frame<Row> {
    // A copy, since the caller may change its object before the frame is read.
    const slice = structuredClone({ dataset, markers, chr, Mb, cM, samples });
    const open = async (execution: Execution): Promise<Relation> =>
      build(await resolveSlice(execution, this.#panels, slice), execution);
    return Frame.fromSource({ label, fields, open }, this.session);
  }
}
