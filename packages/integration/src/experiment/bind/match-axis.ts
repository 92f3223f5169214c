// The axis that bound experiments share, and the names along the one that grows.

import { type DuckomicsError, invalid, listNames, oneOf, type RunOptions, runOptions } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { AXIS_NOUNS, type Axis } from "../find-positions.js";
import { namesFrame } from "../parts/aligned-table.js";
import type { SummarizedExperiment } from "../summarized-experiment.js";

export interface BindOptions extends RunOptions {
  /**
   * How to pair up the axis that the experiments share. By default `names`, which they must all have, in any
   * order. `shared` keeps the names that all have. `position` ignores names.
   */
  match?: "names" | "shared" | "position";
  /** For each experiment, what to put before the names that it adds, such as `"day1_"`. */
  prefixes?: readonly string[];
}

export function cannotBind(problem: string, remedy?: string): DuckomicsError {
  return invalid(`Cannot bind: ${problem}`, remedy);
}

/** One part of each of several experiments. */
export function pluck<Parts, Key extends keyof Parts>(all: readonly Parts[], key: Key): Parts[Key][] {
  return all.map((parts) => parts[key]);
}

/** Experiments with the same names in the same order share one array, so that thousands take no more room than one. */
async function namesOf(
  experiments: readonly SummarizedExperiment[],
  axis: Axis,
  options: RunOptions,
): Promise<(string[] | undefined)[]> {
  const seen = new Map<string, string[]>();
  const lists: (string[] | undefined)[] = [];
  for (const one of experiments) {
    const names = one.parts[`${axis}Names`] && (await one[`${axis}Names`](runOptions(options)));
    const key = `${names?.length} ${names?.[0]} ${names?.at(-1)}`;
    const earlier = seen.get(key);
    const isSame = earlier && names?.every((name, i) => name === earlier[i]);
    if (names && !isSame) seen.set(key, names);
    lists.push(isSame ? earlier : names);
  }
  return lists;
}

/** The experiments with the axis in the first one's order. */
export async function matchAxis<Experiment extends SummarizedExperiment>(
  experiments: readonly Experiment[],
  axis: Axis,
  options: BindOptions,
): Promise<readonly Experiment[]> {
  const match = oneOf("match", options.match, ["names", "shared", "position"]);
  const noun = AXIS_NOUNS[axis];

  const lengths = new Set(experiments.map(({ shape }) => shape[axis === "row" ? 0 : 1]));
  if (match === "position" || (lengths.size === 1 && lengths.has(0))) {
    if (lengths.size === 1) return experiments;
    throw cannotBind(`the experiments have ${[...lengths].join(" and ")} ${noun}s.`);
  }
  const lists = (await namesOf(experiments, axis, options)).map((names, i) => {
    if (names) return names;
    throw cannotBind(
      `experiment ${i} has no ${noun} names to match.`,
      'If the order is the same, set match: "position".',
    );
  });
  const [first] = lists;
  const distinct = [...new Set(lists)];
  if (distinct.length === 1) return experiments;

  const places = distinct.map((names) => {
    const at = new Map(names.map((name, position) => [name, position]));
    const repeated = names.find((name, position) => at.get(name) !== position);
    if (repeated === undefined) return at;
    throw cannotBind(
      `experiment ${lists.indexOf(names)} has two ${noun}s named ${JSON.stringify(repeated)}, and the orders differ.`,
    );
  });
  const isShared = (name: string): boolean => places.every((at) => at.has(name));
  const shared = first.filter(isShared);
  const larger = lists.findIndex((names) => names.length > shared.length);
  if (shared.length === 0 || (match === "names" && larger >= 0)) {
    const unshared = lists[larger].filter((name) => !isShared(name));
    throw cannotBind(
      `only some experiments have the ${noun}s ${listNames(unshared, 4)}.`,
      shared.length > 0
        ? `Set match: "shared" to keep the ${shared.length} that all have.`
        : "They share none.",
    );
  }
  const positions = new Map(distinct.map((names, i) => [names, shared.map((name) => places[i].get(name))]));
  return experiments.map((experiment, i) => experiment.subset({ [`${axis}s`]: positions.get(lists[i]) }));
}

/** The names end to end. One that comes from two experiments is refused, since nothing would tell them apart. */
export async function stackNames(
  experiments: readonly SummarizedExperiment[],
  axis: Axis,
  options: BindOptions,
): Promise<Frame | undefined> {
  const { prefixes } = options;
  if (prefixes && prefixes.length !== experiments.length)
    throw cannotBind(`there are ${prefixes.length} prefixes for ${experiments.length} experiments.`);
  const lists = await namesOf(experiments, axis, options);
  if (!prefixes && lists.every((names) => !names)) return undefined;
  const origin = new Map<string, number>();
  const stacked = lists.flatMap((names, i) => {
    if (!names && experiments[i].shape[axis === "row" ? 0 : 1] > 0)
      throw cannotBind(`experiment ${i} has no ${AXIS_NOUNS[axis]} names.`, `Give it ${axis}Names.`);
    return (names ?? []).map((given) => {
      const name = (prefixes?.[i] ?? "") + given;
      const earlier = origin.get(name) ?? i;
      origin.set(name, i);
      if (earlier === i) return name;
      throw cannotBind(
        `experiments ${earlier} and ${i} both have a ${AXIS_NOUNS[axis]} named ${JSON.stringify(name)}.`,
        "If they are different, set prefixes to tell them apart.",
      );
    });
  });
  return namesFrame(stacked, experiments[0].session);
}
