import { inspect } from "node:util";
import {
  asStage,
  checkOptions,
  checkRunOptions,
  invalid,
  type RunOptions,
  runOptions,
} from "@duckomics/core";
import { DuckDBMatrix } from "@duckomics/duckdb-array";
import type { Frame } from "@duckomics/duckdb-frame";
import { checkAxes, Selection, type Selector, type Session } from "@duckomics/duckdb-frame/engine";
import { GRanges, type OverlapOptions } from "@duckomics/duckdb-granges";
import type { NamesOrPositions } from "@duckomics/single-cell";
import { isNameQuery } from "@duckomics/single-cell/internal";
import {
  type Assay,
  type AssayInput,
  alignParts,
  checkExperimentInit,
  type ExperimentInit,
  type ExperimentParts,
  isFromParts,
} from "./experiment-parts.js";
import { AXIS_NOUNS, type Axis, type AxisFilter, findPositions } from "./find-positions.js";
import { matchParts } from "./match/match-parts.js";
import { formatOutline, type Outline } from "./outline.js";
import { namesOrPositions, subsetNames } from "./parts/aligned-table.js";
import { recountAlleles } from "./parts/allele-counts.js";
import { type Metadata, realizeAll } from "./parts/metadata.js";
import { mapNamed, mapNamedAsync, partOf, withEntry } from "./parts/named.js";
import { parseRegion } from "./parts/region.js";
import { markBare, type RowRanges } from "./parts/row-ranges.js";
import { TableAssay } from "./parts/table-assay.js";

/**
 * Matrices of features by samples, with a table of annotations along each axis. It is immutable, and the same
 * whether its parts are on disk or in memory.
 */
export class SummarizedExperiment {
  readonly shape: readonly [features: number, samples: number];
  readonly #parts: ExperimentParts;

  constructor(init: ExperimentInit = {}) {
    // A subclass has parts of its own.
    if (new.target === SummarizedExperiment && !isFromParts(init)) checkExperimentInit(init);
    const { shape, parts } = alignParts(matchParts(init));
    this.shape = shape;
    this.#parts = parts;
  }

  /** The `model` of its data package. */
  get model(): string {
    return this.#parts.rowRanges ? "ranged_summarized_experiment" : "summarized_experiment";
  }

  /** Everything in it, in a form that its constructor accepts. */
  get parts(): ExperimentParts {
    return this.#parts;
  }

  get session(): Session {
    return this.#parts.session;
  }

  get rowData(): Frame {
    return this.#parts.rowData;
  }

  /** Where the features lie, if that is known, with the row names as names and `rowData` as metadata. */
  get rowRanges(): RowRanges | undefined {
    const { rowRanges, rowData, rowNames } = this.#parts;
    return rowRanges?.withMcols(rowData).withNames(rowNames);
  }

  get colData(): Frame {
    return this.#parts.colData;
  }

  get metadata(): Metadata {
    return this.#parts.metadata;
  }

  get assayNames(): string[] {
    return [...this.#parts.assays.keys()];
  }

  /** An assay by name or position; by default the first. */
  assay(name: string | number = 0): DuckDBMatrix {
    const assay = partOf(this.#parts.assays, name, "assay");
    if (assay instanceof DuckDBMatrix) return assay;
    throw invalid(`The assay ${JSON.stringify(name)} is a table. Use tableAssay().`);
  }

  tableAssay(name: string | number = 0): TableAssay {
    const assay = partOf(this.#parts.assays, name, "assay");
    if (assay instanceof TableAssay) return assay;
    throw invalid(`The assay ${JSON.stringify(name)} is a matrix. Use assay().`);
  }

  /** The features' names; if they have none, their positions as text. */
  rowNames(options?: RunOptions): Promise<string[]> {
    return namesOrPositions(this.#parts.rowNames, this.shape[0], checkRunOptions(options));
  }

  /** The samples' names; if they have none, their positions as text. */
  colNames(options?: RunOptions): Promise<string[]> {
    return namesOrPositions(this.#parts.colNames, this.shape[1], checkRunOptions(options));
  }

  /**
   * A copy with some parts replaced. Their rows are matched to the axes by name.
   *
   * @example
   * experiment.with({ colData: experiment.colData.mutate({ treated: (d) => d.dose > 0 }) })
   */
  with(changes: ExperimentInit): this {
    const Experiment = this.constructor as new (init: ExperimentInit) => this;
    const { parts } = this;
    checkOptions<Record<string, unknown>>()(...(Object.keys({ rowRanges: true, ...parts }) as never))(
      changes as object as Record<string, unknown>,
    );
    return new Experiment({ ...parts, ...matchParts(changes, parts) });
  }

  /** A copy with an assay added or replaced, or removed by passing `undefined`. */
  withAssay(name: string, assay: AssayInput | undefined): this {
    return this.with({ assays: withEntry<AssayInput>(this.#parts.assays, name, assay) });
  }

  /** Chooses features and samples by 0-based position, in every part alike. It reads no data. */
  subset(axes: { rows?: Selector; cols?: Selector }): this;
  /** With names or a pattern, it has to read the names, so it gives a promise. Genes also answer to their symbols. */
  subset(axes: { rows?: NamesOrPositions; cols?: NamesOrPositions }): Promise<this>;
  subset(axes: { rows?: NamesOrPositions; cols?: NamesOrPositions }): this | Promise<this> {
    const { rows, cols } = checkAxes(axes, "rows", "cols");
    if (isNameQuery(rows)) return this.filter({ rows }).then((chosen) => chosen.subset({ cols }));
    if (isNameQuery(cols)) return this.subset({ rows }).filter({ cols });
    return this.with(
      this.subsetParts(Selection.of(rows, this.shape[0]), Selection.of(cols, this.shape[1], "columns")),
    );
  }

  /**
   * Chooses features and samples by name or pattern, or by a row function over `rowData` or `colData`.
   *
   * @example
   * await experiment.filter({ rows: ["TP53", "MYC"], cols: (d, $) => d.age > $.min }, { min: 40 })
   */
  async filter(
    axes: { rows?: AxisFilter; cols?: AxisFilter },
    params?: Record<string, unknown>,
    options?: RunOptions,
  ): Promise<this> {
    const { rows, cols } = checkAxes(axes, "rows", "cols");
    checkRunOptions(options);
    const find = async (filter: AxisFilter | undefined, axis: Axis): Promise<number[] | undefined> => {
      const names = (): Promise<string[]> => this[`${axis}Names`](options);
      const along = {
        noun: AXIS_NOUNS[axis],
        names,
        nameTable: this.#parts[`${axis}Names`],
        table: this[`${axis}Data`],
      };
      return filter === undefined ? undefined : findPositions(filter, along, params, options);
    };
    return this.subset({ rows: await find(rows, "row"), cols: await find(cols, "col") });
  }

  /**
   * Chooses the features that overlap some ranges, or a region as text.
   *
   * @example
   * await experiment.subsetByOverlaps("chr22:17,000,000-18,000,000")
   */
  async subsetByOverlaps(
    region: GRanges | string,
    options: OverlapOptions & RunOptions & { invert?: boolean } = {},
  ): Promise<this> {
    const { invert, ...overlap } = GRanges.checkSubsetOptions(options);
    const { rowRanges } = this.#parts;
    if (!rowRanges) throw invalid("The experiment has no rowRanges.");
    const subject =
      typeof region === "string" ? await parseRegion(region, rowRanges, runOptions(options)) : region;
    const overlaps = await rowRanges.overlapsAny(subject, overlap);
    return this.subset({ rows: invert ? overlaps.map((hit) => !hit) : overlaps });
  }

  /** A copy in memory, which no longer depends on any file. */
  async realize(options: RunOptions = {}): Promise<this> {
    return this.with(await this.realizeParts(checkRunOptions(options)));
  }

  /** Its shape, and the names of its parts. It reads no data. */
  outline(): Outline {
    const columns = (table: Frame): string[] | undefined => table.knownFields?.map((field) => field.name);
    return {
      model: this.model,
      shape: this.shape,
      parts: {
        assays: this.assayNames,
        rowData: columns(this.rowData),
        ...(this.#parts.rowRanges && { rowRanges: [this.#parts.rowRanges.constructor.name] }),
        colData: columns(this.colData),
        metadata: Object.keys(this.metadata),
      },
    };
  }

  toString(): string {
    return formatOutline(this.outline());
  }

  [inspect.custom](): string {
    return this.toString();
  }

  /** A subclass adds its own parts to the result. */
  protected subsetParts(rows: Selection, cols: Selection): ExperimentInit {
    const { assays, rowNames, colNames, rowData, rowRanges, colData } = this.#parts;
    const chosen = mapNamed(assays, (assay) => assay.subset({ rows, cols }));
    return {
      assays: chosen,
      rowNames: subsetNames(rowNames, rows),
      colNames: subsetNames(colNames, cols),
      rowData: cols.isAll
        ? rowData.subset({ rows })
        : recountAlleles(rowData.subset({ rows }), chosen.get("dosage")),
      rowRanges: rowRanges && markBare(rowRanges.subset({ rows })),
      colData: colData.subset({ rows: cols }),
    };
  }

  /** Reads all of `parts`. A subclass adds any part that is not a frame and has no `realize` method. */
  protected async realizeParts(options: RunOptions): Promise<ExperimentInit> {
    const { assays, rowRanges, ...others } = this.parts;
    return {
      assays: await mapNamedAsync<Assay, Assay>(assays, (assay, name) =>
        assay.realize(asStage(options, `Loading ${name}`)),
      ),
      rowRanges: rowRanges && markBare(await rowRanges.realize(runOptions(options))),
      ...(await realizeAll(others, options)),
    };
  }
}
