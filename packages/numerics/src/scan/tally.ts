// Running summaries of entries. Squares are summed about the first value that a cell meets, so that a large
// mean costs no accuracy, and tallies are merged by the pairwise update of Chan, Golub and LeVeque.
import { addScaled } from "../linalg/vectors.js";
import type { Workspace } from "../wasm/workspace.js";
import { typeCode, type WasmBlock } from "./column.js";
import { type Cells, cellCount, emptySummary, type Needs, type Summary } from "./summary.js";

/** Each array is empty unless it is needed. A cell's numbers lie together, to share a cache line. */
export interface Tally {
  /** Sum, and count. */
  readonly sums: Float64Array;
  /** Count, origin, and the sums of the distances from the origin and of their squares. */
  readonly moments: Float64Array;
  /** Minimum, and maximum negated. */
  readonly ranges: Float64Array;
  readonly missing: Float64Array;
  readonly zeros: Float64Array;
}

/**
 * The part of a tally that has met any entries: `width` cells from each of `starts` on. A few row groups hold few of the
 * columns, so this is a small part of a tally by column.
 */
export interface TallyPart {
  readonly starts: readonly number[];
  readonly width: number;
  readonly tally: Tally;
}

/** Adds blocks to a tally in a workspace. */
export interface TallyBuilder {
  /** It may allocate, so call it within `workspace.scoped`. */
  add(block: WasmBlock): void;
  /** The tally so far, after which it starts again from nothing. */
  take(): TallyPart;
}

/** Within these, the integer sums of `addCounts` cannot overflow. */
const MAX_COUNT = 2 ** 16;
const MAX_PENDING_COUNTS = 2 ** 23;
/** A group with fewer cells is not worth trimming. */
const MIN_TRIMMED_LENGTH = 256;

function mapTally<T>(
  { spread, range, nonZero }: Needs,
  make: (slots: number, initial: number) => T,
): Record<keyof Tally, T> {
  return {
    sums: make(spread ? 0 : 2, 0),
    moments: make(spread ? 4 : 0, 0),
    ranges: make(range ? 2 : 0, Number.POSITIVE_INFINITY),
    missing: make(1, 0),
    zeros: make(nonZero ? 1 : 0, 0),
  };
}

export function newTally(cells: Cells, needs: Needs): Tally {
  return mapTally(needs, (slots, initial) => {
    // Filling with zeros would fetch every page from the system before the threads have started.
    const array = new Float64Array(slots * cellCount(cells));
    return initial === 0 ? array : array.fill(initial);
  });
}

export function createTallyBuilder(workspace: Workspace, cells: Cells, needs: Needs): TallyBuilder {
  const { wasm } = workspace;
  const { axis, length, groups } = cells;
  const arrays = mapTally(needs, (slots, initial) => {
    const size = slots * cellCount(cells);
    const address = size && workspace.allocate(8 * size);
    const view = (): Float64Array => workspace.view(Float64Array, address, size);
    view().fill(initial);
    return { view, initial, address, slots };
  });
  // Counts that need only their moments take a quicker way.
  const counts = needs.spread && !needs.range && !needs.nonZero ? workspace.zeros(16 * cellCount(cells)) : 0;
  // In the order of `Layout` in assembly/scan/tally.ts.
  const layout = workspace.put(
    Int32Array.of(
      ...Object.values(arrays).map(({ address }) => address),
      counts,
      groups ? workspace.put(groups.codes) : 0,
      groups?.codes.length ?? 0,
      length,
    ),
  );
  let pending = 0;
  const flush = (): void => {
    if (pending > 0) wasm.flushCounts(arrays.moments.address, counts, cellCount(cells));
    pending = 0;
  };
  return {
    add({ count, coords, values }) {
      const areCounts =
        counts > 0 &&
        values.type === "int32" &&
        count < MAX_PENDING_COUNTS &&
        wasm.allWithin(values.address, count, 0, MAX_COUNT);
      if (areCounts && pending + count >= MAX_PENDING_COUNTS) flush();
      if (areCounts) pending += count;
      const [members, scratch] = groups ? [coords[groups.axis], workspace.allocate(28 * count)] : [0, 0];
      wasm.addEntries(
        layout,
        coords[axis],
        members,
        values.address,
        typeCode(values),
        count,
        areCounts,
        scratch,
      );
    },
    take() {
      flush();
      const { starts, width } = usedCells(Object.values(arrays), cells);
      const copies = Object.entries(arrays).map(([name, { view, initial, slots }]) => {
        const [all, copy] = [view(), new Float64Array(starts.length * width * slots)];
        for (const [i, start] of starts.entries()) {
          const used = all.subarray(start * slots, (start + width) * slots);
          copy.set(used, i * used.length);
          used.fill(initial);
        }
        return [name, copy];
      });
      return { starts, width, tally: Object.fromEntries(copies) };
    },
  };
}

/** The same stretch of positions in every group, or else all the cells, if that would leave out too few. */
function usedCells(
  arrays: readonly { view(): Float64Array; initial: number; slots: number }[],
  cells: Cells,
): Omit<TallyPart, "tally"> {
  const all = { starts: [0], width: cellCount(cells) };
  if (cells.length < MIN_TRIMMED_LENGTH) return all;
  const groups = Array.from({ length: cells.groups?.count ?? 1 }, (_, group) => group * cells.length);
  let [start, end] = [cells.length, 0];
  for (const { view, initial, slots } of arrays) {
    for (const offset of groups) {
      const [first, last] = changedSpan(
        view().subarray(offset * slots, (offset + cells.length) * slots),
        initial,
      );
      if (first === last) continue;
      [start, end] = [Math.min(start, Math.floor(first / slots)), Math.max(end, Math.ceil(last / slots))];
      if (2 * (end - start) > cells.length) return all;
    }
  }
  return { starts: groups.map((offset) => offset + start), width: Math.max(0, end - start) };
}

/** Adds a tally to a total, whose last moment is kept about the mean rather than the origin. */
export function mergeTally(total: Tally, { starts, width, tally }: TallyPart): void {
  for (const [i, start] of starts.entries()) {
    const [to, from] = [sliceTally(total, start, width), sliceTally(tally, i * width, width)];
    for (const name of ["sums", "missing", "zeros"] as const) addScaled(to[name], 1, from[name]);
    mergeRanges(to.ranges, from.ranges);
    mergeMoments(to.moments, from.moments);
  }
}

/** Views of `count` of a tally's cells. */
function sliceTally(tally: Tally, start: number, count: number): Tally {
  const views = Object.entries(tally).map(([name, items]) => {
    const slots = items.length / tally.missing.length;
    return [name, items.subarray(start * slots, (start + count) * slots)];
  });
  return Object.fromEntries(views);
}

// Each long loop has a function of its own. V8 compiles one with several loops again for each of them.

function changedSpan(items: Float64Array, initial: number): [first: number, end: number] {
  let [first, end] = [0, items.length];
  while (first < end && items[first] === initial) first++;
  while (end > first && items[end - 1] === initial) end--;
  return [first, end];
}

function mergeRanges(merged: Float64Array, ranges: Float64Array): void {
  for (let i = 0; i < ranges.length; i++) merged[i] = Math.min(merged[i], ranges[i]);
}

function mergeMoments(merged: Float64Array, moments: Float64Array): void {
  for (let slot = 0; slot < moments.length; slot += 4) {
    const before = merged[slot];
    const more = moments[slot];
    if (more === 0) continue;
    if (before === 0) merged[slot + 1] = moments[slot + 1];
    const distances = moments[slot + 2] + more * (moments[slot + 1] - merged[slot + 1]);
    const gap = before === 0 ? 0 : distances / more - merged[slot + 2] / before;
    const within = Math.max(0, moments[slot + 3] - (moments[slot + 2] / more) * moments[slot + 2]);
    merged[slot] += more;
    merged[slot + 2] += distances;
    merged[slot + 3] += within + (gap * gap * before * more) / (before + more);
  }
}

/** From a total of `mergeTally`. */
export function toSummary({ sums, moments, ranges, missing, zeros }: Tally): Summary {
  const summary = { ...emptySummary(missing.length), missing };
  if (moments.length > 0) readMoments(summary, moments);
  else readSums(summary, sums);
  if (ranges.length > 0) readRanges(summary, ranges);
  if (zeros.length > 0) {
    summary.nonZero.set(summary.count);
    addScaled(summary.nonZero, -1, zeros);
  }
  return summary;
}

function readSums({ count, sum }: Summary, sums: Float64Array): void {
  for (let cell = 0; cell < count.length; cell++) {
    sum[cell] = sums[2 * cell];
    count[cell] = sums[2 * cell + 1];
  }
}

function readMoments({ count, sum, origin, drift, spread }: Summary, moments: Float64Array): void {
  for (let cell = 0; cell < count.length; cell++) {
    count[cell] = moments[4 * cell];
    origin[cell] = moments[4 * cell + 1];
    sum[cell] = count[cell] * origin[cell] + moments[4 * cell + 2];
    drift[cell] = moments[4 * cell + 2] / (count[cell] || 1);
    spread[cell] = moments[4 * cell + 3];
  }
}

function readRanges({ min, max }: Summary, ranges: Float64Array): void {
  for (let cell = 0; cell < min.length; cell++) {
    min[cell] = ranges[2 * cell];
    max[cell] = -ranges[2 * cell + 1];
  }
}
