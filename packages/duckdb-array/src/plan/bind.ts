import { invalid } from "@duckomics/core";
import { joinSql, sql } from "@duckomics/duckdb-frame/engine";
import { entrySql, indexColumn, sqlType } from "../entries/entry-sql.js";
import { entryStream, estimateEntries, storedMajor } from "../entries/entry-stream.js";
import type { EntrySource } from "../entries/source.js";
import { columnMajor, type Entries, shiftIndices } from "../kernels/entries.js";
import type { Bounds } from "../kernels/row-group.js";
import { apply, type Expression, mapLeaves, typeOf } from "./expression.js";
import { checkItemsFit } from "./limits.js";
import { OPERATIONS } from "./operations.js";
import { checkAxis, checkShape, isInMemory, type Plan, planOf, subsetPlan, untouchedSource } from "./plan.js";
import { fillOf } from "./program.js";
import { widerType } from "./value-type.js";

export interface BoundSource extends EntrySource {
  /** The arrays that it is made of, which lie end to end along an axis. */
  readonly bound: { readonly axis: number; readonly pieces: readonly Plan[] };
}

/** Joins arrays end to end along an axis. */
export function bindPlans(parts: readonly Plan[], axis: number): Plan {
  const [first] = parts;
  if (!first) throw invalid("There are no arrays to bind.");
  checkAxis(axis, first.shape.length);
  const shared = first.shape.map((_, i) => parts.find(({ labels }) => labels[i])?.labels[i]);
  for (const part of parts) checkFit({ shape: first.shape, labels: shared }, part, axis);
  const starts = startsOf(parts, axis);
  const shape = checkShape(first.shape.with(axis, starts[parts.length]));
  const names = parts.map((part) => part.labels[axis]);
  const labels = shared.with(axis, names.every((some) => some !== undefined) ? names.flat() : undefined);
  return planOf(boundSource(parts, axis, shape), first.session, labels, boundFill(parts, axis, starts));
}

/** The arrays that were bound along the axis to give this one, or else the array itself. */
export function piecesOf(plan: Plan, axis: number): readonly Plan[] {
  const source: Partial<BoundSource> | undefined = untouchedSource(plan);
  const bound = source?.bound;
  return bound?.axis === axis ? bound.pieces : [plan];
}

/** Where each part starts on the axis, and then where the last ends. */
export function startsOf(parts: readonly Plan[], axis: number): number[] {
  const starts = [0];
  for (const { shape } of parts) starts.push(starts[starts.length - 1] + shape[axis]);
  return starts;
}

export function checkFit(first: Pick<Plan, "shape" | "labels">, part: Plan, axis: number): void {
  const fits = (extent: number, i: number): boolean => i === axis || extent === first.shape[i];
  if (part.shape.length !== first.shape.length || !part.shape.every(fits)) {
    throw invalid(`Cannot join ${first.shape.join(" x ")} and ${part.shape.join(" x ")} along axis ${axis}.`);
  }
  for (const [i, names] of part.labels.entries()) {
    const expected = first.labels[i];
    const at = i === axis || !expected || !names ? -1 : names.findIndex((name, k) => name !== expected[k]);
    if (at < 0) continue;
    const both = [expected?.[at], names?.[at]].map((name) => JSON.stringify(name)).join(" and ");
    throw invalid(
      `The labels of axis ${i} differ at position ${at}: ${both}.`,
      "Put them in one order first.",
    );
  }
}

function boundSource(parts: readonly Plan[], axis: number, shape: readonly number[]): BoundSource {
  // Binding in a loop would otherwise nest as deep as the loop is long.
  const pieces = parts.flatMap((part) => piecesOf(part, axis));
  const starts = startsOf(pieces, axis);
  const valueType = parts.map((part) => typeOf(part.expression)).reduce(widerType);
  const within = (bounds: Bounds): { plan: Plan; offsets: number[] }[] =>
    pieces.map((part, p) => {
      const clamp = (position: number): number =>
        Math.min(part.shape[axis], Math.max(0, position - starts[p]));
      const local = bounds.with(axis, { start: clamp(bounds[axis].start), end: clamp(bounds[axis].end) });
      return {
        plan: subsetPlan(part, local),
        offsets: local.map(({ start }, i) => start + (i === axis ? starts[p] : 0)),
      };
    });
  const order = [axis, ...columnMajor(shape.length).filter((other) => other !== axis)];
  return {
    shape,
    valueType,
    count: parts.reduce((count, part) => count + estimateEntries(part), 0),
    inMemory: parts.every(isInMemory),
    // Along any other axis than the last, this order would cost a sort of each part that is not stored so.
    order:
      axis === shape.length - 1 || pieces.every((piece) => storedMajor(piece) === axis) ? order : undefined,
    bound: { axis, pieces },
    query: (bounds) => {
      const selects = within(bounds).map(({ plan, offsets }) => {
        const indices = offsets.map(
          (offset, i) => sql`${indexColumn(i)}::BIGINT + ${offset} AS ${indexColumn(i)}`,
        );
        return sql`SELECT ${joinSql(indices)}, value::${sqlType(valueType)} AS value FROM (${entrySql(plan)})`;
      });
      return joinSql(selects, sql` UNION ALL `);
    },
    async *stream(execution, bounds): AsyncGenerator<Entries> {
      for (const { plan, offsets } of within(bounds)) {
        for await (const { coords, values } of entryStream(execution, plan, this.order)) {
          yield {
            coords: coords.map((positions, i) => shiftIndices(positions, offsets[i], shape[i])),
            values,
          };
        }
      }
    },
  };
}

/** Each part's fill, over its own stretch of the axis. */
function boundFill(parts: readonly Plan[], axis: number, starts: readonly number[]): Expression {
  const fills = parts.map((part) => fillOf(part.expression));
  const [first] = fills;
  const isFirst = (fill: Expression): boolean =>
    fill.kind === "constant" && first.kind === "constant" && Object.is(fill.value, first.value);
  if (fills.every(isFirst)) return first;
  const length = starts[parts.length];
  checkItemsFit(parts[0].session, "Binding arrays with different fill values", length, 32);
  const padded = fills.map((fill, p) =>
    mapLeaves(
      fill,
      (view) => view,
      (vector) => {
        if (vector.axis !== axis) return vector;
        const values = new Float64Array(length).fill(vector.values[0]);
        values.set(vector.values, starts[p]);
        return { ...vector, values };
      },
    ),
  );
  return padded.reduce((before, fill, p) => {
    const values = new Float64Array(length).fill(1, starts[p]);
    return fillOf(apply(OPERATIONS.choose, { kind: "vector", axis, values }, fill, before));
  });
}
