import { invalidInput } from "@duckomics/core";
import type { Column } from "@duckomics/duckdb-frame/engine";

export interface FilterStep {
  /** A word or two, for the column `excluded`. */
  readonly reason: string;
  /** What was asked of them, as the report shows it. */
  readonly rule: string;
  readonly removed: number;
}

/** The samples or the variants that are left after some filters, and the first filter that each other one failed. */
export class Sieve {
  readonly steps: FilterStep[] = [];
  /** Positions in the cohort, rising. */
  kept: Int32Array;
  readonly #noun: string;
  /** The number of the failed step, from 1. */
  readonly #failed: Uint8Array;

  constructor(noun: "sample" | "variant", length: number) {
    this.#noun = noun;
    this.#failed = new Uint8Array(length);
    this.kept = new Int32Array(length).map((_, position) => position);
  }

  get length(): number {
    return this.#failed.length;
  }

  /** Keeps those that pass, and gives how many do not. It is an error if none is left. */
  filter(reason: string, rule: string, passes: (position: number) => boolean): number {
    const before = this.kept.length;
    this.kept = this.kept.filter((position) => {
      if (!passes(position)) this.#failed[position] = this.steps.length + 1;
      return this.#failed[position] === 0;
    });
    this.steps.push({ reason, rule, removed: before - this.kept.length });
    if (this.kept.length > 0) return before - this.kept.length;
    const causes = this.steps
      .filter(({ removed }) => removed > 0)
      .map((step) => `${step.rule}: ${step.removed}`);
    throw invalidInput(`No ${this.#noun} passes quality control. ${causes.join("; ")}.`, {
      remedy: "Relax that filter.",
    });
  }

  /** Why each was excluded, and a missing value for those that are kept. */
  reasons(): Column {
    return {
      layout: "fixed",
      type: { kind: "factor", levels: this.steps.map(({ reason }) => reason) },
      length: this.length,
      values: this.#failed.map((step) => Math.max(0, step - 1)),
      missing: this.#failed.map((step) => Number(step === 0)),
    };
  }
}
