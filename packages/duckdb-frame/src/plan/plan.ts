import {
  type Batch,
  cast,
  type Execution,
  type Field,
  type NamedType,
  outputsOf,
  project,
  type Relation,
  sql,
  withPositions,
} from "../engine/index.js";
import type { Prudence } from "../fallback/prudence.js";
import { sharesSelect } from "./project.js";
import { storeRows } from "./store.js";

/**
 * DuckDB plans nested queries in quadratic time, and refuses a few hundred. So at this depth the rows are stored, and
 * the steps that follow start from them.
 */
const MAX_NESTED_STEPS = 64;

/** Names of columns. `undefined` stands for all of them. */
export type Demand = readonly string[] | undefined;

/** One step of a lazy frame. */
export interface Plan {
  readonly label: string;
  readonly inputs: readonly Plan[];
  /** Where the names are known without reading data. A type may still be PENDING. */
  readonly fields?: readonly Field[];
  readonly rowCount?: number;
  /** Whether it leaves every row in its place, and changes only the columns. */
  readonly keepsRows?: boolean;
  /** The inputs that its rows come from, where others are only subqueries. By default all. */
  readonly rowInputs?: readonly Plan[];
  /** The inputs' columns that it needs to give the wanted ones; by default all. A fallback carries no others. */
  readonly demand?: (wanted: Demand) => Demand;
  open(run: Run): Promise<Relation>;
  /** Gives all the rows without going through DuckDB. */
  readonly collect?: (execution: Execution) => Promise<Batch>;
}

/** The demand of a step that passes its input's columns through and also reads `names`. */
export function alsoReads(names: Demand): (wanted: Demand) => Demand {
  return (wanted) => wanted && names && [...wanted, ...names];
}

export function namedTypes(fields: readonly NamedType[]): NamedType[] {
  return fields.map(({ name, type }) => ({ name, type }));
}

interface StepFacts extends Pick<Plan, "demand" | "rowCount" | "keepsRows"> {
  /** Whether its rows arrive in the order of its input's, so that it needs no sort keys. */
  readonly preservesOrder?: boolean;
}

/**
 * A step that only rewrites SQL. Where its inputs' columns are known it is tried at once, which gives its
 * own columns, and reports a wrong name at the call that has it.
 */
export function step(
  label: string,
  inputs: readonly Plan[],
  rewrite: (...relations: Relation[]) => Relation,
  facts: StepFacts = {},
): Plan {
  // Relations with the known columns and no query, on which the verb shows what it would give.
  const outlines = inputs.map(
    ({ fields, rowCount }) => fields && { query: sql``, fields, order: [], rowCount },
  );
  const known = outlines.every((relation) => relation !== undefined) ? rewrite(...outlines) : undefined;
  return {
    label,
    inputs,
    fields: known?.fields,
    rowCount: facts.rowCount ?? known?.rowCount,
    keepsRows: facts.keepsRows,
    demand: facts.demand,
    open: async (run) =>
      facts.preservesOrder
        ? rewrite(await run.openUnkeyed(inputs[0]))
        : rewrite(...(await run.openAll(inputs))),
  };
}

/** A step that changes the columns and keeps every row in its place. */
export function projection(
  label: string,
  input: Plan,
  reads: Demand,
  rewrite: (relation: Relation) => Relation,
): Plan {
  return step(label, [input], rewrite, {
    demand: alsoReads(reads),
    rowCount: input.rowCount,
    preservesOrder: true,
    keepsRows: true,
  });
}

/** Numbers the rows of a relation that has only its arrival order, as SQL that a user wrote has. */
export function withSortKeys(relation: Relation): Relation {
  return relation.sorted && relation.order.length === 0 ? withPositions(relation) : relation;
}

/** Turns the steps of a plan into SQL, each once, within one execution. */
export class Run {
  readonly execution: Execution;
  readonly prudence: Prudence;
  /** Only describes the plan: no function of the user's is called. */
  readonly dry: boolean;
  /** What `explain` says beside the steps that do not simply run in DuckDB. */
  readonly notes: Map<Plan, string>;
  readonly #opened = new Map<Plan, Promise<Relation>>();
  readonly #wanted = new Map<Plan, Set<string> | undefined>();
  readonly #paths = new Map<Plan, number>();
  readonly #depths = new Map<Plan, number>();
  #live?: Run;

  constructor(execution: Execution, prudence: Prudence, dry = false, notes = new Map<Plan, string>()) {
    this.notes = notes;
    this.execution = execution;
    this.prudence = prudence;
    this.dry = dry;
  }

  /** A run that is not dry, for a step whose columns or rows cannot be described without its input's data. */
  get live(): Run {
    this.#live ??= this.dry ? new Run(this.execution, this.prudence, false, this.notes) : this;
    return this.#live;
  }

  /** Declares, before anything is opened, that only these columns of the plan will be read. */
  want(plan: Plan, names: Demand): void {
    this.#reach(plan);
    this.#demand(plan, names);
  }

  /** Counts the paths from the result to each step, up to two. */
  #reach(plan: Plan): void {
    const paths = (this.#paths.get(plan) ?? 0) + 1;
    if (paths > 2) return;
    this.#paths.set(plan, paths);
    for (const input of plan.inputs) this.#reach(input);
  }

  #demand(plan: Plan, names: Demand): void {
    const isNew = !this.#wanted.has(plan);
    const before = isNew ? new Set<string>() : this.#wanted.get(plan);
    if (!before || (!isNew && names?.every((name) => before.has(name)))) return;
    const after = names && new Set([...before, ...names]);
    this.#wanted.set(plan, after);
    for (const input of plan.inputs) this.#demand(input, plan.demand?.(after && [...after]));
  }

  isWanted(plan: Plan, name: string): boolean {
    return this.#wanted.get(plan)?.has(name) ?? true;
  }

  /** The plan's rows, with keys that define their order. */
  async open(plan: Plan): Promise<Relation> {
    return withSortKeys(await this.openUnkeyed(plan));
  }

  /** For a reader that preserves or ignores the arrival order. It spares opaque SQL the copy that numbering takes. */
  openUnkeyed(plan: Plan): Promise<Relation> {
    const opened = this.#opened.get(plan) ?? this.#openStep(plan);
    this.#opened.set(plan, opened);
    return opened;
  }

  async #openStep(plan: Plan): Promise<Relation> {
    // Each step starts on an empty stack, however long the chain.
    await undefined;
    const relation = await plan.open(this);
    // Describing a plan must not copy rows.
    if (this.dry)
      return relation.sorted && !relation.sortedAsSubquery
        ? { ...relation, sortedAsSubquery: true }
        : relation;
    const below = plan.inputs.reduce((deepest, input) => Math.max(deepest, this.#depths.get(input) ?? 0), 0);
    const depth = below + (sharesSelect(relation) ? 0 : 1);
    if (depth > MAX_NESTED_STEPS) return this.#store(plan, relation);
    this.#depths.set(plan, depth);
    // Opaque SQL may change its order each time it runs, so several readers share one numbered copy.
    return this.#paths.get(plan) === 1 ? relation : withSortKeys(relation);
  }

  /** Columns that no later step reads are left empty. */
  #store(plan: Plan, relation: Relation): Promise<Relation> {
    const outputs = outputsOf(relation.fields).map((output) =>
      this.isWanted(plan, output.name) ? output : { ...output, value: cast(null, output.type) },
    );
    return storeRows(this.execution, project(relation, outputs));
  }

  /** One after another, so that the side effects of fallbacks have an order. */
  async openAll(plans: readonly Plan[]): Promise<Relation[]> {
    const relations: Relation[] = [];
    for (const plan of plans) relations.push(await this.open(plan));
    return relations;
  }
}
