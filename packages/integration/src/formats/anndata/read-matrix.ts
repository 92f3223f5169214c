// AnnData's matrices, dense or sparse, as assays, embeddings and graphs.

import {
  type DuckDBMatrix,
  type EntryBlock,
  matrixFromEntries,
  type ValueType,
} from "@duckomics/duckdb-array";
import { concatArrays, type NumberArray, openOptions } from "@duckomics/duckdb-frame/engine";
import { Embedding, Graph } from "@duckomics/single-cell";
import { toFrame } from "../../experiment/parts/aligned-table.js";
import {
  compressedEntries,
  denseEntries,
  openCompressed,
  readCompressed,
  transposed,
} from "../shared/array-store/matrix-entries.js";
import type { StoreNode } from "../shared/array-store/node.js";
import { encodingOf, modernPath, type ReadContext } from "./read-context.js";

/** Embeddings and graphs are held in memory. */
const MAX_EMBEDDING_VALUES = 2 ** 27;
const MAX_EDGES = 2 ** 27;
/** Two ends and a weight. */
const EDGE_BYTES = 16;

type Shape = readonly [number, number];

interface StoredMatrix {
  readonly shape: Shape;
  readonly valueType: ValueType;
  readonly entries: AsyncIterable<EntryBlock>;
}

export function sparseFormat(node: StoreNode): string | undefined {
  return /^(cs[rc])(_matrix)?$/.exec(encodingOf(node) ?? node.textAttribute("h5sparse_format") ?? "")?.[1];
}

/** `lengths` are those that its first axes must have. */
async function openMatrix(
  node: StoreNode,
  lengths: readonly number[],
  { options }: ReadContext,
): Promise<StoredMatrix> {
  const format = sparseFormat(node);
  if (node.isGroup && !format) throw node.unsupported(`its encoding is ${encodingOf(node) ?? "not stated"}`);
  const stated = format ? (node.attribute("shape") ?? node.attribute("h5sparse_shape")) : node.shape;
  const valueType = (format ? await node.child("data") : node).kind;
  if (!Array.isArray(stated) || stated.length !== 2 || valueType === "string")
    throw node.unsupported("it is not a matrix of numbers");
  const [height, width] = stated as number[];
  if (![height, width].every((extent) => Number.isSafeInteger(extent) && extent >= 0))
    throw node.invalid(`states its shape as ${height} x ${width}`);
  if (lengths.some((length, axis) => stated[axis] !== length))
    throw node.invalid(`is ${height} x ${width}, where the annotations have ${lengths.join(" and ")} rows`);
  // A generator reads nothing until it is first asked.
  async function* entries(): AsyncGenerator<EntryBlock> {
    if (!format) yield* denseEntries(node, options);
    else if (format === "csc") yield* compressedEntries(await openCompressed(node, [height, width]), options);
    else yield* transposed(compressedEntries(await openCompressed(node, [width, height]), options));
  }
  return { shape: [height, width], valueType, entries: entries() };
}

/** The transpose of the stored matrix, so that cells are columns. */
export async function readTransposed(
  node: StoreNode,
  lengths: readonly number[],
  context: ReadContext,
): Promise<DuckDBMatrix> {
  const { shape, valueType, entries } = await openMatrix(node, lengths, context);
  if (sparseFormat(node) === "csr")
    return readCompressed(await openCompressed(node, shape.toReversed()), context.options, valueType);
  if (!node.isGroup) context.forms.set(modernPath(node), { layout: "dense" });
  const described = { shape: shape.toReversed(), valueType, file: node.file };
  return matrixFromEntries(transposed(entries), { ...openOptions(context.options), ...described });
}

export async function readEmbedding(
  node: StoreNode,
  length: number,
  context: ReadContext,
): Promise<Embedding> {
  const { shape, valueType, entries } = await openMatrix(node, [length], context);
  if (shape[0] * shape[1] > MAX_EMBEDDING_VALUES)
    throw node.unsupported("it is too large for an embedding", "LIMIT_EXCEEDED");
  context.forms.set(modernPath(node), { layout: node.isGroup ? "sparse" : "dense", type: valueType });
  if (!node.isGroup) return embeddingOf(await node.numbers(), shape, context);
  const Storage = valueType === "float32" ? Float32Array : Float64Array;
  await node.reserve(shape[0] * shape[1] * Storage.BYTES_PER_ELEMENT);
  const dense = new Storage(shape[0] * shape[1]);
  for await (const { rows, cols, values } of entries) {
    for (let k = 0; k < values.length; k++) dense[rows[k] * shape[1] + cols[k]] += values[k];
  }
  return embeddingOf(dense, shape, context);
}

export function embeddingOf(values: NumberArray, shape: Shape, { options }: ReadContext): Embedding {
  const isFloat = values instanceof Float32Array || values instanceof Float64Array;
  return Embedding.fromDense(isFloat ? values : new Float64Array(values), shape, {
    session: options.session,
  });
}

/** A zero that a sparse matrix stores is an edge: the distance between two equal cells. */
export async function readGraph(node: StoreNode, length: number, context: ReadContext): Promise<Graph> {
  const { entries, valueType } = await openMatrix(node, [length, length], context);
  const [from, to, weight]: NumberArray[][] = [[new Int32Array()], [new Int32Array()], []];
  let count = 0;
  for await (const { rows, cols, values } of entries) {
    count += values.length;
    if (count > MAX_EDGES) throw node.unsupported("it has too many edges", "LIMIT_EXCEEDED");
    await node.reserve(values.length * EDGE_BYTES);
    from.push(new Int32Array(rows));
    to.push(new Int32Array(cols));
    weight.push(values.slice());
  }
  context.forms.set(modernPath(node), { layout: node.isGroup ? "sparse" : "dense", type: valueType });
  const edges = {
    from: concatArrays(from),
    to: concatArrays(to),
    weight: weight.length > 0 ? concatArrays(weight) : new Float64Array(),
  };
  return new Graph(toFrame(edges, context.options.session), length);
}
