import { checkOptions, checkRunOptions, invalid, oneOf, type RunOptions } from "@duckomics/core";
import {
  type Batch,
  batchRelation,
  checkAxes,
  defaultSession,
  type Execution,
  type NamedType,
  type Relation,
  type Selector,
  type Session,
  toFields,
} from "../engine/index.js";
import { PRUDENCE_LEVELS, type Prudence, strictest } from "../fallback/prudence.js";
import type { Plan } from "../plan/plan.js";
import { storeRows } from "../plan/store.js";
import { arrange, type SortBy } from "../verbs/arrange.js";
import { bindCols, bindRows } from "../verbs/bind.js";
import { drop, type Placement, relocate, rename, select } from "../verbs/columns.js";
import { distinct } from "../verbs/distinct.js";
import { takeInGroups } from "../verbs/groups.js";
import { type JoinBy, type JoinKind, type JoinOptions, join } from "../verbs/join.js";
import { filter, mutate } from "../verbs/mutate.js";
import { type PivotLongerOptions, pivotLonger } from "../verbs/pivot-longer.js";
import { type PivotWiderOptions, pivotWider } from "../verbs/pivot-wider.js";
import { head, type SampleOptions, sample, slice, subset, tail } from "../verbs/rows.js";
import { type SetOperation, setOperation } from "../verbs/sets.js";
import type { SqlExpression } from "../verbs/sql-step.js";
import { countBy, summarize } from "../verbs/summarize.js";
import { type UnnestOptions, unnest, unpack } from "../verbs/unnest.js";
import type {
  AnyRow,
  ColumnDefinitions,
  Defined,
  Joined,
  Mutated,
  NameOf,
  Renamed,
  RowFunction,
  Shaped,
  Stacked,
  Summarized,
  SummaryDefinitions,
  Unnested,
} from "./row-types.js";
import { TableOutputs } from "./table-outputs.js";

/** @inline */
type By<Row, Other> = JoinBy<NameOf<Row>, NameOf<Other>> | undefined;
/** @inline */
type Suffix = readonly [string, string];
/** @inline */
type Suffixed<Ends extends Suffix> = JoinOptions & { suffix?: Ends };

/** Where a frame's rows come from. */
export interface FrameSource {
  /** What `explain` and printing call it. */
  readonly label: string;
  /** Runs once in each execution that needs the rows. */
  open(execution: Execution): Promise<Relation>;
  /** The same rows in memory, from a source that computes them in JavaScript and can spare them a table. */
  readonly collect?: (execution: Execution) => Promise<Batch>;
  /** Where they are known without reading data. */
  readonly fields?: readonly NamedType[];
  readonly rowCount?: number;
}

const checkSampleOptions = checkOptions<SampleOptions>()("seed", "replace");

const checkSeedOptions = checkOptions<{ seed?: number }>()("seed");

const checkLongerOptions = checkOptions<PivotLongerOptions>()("namesTo", "valuesTo", "dropMissing");

const checkWiderOptions = checkOptions<PivotWiderOptions>()(
  "namesFrom",
  "valuesFrom",
  "by",
  "prefix",
  "fill",
);

const checkUnnestOptions = checkOptions<UnnestOptions>()("keepEmpty");

const checkUnpackOptions = checkOptions<{ prefix?: string }>()("prefix");

const checkJoinOptions = checkOptions<JoinOptions>()("suffix", "missing");

/** A lazy table with a defined row order. A verb gives a new frame at once; only the async methods read data. */
export class Frame<Row = AnyRow> extends TableOutputs<Row> {
  #batch?: Batch;

  /** A frame over rows that are only computed when they are needed. */
  static fromSource<Row = AnyRow>(source: FrameSource, session = defaultSession()): Frame<Row> {
    const { label, fields, rowCount, collect } = source;
    const open: Plan["open"] = ({ execution }) => execution.once(source, () => source.open(execution));
    return new Frame(
      { label, inputs: [], fields: fields && toFields(fields), rowCount, open, collect },
      session,
    );
  }

  static fromRelation<Row = AnyRow>(relation: Relation, session?: Session, label = "query"): Frame<Row> {
    const { fields, rowCount } = relation;
    return Frame.fromSource({ label, fields, rowCount, open: async () => relation }, session);
  }

  static fromBatch<Row = AnyRow>(batch: Batch, session?: Session): Frame<Row> {
    const frame = Frame.fromRelation<Row>(batchRelation(batch), session, "data in memory");
    frame.#batch = batch;
    return frame;
  }

  /** The batch that `fromBatch` made this very frame of. It is no copy, and must not be changed. */
  get knownBatch(): Batch | undefined {
    return this.#batch;
  }

  /**
   * The same frame, with a limit on fallbacks that holds for all its steps and for frames made from it. Where two
   * frames are combined, the stricter limit holds.
   */
  withPrudence(prudence: Prudence): Frame<Row> {
    return this.#derive(this.plan, oneOf("prudence", prudence, PRUDENCE_LEVELS));
  }

  /** Computes the rows now and stores them, so that later verbs start from there. */
  async compute(options?: RunOptions): Promise<Frame<Row>> {
    const store = async (execution: Execution): Promise<Relation> =>
      storeRows(execution, await this.open(execution));
    const stored = await this.session.execute(store, checkRunOptions(options));
    return Frame.fromRelation<Row>(stored, this.session, "computed table").withPrudence(this.prudence);
  }

  /**
   * The rows for which the function gives a truthy value.
   *
   * @example
   * const min = 30;
   * variants.filter((d) => d.QUAL > min)
   */
  filter<Parameters extends object = object>(
    test: RowFunction<Row, Parameters> | SqlExpression,
    parameters?: Parameters,
  ): Frame<Row> {
    return this.#derive(filter(this.plan, test, { keys: [], parameters }));
  }

  /**
   * Adds or replaces columns, one after another.
   *
   * @example
   * exons.mutate({ width: (d) => d.end - d.start + 1, previous: win.lag("end") })
   */
  mutate<Columns extends ColumnDefinitions<Row, Parameters>, Parameters extends object = object>(
    columns: Columns,
    parameters?: Parameters,
  ): Frame<Mutated<Row, Columns>> {
    return this.#derive(mutate(this.plan, columns, { keys: [], parameters }));
  }

  /** As `mutate`, but keeps only the new columns. */
  transmute<Columns extends ColumnDefinitions<Row, Parameters>, Parameters extends object = object>(
    columns: Columns,
    parameters?: Parameters,
  ): Frame<Shaped<Row, Defined<Row, Columns>>> {
    return this.#derive(select(mutate(this.plan, columns, { keys: [], parameters }), Object.keys(columns)));
  }

  select<Name extends NameOf<Row>>(...names: Name[]): Frame<Shaped<Row, Pick<Row, Name>>> {
    return this.#derive(select(this.plan, names));
  }

  drop<Name extends NameOf<Row>>(...names: Name[]): Frame<Shaped<Row, Omit<Row, Name>>> {
    return this.#derive(drop(this.plan, names));
  }

  /** Renames columns where they stand, given as `{ old: "new" }`. */
  rename<const Renames extends { [Name in NameOf<Row>]?: string }>(
    renames: Renames & Record<Exclude<keyof Renames & string, keyof Row>, never>,
  ): Frame<Renamed<Row, Renames>> {
    return this.#derive(rename(this.plan, renames));
  }

  /** Moves columns to the front, or before or after another. */
  relocate(names: NameOf<Row> | readonly NameOf<Row>[], place: Placement<NameOf<Row>> = {}): Frame<Row> {
    return this.#derive(relocate(this.plan, listOf(names), place));
  }

  /** A stable sort, with missing values last and text in the order of its code points. */
  arrange(...by: SortBy<NameOf<Row>>[]): Frame<Row> {
    return this.#derive(arrange(this.plan, by));
  }

  /** Each different row once, where it first appears. Given names, only those columns are kept and compared. */
  distinct<Name extends NameOf<Row> = NameOf<Row>>(...names: Name[]): Frame<Shaped<Row, Pick<Row, Name>>> {
    return this.#derive(distinct(names.length > 0 ? select(this.plan, names) : this.plan));
  }

  head(count = 6): Frame<Row> {
    return this.#derive(head(this.plan, count));
  }

  tail(count = 6): Frame<Row> {
    return this.#derive(tail(this.plan, count));
  }

  /** As an array's `slice`: `end` is excluded, and a negative position counts from the end. */
  slice(start = 0, end?: number): Frame<Row> {
    return this.#derive(slice(this.plan, start, end));
  }

  /** The rows at the given positions, in that order. */
  subset(axes: { rows?: Selector }): Frame<Row> {
    return this.#derive(subset(this.plan, checkAxes(axes, "rows").rows));
  }

  /** Rows drawn at random, in the order drawn. Without `replace`, there are no more than the frame has. */
  sample(count: number, options: SampleOptions = {}): Frame<Row> {
    return this.#derive(sample(this.plan, count, checkSampleOptions(options)));
  }

  groupBy<Key extends NameOf<Row>>(...keys: Key[]): GroupedFrame<Row, Key> {
    return new GroupedFrame(this.plan, keys, (plan) => this.#derive(plan));
  }

  /** One row that sums up the whole frame. */
  summarize<Columns extends SummaryDefinitions<Row, Parameters>, Parameters extends object = object>(
    columns: Columns,
    parameters?: Parameters,
  ): Frame<Summarized<Row, never, Columns>> {
    return this.#derive(summarize(this.plan, columns, { keys: [], parameters }));
  }

  /** The number of rows with each combination of the keys, as `n`. */
  count<Key extends NameOf<Row> = never>(...keys: Key[]): Frame<Shaped<Row, Pick<Row, Key> & { n: number }>> {
    return this.#derive(countBy(this.plan, [...new Set(keys)]));
  }

  /** Turns columns into rows of a name and a value. */
  pivotLonger<Name extends NameOf<Row>, NamesTo extends string = "name", ValuesTo extends string = "value">(
    names: Name | readonly Name[],
    options: PivotLongerOptions<NamesTo, ValuesTo> = {},
  ): Frame<Shaped<Row, Omit<Row, Name> & Record<NamesTo, string> & Record<ValuesTo, Row[Name]>>> {
    return this.#derive(pivotLonger(this.plan, listOf(names), checkLongerOptions(options)));
  }

  /** Turns rows of a name and a value into columns, in the order in which the names first appear. */
  pivotWider(options: PivotWiderOptions<NameOf<Row>>): Frame {
    return this.#derive(pivotWider(this.plan, checkWiderOptions(options)));
  }

  /** A row for each item of a list column. Several are walked in step. */
  unnest<Name extends NameOf<Row>>(
    names: Name | readonly Name[],
    options: UnnestOptions = {},
  ): Frame<Unnested<Row, Name>> {
    return this.#derive(unnest(this.plan, listOf(names), checkUnnestOptions(options)));
  }

  /** A column for each member of a struct column. */
  unpack(name: NameOf<Row>, options: { prefix?: string } = {}): Frame {
    return this.#derive(unpack(this.plan, name, checkUnpackOptions(options).prefix ?? ""));
  }

  /** Each pair of matching rows. Without `by`, the columns that both frames have are matched. */
  innerJoin<Other, const Keys extends By<Row, Other> = undefined, const Ends extends Suffix = ["_x", "_y"]>(
    other: Frame<Other>,
    by?: Keys,
    options?: Suffixed<Ends>,
  ): Frame<Joined<Row, Other, Keys, "inner", Ends>> {
    return this.#join("inner", other, by, options);
  }

  /** As `innerJoin`, and keeps this frame's rows that match nothing. */
  leftJoin<Other, const Keys extends By<Row, Other> = undefined, const Ends extends Suffix = ["_x", "_y"]>(
    other: Frame<Other>,
    by?: Keys,
    options?: Suffixed<Ends>,
  ): Frame<Joined<Row, Other, Keys, "left", Ends>> {
    return this.#join("left", other, by, options);
  }

  /** As `innerJoin`, followed by the other frame's rows that match nothing. */
  rightJoin<Other, const Keys extends By<Row, Other> = undefined, const Ends extends Suffix = ["_x", "_y"]>(
    other: Frame<Other>,
    by?: Keys,
    options?: Suffixed<Ends>,
  ): Frame<Joined<Row, Other, Keys, "right", Ends>> {
    return this.#join("right", other, by, options);
  }

  /** As `leftJoin`, followed by the other frame's rows that match nothing. */
  fullJoin<Other, const Keys extends By<Row, Other> = undefined, const Ends extends Suffix = ["_x", "_y"]>(
    other: Frame<Other>,
    by?: Keys,
    options?: Suffixed<Ends>,
  ): Frame<Joined<Row, Other, Keys, "full", Ends>> {
    return this.#join("full", other, by, options);
  }

  /** The rows that have a match. */
  semiJoin<Other>(other: Frame<Other>, by?: By<Row, Other>, options?: JoinOptions): Frame<Row> {
    return this.#join("semi", other, by, options);
  }

  /** The rows that have no match. */
  antiJoin<Other>(other: Frame<Other>, by?: By<Row, Other>, options?: JoinOptions): Frame<Row> {
    return this.#join("anti", other, by, options);
  }

  /** Every pair of rows. */
  crossJoin<Other, const Ends extends Suffix = ["_x", "_y"]>(
    other: Frame<Other>,
    options?: { suffix?: Ends },
  ): Frame<Joined<Row, Other, [], "cross", Ends>> {
    return this.#join("cross", other, [], options);
  }

  /** The different rows of both frames. */
  union(other: Frame<Row>): Frame<Row> {
    return this.#set("union", other);
  }

  /** The different rows that the other frame has too. */
  intersect(other: Frame<Row>): Frame<Row> {
    return this.#set("intersect", other);
  }

  /** The different rows that the other frame lacks. */
  setdiff(other: Frame<Row>): Frame<Row> {
    return this.#set("setdiff", other);
  }

  /** The different rows that only one of the frames has. */
  symdiff(other: Frame<Row>): Frame<Row> {
    return this.#set("symdiff", other);
  }

  /**
   * Adds the rows of other frames. Columns are matched by name, and are missing where a frame lacks them.
   *
   * Integers widen, integers and fractions give `float64`, and factors pool their levels. It is an error if that
   * would round an integer, or mix numbers with text.
   */
  bindRows<Other>(...others: Frame<Other>[]): Frame<Stacked<Row, Other>> {
    return this.#with(others, bindRows);
  }

  /** Adds the columns of other frames, which must have as many rows. */
  bindCols<Other>(other: Frame<Other>): Frame<Shaped<Row & Other, Row & Other>>;
  bindCols(...others: Frame[]): Frame;
  bindCols(...others: Frame[]): Frame {
    return this.#with(others, bindCols);
  }

  #derive(plan: Plan, prudence = this.prudence): Frame {
    return new Frame(plan, this.session, prudence);
  }

  #with(others: readonly Frame[], combine: (plans: Plan[]) => Plan): Frame {
    if (!others.every((other) => other instanceof Frame))
      throw invalid("A frame can only be combined with frames.", "Wrap the data with frame().");
    const frames = [this, ...others];
    return this.#derive(
      combine(frames.map(({ plan }) => plan)),
      strictest(frames.map(({ prudence }) => prudence)),
    );
  }

  #join(kind: JoinKind, other: Frame, by: JoinBy | undefined, options?: JoinOptions): Frame {
    return this.#with([other], ([left, right]) => join(kind, left, right, by, checkJoinOptions(options)));
  }

  #set(operation: SetOperation, other: Frame): Frame {
    return this.#with([other], ([left, right]) => setOperation(operation, left, right));
  }
}

/** A frame split by the values of some columns. Grouping holds for one verb, which gives a plain frame. */
export class GroupedFrame<Row, Key extends NameOf<Row>> {
  readonly #plan: Plan;
  readonly #keys: readonly string[];
  readonly #derive: (plan: Plan) => Frame;

  /** Made by `Frame.groupBy`. */
  constructor(plan: Plan, keys: readonly string[], derive: (plan: Plan) => Frame) {
    this.#plan = plan;
    this.#keys = [...new Set(keys)];
    this.#derive = derive;
  }

  /**
   * One row for each group, sorted by the keys.
   *
   * @example
   * genes.groupBy("chrom").summarize({ n: agg.count(), depth: agg.mean("depth") })
   */
  summarize<Columns extends SummaryDefinitions<Row, Parameters>, Parameters extends object = object>(
    columns: Columns,
    parameters?: Parameters,
  ): Frame<Summarized<Row, Key, Columns>> {
    return this.#derive(summarize(this.#plan, columns, { keys: this.#keys, parameters }));
  }

  /** The number of rows in each group, as `n`. */
  count(): Frame<Shaped<Row, Pick<Row, Key> & { n: number }>> {
    return this.#derive(countBy(this.#plan, this.#keys));
  }

  /** As `Frame.mutate`, with aggregates and window functions taken within each group. */
  mutate<Columns extends ColumnDefinitions<Row, Parameters>, Parameters extends object = object>(
    columns: Columns,
    parameters?: Parameters,
  ): Frame<Mutated<Row, Columns>> {
    return this.#derive(mutate(this.#plan, columns, { keys: this.#keys, parameters }));
  }

  /**
   * As `Frame.filter`, with aggregates and window functions taken within each group.
   *
   * @example
   * genes.groupBy("chrom").filter((d, $) => d.depth > $.mean, { mean: agg.mean("depth") })
   */
  filter<Parameters extends object = object>(
    test: RowFunction<Row, Parameters>,
    parameters?: Parameters,
  ): Frame<Row> {
    return this.#derive(filter(this.#plan, test, { keys: this.#keys, parameters }));
  }

  /** The first rows of each group. */
  head(count = 6): Frame<Row> {
    return this.#derive(takeInGroups(this.#plan, this.#keys, "head", count));
  }

  /** The last rows of each group. */
  tail(count = 6): Frame<Row> {
    return this.#derive(takeInGroups(this.#plan, this.#keys, "tail", count));
  }

  /** Up to `count` rows of each group, drawn without replacement. */
  sample(count: number, options: { seed?: number } = {}): Frame<Row> {
    return this.#derive(
      takeInGroups(this.#plan, this.#keys, "sample", count, checkSeedOptions(options).seed),
    );
  }
}

function listOf(names: string | readonly string[]): readonly string[] {
  return typeof names === "string" ? [names] : [...new Set(names)];
}
