// Cell Ranger's .h5: one group called matrix since version 3, and before that a group for each genome.
import { isDeepStrictEqual } from "node:util";
import { type EntryBlock, matrixFromEntries } from "@duckomics/duckdb-array";
import { type Column, openOptions, toValues } from "@duckomics/duckdb-frame/engine";
import { SingleCellExperiment } from "../../experiment/single-cell-experiment.js";
import type { ImportOptions } from "../format.js";
import { compressedEntries, openCompressed, readCompressed } from "../shared/array-store/matrix-entries.js";
import type { StoreNode } from "../shared/array-store/node.js";
import { splitByFeatureType } from "../shared/feature-types.js";
import type { Omissions } from "../shared/omissions.js";

/** The names that these columns have when they come from features.tsv. */
const COLUMN_NAMES = new Map([
  ["name", "symbol"],
  ["gene_names", "symbol"],
  ["feature_type", "type"],
]);

export async function readTenxH5(
  root: StoreNode,
  omissions: Omissions,
  options: ImportOptions,
): Promise<SingleCellExperiment> {
  const members = await omissions.members(root, (member) => member);
  const matrices = [...members.values()].filter((member) => member.has("barcodes") && member.has("indptr"));
  if (matrices.length === 0)
    throw root.invalid("is an HDF5 file, but neither a 10x matrix nor AnnData", "UNSUPPORTED");
  for (const member of members.values())
    if (!matrices.includes(member)) omissions.add(member.path, "it is not a matrix");

  // Each genome of a filtered file lists only its own cells.
  const lists: string[][] = [];
  for (const group of matrices) lists.push(await (await group.child("barcodes")).strings());
  const isShared = lists.every((list) => isDeepStrictEqual(list, lists[0]));
  const colNames = isShared ? lists[0] : [...new Set(lists.flat())];
  const experiments = new Map<string, SingleCellExperiment>();
  for (const [i, group] of matrices.entries()) {
    const { rowNames, rowData } = await readFeatures(group, omissions);
    const shape = [rowNames.length, lists[i].length];
    const stated = await (await group.child("shape")).numbers();
    if (String(stated) !== String(shape))
      throw group.invalid(`is ${stated.join(" x ")}, but has ${shape[0]} features and ${shape[1]} barcodes`);
    const compressed = await openCompressed(group, shape);
    const counts = isShared
      ? await readCompressed(compressed, options)
      : await matrixFromEntries(
          withSharedColumns(compressedEntries(compressed, options), lists[i], colNames),
          {
            ...openOptions(options),
            shape: [rowNames.length, colNames.length],
            file: root.file,
          },
        );
    experiments.set(
      group.path,
      new SingleCellExperiment({ assays: { counts }, rowNames, colNames, rowData }),
    );
  }
  const [[mainExpName, main], ...others] = experiments;
  if (others.length > 0) return main.with({ mainExpName, altExps: new Map(others) });
  return splitFeatures(main, root.file, options);
}

async function readFeatures(
  group: StoreNode,
  omissions: Omissions,
): Promise<{ rowNames: string[]; rowData: Record<string, Column> }> {
  const isOld = !group.has("features");
  const known = ["barcodes", "data", "indices", "indptr", "shape"];
  omissions.others(group, [...known, ...(isOld ? ["genes", "gene_names"] : ["features"])]);
  const table = isOld ? group : await group.child("features");
  const rowNames = await (await table.child(isOld ? "genes" : "id")).strings();
  const names = isOld
    ? ["gene_names"]
    : [...table.names].filter((name) => name !== "id" && name !== "_all_tag_keys");
  const read = (member: StoreNode): Promise<Column> => {
    if (!member.isGroup && String(member.shape) === String(rowNames.length)) return member.read();
    throw member.unsupported("it does not have a value for each feature");
  };
  const ordered = new Set([...[...COLUMN_NAMES.keys()].filter((name) => names.includes(name)), ...names]);
  const columns = await omissions.members(table, read, [...ordered]);
  const renamed = [...columns].map(([name, column]) => [COLUMN_NAMES.get(name) ?? name, column]);
  return { rowNames, rowData: Object.fromEntries(renamed) };
}

async function* withSharedColumns(
  blocks: AsyncIterable<EntryBlock>,
  own: readonly string[],
  all: readonly string[],
): AsyncGenerator<EntryBlock> {
  const positions = new Map(all.map((barcode, i) => [barcode, i]));
  const places = own.map((barcode) => positions.get(barcode) as number);
  for await (const block of blocks) yield { ...block, cols: block.cols.map((col) => places[col]) };
}

/** Splits the features by type, and the genes also by genome. */
async function splitFeatures(
  whole: SingleCellExperiment,
  file: string,
  options: ImportOptions,
): Promise<SingleCellExperiment> {
  const { names, columns } = await whole.rowData.toBatch({ signal: options.signal });
  const [types, genomes] = ["type", "genome"].map((name) =>
    names.includes(name) ? toValues(columns[names.indexOf(name)]).map(String) : undefined,
  );
  if (!types) return whole;
  const first = genomes?.find((genome, i) => genome && types[i] === "Gene Expression");
  const groupOf = (type: string, i: number): string =>
    type === "Gene Expression" && genomes?.[i] && genomes[i] !== first ? genomes[i] : type;
  const ids = await whole.rowNames({ signal: options.signal });
  return splitByFeatureType(whole, types.map(groupOf), file, ids);
}
