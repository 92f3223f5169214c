import { type RunOptions, runOptions } from "@duckomics/core";
import { Frame } from "@duckomics/duckdb-frame";
import { type ListColumn, rowGroupRows } from "@duckomics/duckdb-frame/engine";
import { Embedding } from "@duckomics/single-cell";
import type { Layout } from "../layout.js";
import { checkTable } from "../tables/check-table.js";
import { fixedLength } from "../tables/field-schema.js";
import { readTable } from "../tables/read-table.js";
import { writeTable } from "../tables/write-table.js";

/** DuckDB takes some 60 bytes for each value of a row group of lists while it writes them. */
const ROW_GROUP_VALUES = 5e5;

/** All the embeddings of an axis, as one list column each. */
export const embeddingTableLayout: Layout<ReadonlyMap<string, Embedding>> = {
  name: "embedding_table",
  check: checkTable,

  async read(resource, reader) {
    const { rows, described, rowCount } = await readTable(resource, reader);
    const embeddings = new Map<string, Embedding>();
    for (const [i, { name, type }] of (await rows.fields()).entries()) {
      if (type.kind !== "list")
        throw reader.error(resource, `has a column ${JSON.stringify(name)} that is not a list.`);
      const lists = rows.select(name);
      const { attributes } = described[i];
      const dimensions = fixedLength(described[i]) ?? (await firstLength(lists, rowCount));
      embeddings.set(name, new Embedding(lists, [rowCount, dimensions], attributes));
    }
    return embeddings;
  },

  async write(embeddings, target) {
    const table = await sideBySide(embeddings, runOptions(target.options));
    const values = [...embeddings.values()].reduce((sum, { shape }) => sum + shape[1], 1);
    const rowGroupSize = rowGroupRows(values, table.session.settings, ROW_GROUP_VALUES);
    const written = await writeTable(table, target, { rowGroupSize });
    const fields = written.schema.fields.slice(-embeddings.size);
    for (const [i, { shape, attributes }] of [...embeddings.values()].entries()) {
      fields[i].constraints = { minLength: shape[1], maxLength: shape[1] };
      if (Object.keys(attributes).length > 0) fields[i].attributes = attributes;
    }
    return written;
  },
};

/** Embeddings in memory make one table as they are, which spares DuckDB a join and a sort of them all. */
async function sideBySide(embeddings: ReadonlyMap<string, Embedding>, options: RunOptions): Promise<Frame> {
  const tables = [...embeddings.values()].map(({ lists }) => lists);
  const names = [...embeddings.keys()];
  const held = tables.flatMap(({ knownBatch }) => knownBatch?.columns[0] ?? []);
  if (held.length === tables.length)
    return Frame.fromBatch({ length: held[0].length, names, columns: held }, tables[0].session);
  const columns: Frame[] = [];
  for (const [i, lists] of tables.entries())
    columns.push(lists.rename({ [(await lists.names(options))[0]]: names[i] }));
  return columns.reduce((left, column) => left.bindCols(column));
}

async function firstLength(lists: Frame, rowCount: number): Promise<number> {
  const { offsets, length } = (await lists.subset({ rows: { end: Math.min(1, rowCount) } }).toBatch())
    .columns[0] as ListColumn;
  return offsets[length] - offsets[0];
}
