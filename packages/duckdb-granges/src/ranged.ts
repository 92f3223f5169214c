import { Frame } from "@duckomics/duckdb-frame";
import {
  type Execution,
  fieldNamed,
  type Relation,
  type RunOptions,
  Selection,
  type Selector,
  type Session,
} from "@duckomics/duckdb-frame/engine";
import { invalid } from "./table/arguments.js";
import {
  countRows,
  nameOutputs,
  type Opener,
  outputsOf,
  type RangeTable,
  relationOf,
  subsetTable,
} from "./table/range-table.js";
import type { Seqinfo, SeqStyle } from "./table/seqinfo.js";
import { renameSeqlevels, withSeqinfo, withSeqStyle } from "./verbs/sequences.js";

/** What `GRanges` and `GRangesList` share: ordered rows with names, metadata and seqinfo. */
export abstract class Ranged<Table extends RangeTable = RangeTable> {
  readonly session: Session;
  /** The number of rows, where it is known without reading data. */
  readonly knownLength?: number;
  readonly #open: Opener<Table>;

  /** @internal */
  constructor(open: Opener<Table>, session: Session, knownLength?: number) {
    this.#open = open;
    this.session = session;
    this.knownLength = knownLength;
  }

  /** @internal */
  toTable(execution: Execution): Promise<Table> {
    return execution.once(this, () => this.#open(execution));
  }

  /** The number of ranges, or of a list's elements. */
  async length(options?: RunOptions): Promise<number> {
    return this.knownLength ?? this.compute((table, execution) => countRows(execution, table), options);
  }

  seqinfo(options?: RunOptions): Promise<Seqinfo> {
    return this.compute((table) => table.seqinfo, options);
  }

  /** The names, if there are any. */
  async names(options?: RunOptions): Promise<string[] | undefined> {
    if (!(await this.compute((table) => table.named, options))) return undefined;
    const names = this.frameOf((table) => relationOf(table, nameOutputs(table)), this.knownLength);
    return (await names.pull("names", options)) as string[];
  }

  /** The metadata columns. */
  mcols(): Frame {
    return this.frameOf((table) => relationOf(table, outputsOf(table.metadata)), this.knownLength);
  }

  /** Keeps only these metadata columns. */
  select(...names: string[]): this {
    const pick = (table: Table): Table => ({
      ...table,
      metadata: names.map((name) => fieldNamed(table.metadata, name)),
    });
    return this.derive(pick, this.knownLength);
  }

  /** The rows at the given positions, in that order. */
  subset({ rows }: { rows?: Selector }): this {
    if (rows === undefined) return this;
    const known = this.knownLength === undefined ? undefined : Selection.of(rows, this.knownLength, "ranges");
    return this.derive((table, execution) => subsetTable(execution, table, known ?? rows), known?.length);
  }

  /** Sets the order, lengths and genome of sequences. Any that it leaves out follow as they were. */
  withSeqinfo(seqinfo: Seqinfo): this {
    return this.derive(withSeqinfo(seqinfo), this.knownLength);
  }

  /** Converts between `chr1` and `1`, and between `chrM` and `MT`. Scaffolds keep their names. */
  withSeqStyle(style: SeqStyle): this {
    return this.derive(withSeqStyle(style), this.knownLength);
  }

  /** Renames sequences, given as `{ old: "new" }`. */
  renameSeqlevels(names: Readonly<Record<string, string>>): this {
    const renames = new Map(Object.entries(names));
    return this.derive(
      renameSeqlevels((name) => renames.get(name) ?? name),
      this.knownLength,
    );
  }

  /** @internal */
  protected derive(
    step: (table: Table, execution: Execution) => Table | Promise<Table>,
    length?: number,
  ): this {
    const Self = this.constructor as new (open: Opener<Table>, session: Session, length?: number) => this;
    return new Self(this.opener(step), this.session, length);
  }

  /** @internal */
  protected opener<T>(step: (table: Table, execution: Execution) => T | Promise<T>): Opener<T> {
    return async (execution) => step(await this.toTable(execution), execution);
  }

  /** @internal */
  protected compute<T>(
    step: (table: Table, execution: Execution) => T | Promise<T>,
    options?: RunOptions,
  ): Promise<T> {
    return this.session.execute(this.opener(step), options);
  }

  /** @internal */
  protected frameOf<Row = Record<string, unknown>>(
    step: (table: Table, execution: Execution) => Relation | Promise<Relation>,
    rowCount?: number,
  ): Frame<Row> {
    return Frame.fromSource<Row>(
      { label: "genomic ranges", open: this.opener(step), rowCount },
      this.session,
    );
  }
}

/** Makes a verb of two tables into a verb of the first. */
export function against<Table extends RangeTable, Result>(
  other: Ranged,
  verb: (x: Table, y: RangeTable, execution: Execution) => Promise<Result>,
): (table: Table, execution: Execution) => Promise<Result> {
  if (!(other instanceof Ranged)) throw notRanges();
  return async (table, execution) => {
    const second = await other.toTable(execution);
    if ("inner" in second) throw notRanges();
    return verb(table, second, execution);
  };
}

function notRanges(): Error {
  return invalid(
    "The other side must be a GRanges.",
    "Make one with granges() or await readRanges(), or from a GRangesList with unlist().",
  );
}
