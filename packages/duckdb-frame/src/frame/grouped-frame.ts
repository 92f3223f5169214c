import type { Plan } from "../plan/plan.js";
import { takeInGroups } from "../verbs/groups.js";
import { filter, mutate } from "../verbs/mutate.js";
import { countBy, summarize } from "../verbs/summarize.js";
import type { Frame } from "./frame.js";
import type {
  ColumnDefinitions,
  Mutated,
  NameOf,
  RowFunction,
  Shaped,
  Summarized,
  SummaryDefinitions,
} from "./row-types.js";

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
    return this.#derive(takeInGroups(this.#plan, this.#keys, "sample", count, options.seed));
  }
}
