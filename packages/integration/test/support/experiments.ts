// Plain JavaScript models of experiments, to build ours from and to compare them with.

import { fromValues } from "@duckomics/duckdb-frame/engine";
import fc from "fast-check";
import { DuckDBMatrix, Graph, SingleCellExperiment, SummarizedExperiment } from "../../src/index.js";

const AWKWARD = [
  "a",
  "A",
  "a_1",
  "a b",
  "it's",
  'x"y',
  "../up",
  "é/*",
  "__name__",
  "__sample__",
  "features",
  "value",
];
const partName = fc.constantFrom(...AWKWARD);
const rowName = fc.oneof(partName, fc.constantFrom("", "007", "NULL"));
const times = (length, item) => fc.array(item, { minLength: length, maxLength: length });
const named = (item, maxLength = 2) =>
  fc.uniqueArray(fc.tuple(partName, item), { selector: ([name]) => name, maxLength });

const CELLS = [
  [{ kind: "int32" }, fc.integer()],
  [{ kind: "int64" }, fc.maxSafeInteger()],
  [{ kind: "float64" }, fc.double({ noNaN: true, min: 1e-9, max: 1e300 })],
  [{ kind: "boolean" }, fc.boolean()],
  [{ kind: "string" }, rowName],
  [{ kind: "factor", levels: ["lo", "unused", "hi"], ordered: true }, fc.constantFrom("hi", "lo")],
  [{ kind: "list", item: { kind: "string" } }, fc.array(rowName, { maxLength: 2 })],
  [{ kind: "date" }, fc.nat(20_000).map((days) => new Date(days * 864e5))],
];
const column = (length) =>
  fc
    .constantFrom(...CELLS)
    .chain(([type, cell]) => fc.record({ type: fc.constant(type), values: times(length, fc.option(cell)) }));
const count = fc.oneof({ weight: 3, arbitrary: fc.constant(0) }, fc.integer({ min: -3, max: 400 }));
const real = fc.oneof(count, fc.constantFrom(0.1, -2.5, 1e12));

const axis = (length) =>
  fc.record({
    length: fc.constant(length),
    names: fc.option(times(length, rowName), { nil: undefined }),
    data: named(column(length), 3),
    embeddings: named(times(length, times(2, real))),
    tables: named(named(column(length)), 1),
    pairs: named(length ? fc.array(times(2, fc.nat(length - 1)), { maxLength: 4 }) : fc.constant([]), 1),
  });

export const plainExperiment = fc.tuple(fc.nat(5), fc.nat(5)).chain(([features, samples]) =>
  fc.record({
    rows: axis(features),
    cols: axis(samples),
    assays: fc
      .tuple(times(features, times(samples, count)), named(times(features, times(samples, real)), 1))
      .map(([counts, others]) => [["counts", counts], ...others]),
    altExps: named(times(2, times(samples, count)), 1),
  }),
);

const mapped = (entries, change) => new Map(entries.map(([name, value]) => [name, change(value)]));
const table = (columns) =>
  Object.fromEntries(mapped(columns, ({ type, values }) => fromValues(values, type)));
const matrix = (rows, samples) =>
  DuckDBMatrix.fromDense(Float64Array.from(rows.flat()), [rows.length, samples], { order: "row-major" });
const edges = (pairs) => ({
  from: Int32Array.from(pairs, ([from]) => from),
  to: Int32Array.from(pairs, ([, to]) => to),
});

export function build({ rows, cols, assays, altExps }) {
  const extras = (of) => [
    mapped(of.embeddings, (values) => values),
    mapped(of.tables, table),
    mapped(of.pairs, (pairs) => new Graph(edges(pairs), of.length)),
  ];
  const [rowLoadings, rowTables, rowPairs] = extras(rows);
  const [reducedDims, colTables, colPairs] = extras(cols);
  return new SingleCellExperiment({
    assays: mapped(assays, (values) => matrix(values, cols.length)),
    rowNames: rows.names,
    colNames: cols.names,
    rowData: table(rows.data),
    colData: table(cols.data),
    altExps: mapped(
      altExps,
      (values) => new SummarizedExperiment({ assays: { x: matrix(values, cols.length) } }),
    ),
    ...{ rowLoadings, rowTables, rowPairs, reducedDims, colTables, colPairs },
  });
}

const each = async (entries, read) => {
  const result = [];
  for (const [name, value] of entries) result.push([name, await read(value)]);
  return result;
};
const columnsOf = async (frame) => {
  const rows = await frame.toRows();
  return (await frame.fields()).map(({ name, type }) => [
    name,
    { type, values: rows.map((row) => row[name]) },
  ]);
};

/** The inverse of `build`. */
export async function flatten(sce) {
  const axisOf = async (length, names, data, { embeddings, tables, pairs }) => ({
    length,
    names,
    data: await columnsOf(data),
    embeddings: await each(embeddings, (embedding) => embedding.toArray()),
    tables: await each(tables, columnsOf),
    pairs: await each(pairs, async (graph) => (await graph.edges.toRows()).map(({ from, to }) => [from, to])),
  });
  const { parts, shape, extras } = sce;
  return {
    rows: await axisOf(shape[0], parts.rowNames && (await sce.rowNames()), sce.rowData, extras.feature),
    cols: await axisOf(shape[1], parts.colNames && (await sce.colNames()), sce.colData, extras.sample),
    assays: await each(parts.assays, (assay) => assay.toArray()),
    altExps: await each(parts.altExps, (other) => other.assay().toArray()),
  };
}

/** `subset` on the plain model, by positions. */
export function subsetPlain({ rows, cols, assays, altExps }, keepRows, keepCols) {
  const over = (entries, change) => [...mapped(entries, change)];
  const pick = (values, keep) => keep.map((position) => values[position]);
  const axisOf = (of, keep) => {
    const columns = (entries) => over(entries, ({ type, values }) => ({ type, values: pick(values, keep) }));
    const places = (node) => keep.flatMap((position, place) => (position === node ? [place] : []));
    return {
      length: keep.length,
      names: of.names && pick(of.names, keep),
      data: columns(of.data),
      embeddings: over(of.embeddings, (values) => pick(values, keep)),
      tables: over(of.tables, columns),
      pairs: over(of.pairs, (pairs) =>
        pairs.flatMap(([from, to]) => places(from).flatMap((tail) => places(to).map((head) => [tail, head]))),
      ),
    };
  };
  return {
    rows: axisOf(rows, keepRows),
    cols: axisOf(cols, keepCols),
    assays: over(assays, (values) => pick(values, keepRows).map((row) => pick(row, keepCols))),
    altExps: over(altExps, (values) => values.map((row) => pick(row, keepCols))),
  };
}

/** A selector of any kind for an axis, with the positions that it means. */
export function selector(length) {
  const all = Array.from({ length }, (_, position) => position);
  const positions = length ? fc.array(fc.nat(length - 1), { maxLength: 6 }) : fc.constant([]);
  return fc.oneof(
    fc.constant([undefined, all]),
    positions.map((keep) => [keep, keep]),
    positions.map((keep) => [Int32Array.from(keep), keep]),
    times(length, fc.boolean()).map((mask) => [mask, all.filter((position) => mask[position])]),
    times(2, fc.nat(length)).map((ends) => {
      const [start, end] = ends.toSorted((a, b) => a - b);
      return [{ start, end }, all.slice(start, end)];
    }),
  );
}
