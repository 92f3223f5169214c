import { allOf, type Sql, sql } from "../engine/index.js";
import type { Term } from "./term.js";

/** Rows on which the SQL would not give JavaScript's answer. If the data has any, the function falls back. */
export interface Hazard {
  readonly rows: Sql;
  readonly cause: string;
  readonly rewrite?: string;
}

/** What a variable stands for: a value, or the row or the parameters, which only have members. */
export type Binding = Term | ((member: string) => Term);

export interface Findings {
  readonly hazards: Hazard[];
  /** Whether DuckDB may run the SQL as a join, which does not keep the order of rows. */
  reorders: boolean;
}

interface Place {
  readonly findings: Findings;
  readonly variables: ReadonlyMap<string, Binding>;
  /** The conditions under which JavaScript gets here. */
  readonly path: readonly Sql[];
  /** How many callbacks deep this is. */
  readonly depth: number;
}

/** A place in a row function. */
export class Scope {
  readonly #place: Place;

  constructor(place: Pick<Place, "findings"> & Partial<Place>) {
    this.#place = { variables: new Map(), path: [], depth: 0, ...place };
  }

  get findings(): Findings {
    return this.#place.findings;
  }

  get depth(): number {
    return this.#place.depth;
  }

  lookUp(name: string): Binding | undefined {
    return this.#place.variables.get(name);
  }

  with(name: string, binding: Binding): Scope {
    return new Scope({ ...this.#place, variables: new Map(this.#place.variables).set(name, binding) });
  }

  /** The place that is reached only where the condition is true. */
  when(condition: Sql): Scope {
    return new Scope({ ...this.#place, path: [...this.#place.path, condition] });
  }

  /** The body of a callback, with findings of its own, since they are about items and not rows. */
  callback(): Scope {
    return new Scope({
      ...this.#place,
      findings: { hazards: [], reorders: false },
      path: [],
      depth: this.depth + 1,
    });
  }

  /** Notes that the translation holds only if no row that gets here meets the condition. */
  unless(condition: Sql, cause: string, rewrite?: string): void {
    this.findings.hazards.push({ rows: sql`(${allOf([...this.#place.path, condition])})`, cause, rewrite });
  }
}
