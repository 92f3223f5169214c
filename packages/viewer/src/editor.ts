// Keeps the dataset current, and saves the names that people give to cells, one edit at a time.
import { DuckomicsError, invalid, type RunOptions } from "@duckomics/core";
import { fromValues, which } from "@duckomics/duckdb-frame/engine";
import { toFrame } from "@duckomics/single-cell/internal";
import { annotationsOf } from "./cells/annotations.js";
import { maskOf } from "./cells/selection.js";
import type { Dataset } from "./dataset.js";
import type { Request, Responses } from "./protocol.js";
import { Snapshot } from "./snapshot.js";

const MAX_HISTORY = 30;

type Name = string | null;

interface Edit {
  /** The revision that it made. */
  readonly revision: number;
  readonly column: string;
  readonly cells: Uint32Array;
  /** The names that the cells had. */
  readonly before: readonly Name[];
  readonly madeColumn: boolean;
  /** The revision that took it back. */
  undoneAt?: number;
}

export class Editor {
  /** It starts from the clock, so that it also grows from one server to the next. */
  revision: number = Date.now();
  readonly #open: () => Promise<Dataset>;
  #snapshot: Snapshot;
  #history: Edit[] = [];
  /** The history has every change after this revision. */
  #historyStart = this.revision;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(open: () => Promise<Dataset>, opened: Dataset) {
    this.#open = open;
    this.#snapshot = new Snapshot(opened);
  }

  /** The dataset as it is stored, once any save has ended. */
  current(): Promise<Snapshot> {
    return this.#inTurn(async (snapshot) => snapshot);
  }

  /** Waits for any save to end. */
  async settled(): Promise<void> {
    await this.#lastTurn;
  }

  /** An empty name takes the cells' names away. */
  nameCells(request: Request<"nameCells">, options: RunOptions): Promise<Responses["nameCells"]> {
    const [column, name] = [request.column.trim(), request.name.trim() || null];
    return this.#inTurn(async (snapshot) => {
      if (column === "")
        throw invalid(
          "The names need a column to be saved in.",
          "Type the column's name, such as cell_type.",
        );
      const cells = Uint32Array.from(which(await maskOf(snapshot, request.selection, options), Boolean));
      if (cells.length === 0) throw invalid("No cell is selected.");
      const unseen = this.#history.filter((edit) => (edit.undoneAt ?? edit.revision) > request.revision);
      if (request.revision < this.#historyStart || overlaps(unseen, column, cells))
        throw conflict("These cells were changed in another tab or program.", "Look at them, and try again.");
      const { before, madeColumn } = await this.#write(column, cells, () => name, false, options);
      this.#history.push({ revision: this.revision, column, cells, before, madeColumn });
      if (this.#history.length > MAX_HISTORY) {
        const oldest = this.#history.shift() as Edit;
        this.#historyStart = Math.max(this.#historyStart, oldest.undoneAt ?? oldest.revision);
      }
      return { edit: this.revision, cells: cells.length };
    });
  }

  undo(revision: number, options: RunOptions): Promise<null> {
    return this.#inTurn(async () => {
      const standing = this.#history.filter(({ undoneAt }) => undoneAt === undefined);
      const edit = standing.find((each) => each.revision === revision);
      if (!edit) throw conflict("This can no longer be undone.", "Name the cells again instead.");
      if (overlaps(standing.slice(standing.indexOf(edit) + 1), edit.column, edit.cells))
        throw conflict(
          "These cells have been named again since that change.",
          "Undo the later change first.",
        );
      await this.#write(edit.column, edit.cells, (i) => edit.before[i], edit.madeColumn, options);
      edit.undoneAt = this.revision;
      return null;
    });
  }

  #inTurn<T>(work: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(async () => {
      if (this.#snapshot.dataset.hasChanged?.()) {
        await this.#reopen();
        this.#history = [];
        this.#historyStart = this.revision;
      }
      return work(this.#snapshot);
    });
    this.#lastTurn = turn.catch(() => undefined);
    return turn;
  }

  async #reopen(): Promise<void> {
    this.#snapshot = new Snapshot(await this.#open());
    this.revision++;
  }

  async #write(
    column: string,
    cells: Uint32Array,
    nameOf: (place: number) => Name,
    dropsEmpty: boolean,
    options: RunOptions,
  ): Promise<Pick<Edit, "before" | "madeColumn">> {
    const { dataset, experiment } = this.#snapshot;
    if (!dataset.saveColumn) throw new DuckomicsError("UNSUPPORTED", "This data cannot be edited.");
    const annotation = (await annotationsOf(this.#snapshot, options)).find(({ name }) => name === column);
    if (annotation?.holdsNames === false)
      throw invalid(
        `The column ${JSON.stringify(column)} holds other things than names, such as numbers.`,
        "Choose another.",
      );
    const names: Name[] = annotation
      ? await experiment.colData.pull(column, options)
      : new Array(experiment.shape[1]).fill(null);
    const before = Array.from(cells, (cell) => names[cell]);
    for (const [place, cell] of cells.entries()) names[cell] = nameOf(place);

    const type = (await experiment.colData.fields(options)).find(({ name }) => name === column)?.type;
    const used = [...new Set(names)].filter((name) => name !== null);
    const values = fromValues(
      names,
      type?.kind === "factor"
        ? { ...type, levels: [...new Set([...type.levels, ...used])] }
        : { kind: "string" },
    );
    const isDropped = dropsEmpty && used.length === 0;
    await dataset.saveColumn(
      column,
      isDropped ? undefined : toFrame({ [column]: values }, experiment.session),
      options,
    );
    await this.#reopen();
    return { before, madeColumn: !annotation };
  }
}

function overlaps(edits: readonly Edit[], column: string, cells: Uint32Array): boolean {
  const others = edits.filter((edit) => edit.column === column);
  const chosen = new Set(others.length > 0 ? cells : []);
  return others.some((edit) => edit.cells.some((cell) => chosen.has(cell)));
}

function conflict(problem: string, remedy: string): DuckomicsError {
  return new DuckomicsError("STALE_SOURCE", problem, { remedy });
}
