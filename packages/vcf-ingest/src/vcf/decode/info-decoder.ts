import type { Workspace } from "@duckomics/numerics";
import { ASCII, isMissing, textOf } from "./ascii.js";
import type { InfoReader } from "./info-reader.js";
import type { Table } from "./table.js";

const { SEMICOLON } = ASCII;

/**
 * The kernel `splitInfo` makes a token of each part between semicolons, with these fields: the code of its name or -1,
 * where the name starts and ends, where the part ends, the form of its value, and that value as an INTEGER and as the
 * bits of a FLOAT.
 */
const [CODE, NAME_START, NAME_END, END, FORM, INTEGER, FLOAT] = [0, 1, 2, 3, 4, 5, 6];
const TOKEN_FIELDS = 8;
/** Values of `FORM`: one that the kernel has not read, and one without a point. */
const [OTHER, WHOLE] = [0, 2];
const MAX_TOKENS = 256;
/** The kernel numbers half this many names. A later one that is not wanted is looked up anew each time, and takes no room. */
const SLOT_BITS = 15;
const SLOT_BYTES = 16;

/** Reads the INFO column of one piece's text records. */
export class InfoDecoder {
  readonly #table: Table;
  readonly #workspace: Workspace;
  readonly #text: number;
  readonly #slots: number;
  readonly #nameCount: number;
  readonly #tokens: number;
  readonly #byCode: InfoReader[] = [];
  readonly #byName = new Map<string, InfoReader>();
  #tokenView?: Int32Array;

  /** `text` is the address of the piece. Nothing may be allocated in the workspace after the first `read`. */
  constructor(table: Table, workspace: Workspace, text: number) {
    this.#table = table;
    this.#workspace = workspace;
    this.#text = text;
    this.#slots = workspace.zeros(SLOT_BYTES * 2 ** SLOT_BITS);
    this.#nameCount = workspace.zeros(4);
    this.#tokens = workspace.allocate(4 * TOKEN_FIELDS * MAX_TOKENS);
  }

  /** Reads the column that starts at `from`, and returns where it ends. */
  read(bytes: Uint8Array, from: number): number {
    const { rows, records } = this.#table;
    const { splitInfo } = this.#workspace.wasm;
    this.#tokenView ??= this.#workspace.view(Int32Array, this.#tokens, TOKEN_FIELDS * MAX_TOKENS);
    const tokens = this.#tokenView;
    let end = from - 1;
    do {
      const count = splitInfo(
        this.#text,
        end + 1,
        this.#tokens,
        MAX_TOKENS,
        this.#slots,
        SLOT_BITS,
        this.#nameCount,
      );
      for (let at = 0; at < TOKEN_FIELDS * count; at += TOKEN_FIELDS) {
        const nameEnd = tokens[at + NAME_END];
        end = tokens[at + END];
        if (nameEnd === end && isMissing(bytes, tokens[at + NAME_START], end)) continue;
        const code = tokens[at + CODE];
        const reader =
          (code >= 0 && this.#byCode[code]) ||
          this.#newReader(code, textOf(bytes, tokens[at + NAME_START], nameEnd));
        const form = tokens[at + FORM];
        const kind = form === OTHER ? undefined : reader.plainKind(records);
        if (kind === "float32") reader.addWord(tokens[at + FLOAT], nameEnd + 1, end, rows, records);
        else if (kind === "int32" && form === WHOLE)
          reader.addWord(tokens[at + INTEGER], nameEnd + 1, end, rows, records);
        else reader.read(bytes, nameEnd < end ? nameEnd + 1 : end, rows, records);
      }
    } while (bytes[end] === SEMICOLON);
    return end;
  }

  #newReader(code: number, name: string): InfoReader {
    const reader = this.#byName.get(name) ?? this.#table.infoReader(name);
    if (code >= 0) this.#byCode[code] = reader;
    else if (reader.isWanted) this.#byName.set(name, reader);
    return reader;
  }
}
