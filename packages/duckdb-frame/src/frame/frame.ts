import {
  type Batch,
  batchOf,
  batchRelation,
  type ColumnInput,
  defaultSession,
  type Execution,
  fieldNamed,
  type NamedType,
  orderedQuery,
  type Relation,
  type RunOptions,
  Selection,
  type Selector,
  type Session,
  selectRows,
  sql,
  toFloat64,
  toRows,
  toValues,
} from "../engine/index.js";

/** Where a frame's rows come from. */
export interface FrameSource {
  /** What `explain` and printing call it. */
  readonly label: string;
  /** Runs once in each execution that needs the rows. */
  open(execution: Execution): Promise<Relation>;
  /** Where they are known without reading data. */
  readonly fields?: readonly NamedType[];
  readonly rowCount?: number;
}

/** A lazy table with a defined row order. */
export class Frame<Row = Record<string, unknown>> {
  readonly session: Session;
  readonly #source: FrameSource;

  private constructor(source: FrameSource, session: Session) {
    this.#source = source;
    this.session = session;
  }

  /** A frame over rows that are only worked out when they are needed. */
  static fromSource<Row = Record<string, unknown>>(
    source: FrameSource,
    session = defaultSession(),
  ): Frame<Row> {
    return new Frame(source, session);
  }

  static fromRelation<Row = Record<string, unknown>>(
    relation: Relation,
    session?: Session,
    label = "query",
  ): Frame<Row> {
    const { fields, rowCount } = relation;
    return Frame.fromSource({ label, fields, rowCount, open: async () => relation }, session);
  }

  static fromBatch<Row = Record<string, unknown>>(batch: Batch, session?: Session): Frame<Row> {
    return Frame.fromRelation(batchRelation(batch), session, "data in memory");
  }

  /** The columns, where they are known without reading data. */
  get knownFields(): readonly NamedType[] | undefined {
    return this.#source.fields;
  }

  /** The number of rows, where it is known without reading data. */
  get knownRowCount(): number | undefined {
    return this.#source.rowCount;
  }

  /** The frame as SQL, valid for as long as the execution lasts. */
  toRelation(execution: Execution): Promise<Relation> {
    return execution.once(this, () => this.#source.open(execution));
  }

  select(...names: string[]): Frame {
    const pick = <F extends NamedType>(fields: readonly F[]): F[] =>
      names.map((name) => fieldNamed(fields, name));
    const open = async (execution: Execution): Promise<Relation> => {
      const relation = await this.toRelation(execution);
      return { ...relation, fields: pick(relation.fields) };
    };
    const fields = this.knownFields && pick(this.knownFields);
    return new Frame({ label: "select", open, fields, rowCount: this.knownRowCount }, this.session);
  }

  /** The rows at the given positions, in that order. */
  subset({ rows }: { rows?: Selector }): Frame<Row> {
    const known = this.knownRowCount === undefined ? undefined : Selection.of(rows, this.knownRowCount);
    const open = async (execution: Execution): Promise<Relation> => {
      const relation = await this.toRelation(execution);
      return selectRows(relation, known ?? Selection.of(rows, await countRows(execution, relation)));
    };
    return new Frame(
      { label: "subset", open, fields: this.knownFields, rowCount: known?.length },
      this.session,
    );
  }

  async fields(options?: RunOptions): Promise<readonly NamedType[]> {
    return (
      this.knownFields ??
      (await this.session.execute((execution) => this.toRelation(execution), options)).fields
    );
  }

  nrow(options?: RunOptions): Promise<number> {
    return this.session.execute(
      async (execution) => countRows(execution, await this.toRelation(execution)),
      options,
    );
  }

  /** All the rows, as the engine's columns. */
  toBatch(options?: RunOptions): Promise<Batch> {
    return this.session.execute(async (execution) => {
      const relation = await this.toRelation(execution);
      const { length, columns } = await execution.query(orderedQuery(relation));
      const { fields } = relation;
      return {
        length,
        names: fields.map(({ name }) => name),
        columns: fields.map(({ type }, i) => ({ ...columns[i], type })),
      };
    }, options);
  }

  async toRows(options?: RunOptions): Promise<Row[]> {
    return toRows(await this.toBatch(options));
  }

  async pull(name: string, options?: RunOptions): Promise<unknown[]> {
    return toValues((await this.select(name).toBatch(options)).columns[0]);
  }
}

async function countRows(execution: Execution, relation: Relation): Promise<number> {
  return (
    relation.rowCount ??
    toFloat64((await execution.query(sql`SELECT count(*) FROM (${relation.query})`)).columns[0])[0]
  );
}

export function frame(columns: Record<string, ColumnInput>, options: { session?: Session } = {}): Frame {
  return Frame.fromBatch(batchOf(columns), options.session);
}
