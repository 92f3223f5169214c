// The features of several samples, which may list different ones, in any order, by id or by symbol.
import { invalidInput, listNames, type RunOptions, runOptions } from "@duckomics/core";
import { type ColumnInput, makeUnique } from "@duckomics/duckdb-frame/engine";
import { geneAliases, IN_ALL_SAMPLES, withoutVersion } from "@duckomics/single-cell/internal";
import type { SummarizedExperiment } from "../../experiment/summarized-experiment.js";

/** In order of preference, where two match equally many features. */
const KINDS = ["name", "id", "symbol"] as const;

type Names = readonly (string | null)[];
type Lists = Record<(typeof KINDS)[number], Names>;

/** A repeated name is numbered as scanpy numbers it, so the repeats pair up in order, also with an AnnData's. */
function keysOf(names: Names): Names {
  const repeats = new Map<string, number>();
  return names.map((name) => {
    if (!name) return null;
    const key = withoutVersion(name);
    const count = repeats.get(key) ?? 0;
    repeats.set(key, count + 1);
    return count === 0 ? key : `${key}-${count}`;
  });
}

export class FeatureUnion {
  readonly #lists: Record<keyof Lists, (string | null)[]> = { name: [], id: [], symbol: [] };
  /** For each feature, the number of samples that list it. */
  readonly #counts: number[] = [];
  readonly #minShared: number;
  #last?: { names: readonly string[]; positions: Int32Array };

  /** With `minShared`, a sample must have that share of its features, or of the others', in common with them. */
  constructor(minShared = 0) {
    this.#minShared = minShared;
  }

  get length(): number {
    return this.#counts.length;
  }

  /** Adds a sample's features, and gives their positions among all. */
  async add(sample: SummarizedExperiment, options: RunOptions): Promise<Int32Array> {
    const names = await sample.rowNames(runOptions(options));
    const [symbol, id] = await geneAliases(sample.rowData, options);
    const lists: Lists = { name: names, id, symbol };
    const last = this.#last;
    const isAsLast = last?.names.length === names.length && names.every((name, i) => name === last.names[i]);
    const positions = isAsLast ? last.positions : this.#match(lists);
    for (let i = 0; i < positions.length; i++) {
      if (positions[i] < 0) positions[i] = this.#counts.push(0) - 1;
      this.#counts[positions[i]]++;
      for (const kind of KINDS) this.#lists[kind][positions[i]] ??= lists[kind][i] ?? null;
    }
    this.#last = { names, positions };
    return positions;
  }

  /** By whichever of their lists and ours have the most in common. A new feature gets -1. */
  #match(lists: Lists): Int32Array {
    const theirs = KINDS.map((kind) => keysOf(lists[kind]));
    let best = { positions: new Int32Array(lists.name.length).fill(-1), found: 0 };
    for (const kind of KINDS) {
      const known = new Map(keysOf(this.#lists[kind]).map((key, position) => [key, position]));
      known.delete(null);
      for (const keys of theirs) {
        const positions = Int32Array.from(keys, (key) => known.get(key) ?? -1);
        const found = new Set(positions).size - Number(positions.includes(-1));
        if (found > best.found) best = { positions, found };
      }
    }
    if (best.found < this.#minShared * Math.min(this.length, lists.name.length)) {
      const [own, others] = [lists.name, this.#lists.name].map((names) => listNames(names.map(String), 3));
      throw invalidInput(
        `Only ${best.found} of its ${lists.name.length} features are among those of the samples above it.`,
        {
          remedy: `It has ${own}, and they have ${others}. Check that all samples are of one species, and all use gene ids or all use symbols.`,
        },
      );
    }
    // A list that has both a repeated name and its numbered form could send two features to one place.
    const taken = new Set<number>();
    return best.positions.map((position) => (taken.size < taken.add(position).size ? position : -1));
  }

  /** The number of features that fewer than all of the samples list. */
  countPartial(samples: number): number {
    return this.#counts.filter((count) => count < samples).length;
  }

  describe(samples: number): { rowNames: string[]; rowData: Record<string, ColumnInput> } {
    const { name, id, symbol } = this.#lists;
    return {
      rowNames: makeUnique(name as string[]),
      rowData: {
        ...(symbol.some(Boolean) && { symbol }),
        ...(id.some((one, i) => one && one !== name[i]) && { gene_id: id }),
        ...(this.countPartial(samples) > 0 && {
          [IN_ALL_SAMPLES]: this.#counts.map((count) => count === samples),
        }),
      },
    };
  }
}
