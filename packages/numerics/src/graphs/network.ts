import { checkpoint, newShared, type RunOptions } from "@duckomics/core";

const EDGES_PER_CHECKPOINT = 2 ** 19;

/** An undirected graph by rows. Each edge is in the rows of both its ends, and a pair may have several. */
export interface Network {
  readonly size: number;
  readonly starts: Uint32Array;
  readonly targets: Int32Array;
  readonly weights: Float32Array;
  /** Each node's total weight. It alone counts the edges from a node to itself. */
  readonly strengths: Float64Array;
}

/** Adds up a node's weights by the group at their other end, in time that does not depend on the number of groups. */
export class GroupWeights {
  readonly sums: Float64Array;
  /** The first `length` are the groups with any weight. */
  readonly groups: Int32Array;
  length = 0;

  constructor(size: number) {
    this.sums = new Float64Array(size);
    this.groups = new Int32Array(size);
  }

  /** The weight must be positive. */
  add(group: number, weight: number): void {
    if (this.sums[group] === 0) this.groups[this.length++] = group;
    this.sums[group] += weight;
  }

  clear(): void {
    while (this.length > 0) this.sums[this.groups[--this.length]] = 0;
  }
}

export interface EdgeBlock {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly weight: Float32Array;
}

/** Visits the blocks in turn, and lets the event loop run now and then. */
export async function sweepEdges(
  blocks: readonly EdgeBlock[],
  options: RunOptions,
  visit: (block: EdgeBlock) => void,
): Promise<void> {
  let edges = 0;
  for (const block of blocks) {
    visit(block);
    edges += block.from.length;
    if (edges < EDGES_PER_CHECKPOINT) continue;
    edges = 0;
    await checkpoint(options);
  }
}

/** With `shared`, worker threads can read its edges without a copy. */
export async function networkOf(
  size: number,
  blocks: readonly EdgeBlock[],
  options: RunOptions,
  shared = false,
): Promise<Network> {
  const starts = new Uint32Array(size + 1);
  const strengths = new Float64Array(size);
  await sweepEdges(blocks, options, ({ from, to, weight }) => {
    for (let i = 0; i < from.length; i++) {
      strengths[from[i]] += weight[i];
      strengths[to[i]] += weight[i];
      if (from[i] === to[i] || weight[i] === 0) continue;
      starts[from[i] + 1]++;
      starts[to[i] + 1]++;
    }
  });
  for (let node = 0; node < size; node++) starts[node + 1] += starts[node];
  const targets = shared ? newShared(Int32Array, starts[size]) : new Int32Array(starts[size]);
  const weights = shared ? newShared(Float32Array, starts[size]) : new Float32Array(starts[size]);
  const next = starts.slice();
  await sweepEdges(blocks, options, ({ from, to, weight }) => {
    for (let i = 0; i < from.length; i++) {
      if (from[i] === to[i] || weight[i] === 0) continue;
      targets[next[from[i]]] = to[i];
      targets[next[to[i]]] = from[i];
      weights[next[from[i]]++] = weights[next[to[i]]++] = weight[i];
    }
  });
  return { size, starts, targets, weights, strengths };
}

/** Room for the edges of a network. */
export type EdgeRoom = Pick<Network, "targets" | "weights">;

/** The network with each of `size` groups as one node. Its edges overwrite `room`, which must hold the network's own. */
export function mergeGroups(
  network: Network,
  groupOf: Int32Array,
  size: number,
  { targets, weights }: EdgeRoom,
): Network {
  const firstMember = new Int32Array(size).fill(-1);
  const nextMember = new Int32Array(network.size);
  const strengths = new Float64Array(size);
  for (let node = network.size - 1; node >= 0; node--) {
    nextMember[node] = firstMember[groupOf[node]];
    firstMember[groupOf[node]] = node;
    strengths[groupOf[node]] += network.strengths[node];
  }
  const starts = new Uint32Array(size + 1);
  const around = new GroupWeights(size);
  let length = 0;
  for (let group = 0; group < size; group++) {
    for (let node = firstMember[group]; node >= 0; node = nextMember[node]) {
      for (let edge = network.starts[node]; edge < network.starts[node + 1]; edge++) {
        const other = groupOf[network.targets[edge]];
        if (other !== group) around.add(other, network.weights[edge]);
      }
    }
    for (let i = 0; i < around.length; i++, length++) {
      targets[length] = around.groups[i];
      weights[length] = around.sums[around.groups[i]];
    }
    starts[group + 1] = length;
    around.clear();
  }
  return {
    size,
    starts,
    targets: targets.subarray(0, length),
    weights: weights.subarray(0, length),
    strengths,
  };
}
