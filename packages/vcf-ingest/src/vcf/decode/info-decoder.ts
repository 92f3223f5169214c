import type { Workspace } from "@duckomics/numerics";
import { ASCII, isMissing, textOf } from "./ascii.js";
import type { InfoReader } from "./info-reader.js";
import type { Table } from "./table.js";

const { SEMICOLON } = ASCII;

// The kernel `splitInfo` puts a plain number in its tag's queue, and makes a token of any other part of INFO.

/** The fields of a token: the code of its name or -1, where the name starts and ends, and where the part ends. */
const [CODE, NAME_START, NAME_END, END] = [0, 1, 2, 3];
const TOKEN_FIELDS = 4;
const MAX_TOKENS = 256;
/**
 * The fields of a queue: what it takes, how many it has, and the last number's record and the start and end of its
 * text. After one of the kernel's own come pairs of a row and a number's bits.
 */
const [TAKES, COUNT, LAST_RECORD, LAST_START, LAST_END, FIRST_PAIR] = [0, 1, 2, 3, 4, 6];
const QUEUE_FIELDS = 500;
const [NOTHING, INTEGERS, FLOATS] = [0, 1, 2];
/** The first this many tags have a queue. */
const QUEUES = 1024;
/** The kernel numbers half this many names. A later one that is not wanted is looked up anew each time, and takes no room. */
const SLOT_BITS = 15;
const SLOT_BYTES = 16;

/** Reads the INFO column of one piece's text records. */
export class InfoDecoder {
  readonly #table: Table;
  readonly #workspace: Workspace;
  readonly #text: number;
  readonly #slots: number;
  readonly #tokens: number;
  readonly #queues: number;
  /** The number of names, and then where the kernel stopped. */
  readonly #state: number;
  readonly #byCode: InfoReader[] = [];
  readonly #byName = new Map<string, InfoReader>();
  #views?: Record<"tokens" | "queues" | "state", Int32Array>;

  /** `text` is the address of the piece. Nothing may be allocated in the workspace after the first `read`. */
  constructor(table: Table, workspace: Workspace, text: number) {
    this.#table = table;
    this.#workspace = workspace;
    this.#text = text;
    this.#slots = workspace.zeros(SLOT_BYTES * 2 ** SLOT_BITS);
    this.#tokens = workspace.allocate(4 * TOKEN_FIELDS * MAX_TOKENS);
    this.#queues = workspace.zeros(4 * QUEUE_FIELDS * QUEUES);
    this.#state = workspace.zeros(8);
  }

  /** Reads the column that starts at `from`, and returns where it ends. Some numbers wait for `flush`. */
  read(bytes: Uint8Array, from: number): number {
    const { rows, records } = this.#table;
    const workspace = this.#workspace;
    this.#views ??= {
      tokens: workspace.view(Int32Array, this.#tokens, TOKEN_FIELDS * MAX_TOKENS),
      queues: workspace.view(Int32Array, this.#queues, QUEUE_FIELDS * QUEUES),
      state: workspace.view(Int32Array, this.#state, 2),
    };
    const { tokens, queues, state } = this.#views;
    let end = from - 1;
    do {
      const count = workspace.wasm.splitInfo(
        this.#text,
        end + 1,
        rows,
        records,
        this.#tokens,
        MAX_TOKENS,
        this.#queues,
        QUEUES,
        QUEUE_FIELDS,
        this.#slots,
        SLOT_BITS,
        this.#state,
      );
      for (let at = 0; at < TOKEN_FIELDS * count; at += TOKEN_FIELDS) {
        const code = tokens[at + CODE];
        const nameEnd = tokens[at + NAME_END];
        const isBare = nameEnd === tokens[at + END];
        if (isBare && isMissing(bytes, tokens[at + NAME_START], nameEnd)) continue;
        const reader =
          (code >= 0 && this.#byCode[code]) ||
          this.#newReader(code, textOf(bytes, tokens[at + NAME_START], nameEnd));
        const queue = code >= 0 && code < QUEUES ? QUEUE_FIELDS * code : -1;
        if (queue >= 0 && queues[queue + COUNT] > 0) emptyQueue(queues, queue, reader);
        reader.read(bytes, isBare ? nameEnd : nameEnd + 1, rows, records);
        if (queue >= 0) queues[queue + TAKES] = this.#queued(reader);
      }
      end = state[1];
    } while (bytes[end] === SEMICOLON);
    return end;
  }

  /** Adds the numbers that are waiting to their columns. */
  flush(): void {
    const queues = this.#views?.queues;
    for (let code = 0; queues && code < Math.min(QUEUES, this.#byCode.length); code++)
      if (queues[QUEUE_FIELDS * code + COUNT] > 0)
        emptyQueue(queues, QUEUE_FIELDS * code, this.#byCode[code]);
  }

  /** What a tag's queue may take. Where alleles are counted anew, each record decides which values are read. */
  #queued({ plain }: InfoReader): number {
    if (plain === undefined || this.#table.alleleCounts !== undefined) return NOTHING;
    return plain.hasFloats ? FLOATS : plain.hasIntegers ? INTEGERS : NOTHING;
  }

  #newReader(code: number, name: string): InfoReader {
    const reader = this.#byName.get(name) ?? this.#table.infoReader(name);
    if (code >= 0) this.#byCode[code] = reader;
    else if (reader.isWanted) this.#byName.set(name, reader);
    return reader;
  }
}

function emptyQueue(queues: Int32Array, queue: number, reader: InfoReader): void {
  const first = queue + FIRST_PAIR;
  const pairs = queues.subarray(first, first + 2 * queues[queue + COUNT]);
  reader.addNumbers(pairs, queues[queue + LAST_RECORD], queues[queue + LAST_START], queues[queue + LAST_END]);
  queues[queue + COUNT] = 0;
}
