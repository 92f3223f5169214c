// The answer to each request of the page.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { createTempFolder, type RunOptions, removeTempFolder } from "@duckomics/core";
import type { Frame } from "@duckomics/duckdb-frame";
import { which } from "@duckomics/duckdb-frame/engine";
import { isSpatialEmbedding, prependNames } from "@duckomics/single-cell/internal";
import { annotationsOf, categoriesOf, describeCell } from "./cells/annotations.js";
import { embeddingsOf, pointsOf } from "./cells/embeddings.js";
import { dotsOf, valuesOf } from "./cells/expression.js";
import { GeneIndex } from "./cells/genes.js";
import { maskOf } from "./cells/selection.js";
import type { Editor } from "./editor.js";
import type { Method, Overview, Request, Responses, Selection } from "./protocol.js";
import { present, type Snapshot } from "./snapshot.js";
import { boxesOf, manhattanOf } from "./tables/genome-scan.js";
import { rowsOf, tableOf } from "./tables/query.js";
import { volcanoOf } from "./tables/volcano.js";

/** The server itself knows the progress of requests. */
export type Question = Exclude<Method, "progress">;

export type Answers = {
  [M in Question]: (request: Request<M>, options: RunOptions) => Promise<Responses[M] | Readable>;
};

export function answersOf(editor: Editor): Answers {
  const reading =
    <Asked, Answer>(read: (snapshot: Snapshot, request: Asked, options: RunOptions) => Promise<Answer>) =>
    async (request: Asked, options: RunOptions): Promise<Answer> => {
      for (;;) {
        const snapshot = await editor.current();
        try {
          return await read(snapshot, request, options);
        } catch (error) {
          // A save replaces files under a long read, which then starts again.
          if (options.signal?.aborted || (await editor.current()) === snapshot) throw error;
        }
      }
    };
  return {
    overview: reading((snapshot, _, options) => overviewOf(snapshot, editor.revision, options)),
    image: reading(({ dataset }, _, options) => present(dataset.image, "image").bytes(options)),
    points: reading(pointsOf),
    values: reading(valuesOf),
    categories: reading(async (snapshot, { column }, options) => {
      const { names, sizes } = await categoriesOf(snapshot, column, options);
      return { names, sizes };
    }),
    cell: reading((snapshot, { index }, options) => describeCell(snapshot, index, options)),
    searchGenes: reading(async (snapshot, { text }, options) =>
      (await GeneIndex.of(snapshot, options)).search(text),
    ),
    dots: reading((snapshot, { genes, column }, options) => dotsOf(snapshot, genes, column, options)),
    selected: reading(maskOf),
    selectedCsv: reading(async (snapshot, selection, options) =>
      csvOf(await selectedCells(snapshot, selection, options), options),
    ),
    rows: reading((snapshot, { query, offset }, options) => rowsOf(snapshot, query, offset, options)),
    rowsCsv: reading(async (snapshot, query, options) =>
      csvOf(await tableOf(snapshot, query, options), options),
    ),
    volcano: reading(volcanoOf),
    manhattan: reading((snapshot, { region }, options) => manhattanOf(snapshot, region, options)),
    byGenotype: reading(boxesOf),
    // A save is not cancelled by a tab that closes.
    nameCells: (request, { onProgress }) => editor.nameCells(request, { onProgress }),
    undo: ({ edit }, { onProgress }) => editor.undo(edit, { onProgress }),
  };
}

async function overviewOf(snapshot: Snapshot, revision: number, options: RunOptions): Promise<Overview> {
  const { title, experiment, image, scan, tables, advice, readOnly, saveColumn } = snapshot.dataset;
  return {
    title,
    revision,
    cells: experiment && {
      count: experiment.shape[1],
      genes: experiment.shape[0],
      annotations: await annotationsOf(snapshot, options),
      embeddings: [...embeddingsOf(snapshot)].map(([name, { shape }]) => ({
        name,
        dimensions: shape[1],
        isSpatial: isSpatialEmbedding(name),
      })),
      imageScale: image?.scale,
    },
    scan: scan && { hits: scan.hits },
    tables: [...(tables?.keys() ?? [])],
    advice,
    readOnly: saveColumn ? undefined : (readOnly ?? "There is nowhere to save names."),
  };
}

async function selectedCells(snapshot: Snapshot, selection: Selection, options: RunOptions): Promise<Frame> {
  const { colData, parts } = snapshot.experiment;
  const rows = which(await maskOf(snapshot, selection, options), Boolean);
  return (await prependNames(colData, parts.colNames, "cell", options)).subset({ rows });
}

async function csvOf(table: Frame, options: RunOptions): Promise<Readable> {
  const folder = createTempFolder(table.session.settings.tempDirectory);
  const file = join(folder, "table.csv");
  try {
    await table.writeCSV(file, { ...options, onWarning: () => undefined });
  } catch (error) {
    removeTempFolder(folder);
    throw error;
  }
  return createReadStream(file).once("close", () => removeTempFolder(folder));
}
