import type { Execution, Relation } from "../engine/index.js";
import type { Prudence } from "../fallback/prudence.js";
import type { Demand, Plan } from "./plan.js";

export interface RunSettings {
  readonly prudence: Prudence;
  /** Only describes the plan: no function of the user's is called. */
  readonly dry?: boolean;
}

/** Turns the steps of a plan into SQL, each once, within one execution. */
export class Run {
  readonly execution: Execution;
  readonly prudence: Prudence;
  readonly dry: boolean;
  /** What `explain` says beside the steps that do not simply run in DuckDB. */
  readonly notes: Map<Plan, string>;
  readonly #opened = new Map<Plan, Promise<Relation>>();
  readonly #wanted = new Map<Plan, Set<string> | undefined>();
  readonly #paths = new Map<Plan, number>();
  #live?: Run;

  constructor(execution: Execution, { prudence, dry = false }: RunSettings, notes = new Map<Plan, string>()) {
    this.notes = notes;
    this.execution = execution;
    this.prudence = prudence;
    this.dry = dry;
  }

  /** A run that is not dry, for a step whose columns or rows cannot be described without its input's data. */
  get live(): Run {
    this.#live ??= this.dry ? new Run(this.execution, { prudence: this.prudence }, this.notes) : this;
    return this.#live;
  }

  /** Declares, before anything is opened, that only these columns of the plan will be read. */
  want(plan: Plan, names: Demand): void {
    this.#reach(plan);
    this.#demand(plan, names);
  }

  /** Whether the plan's query is known to stand only once in the result's. Another package may use it at will. */
  isUsedOnce(plan: Plan): boolean {
    return this.#paths.get(plan) === 1;
  }

  /** Counts the ways to each step, up to two. */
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

  open(plan: Plan): Promise<Relation> {
    const opened = this.#opened.get(plan) ?? plan.open(this);
    this.#opened.set(plan, opened);
    return opened;
  }

  /** One after another, so that the side effects of fallbacks have an order. */
  async openAll(plans: readonly Plan[]): Promise<Relation[]> {
    const relations: Relation[] = [];
    for (const plan of plans) relations.push(await this.open(plan));
    return relations;
  }
}
