// Reads calls from VCF text.
import { invalidInput, NumberParser } from "@duckomics/core";
import type { WasmExports, Workspace } from "@duckomics/numerics";
import { ASCII, endOfValue, textOf } from "../decode/ascii.js";
import type { Call, Values } from "./call.js";
import type { GenotypePacker } from "./packer.js";
import type { CallTag } from "./rules.js";

const { BAR, COLON, COMMA, DOT, LINE_FEED, NINE, SLASH, ZERO } = ASCII;

const number = new NumberParser();

/** Adds a record whose samples' columns start at `cursors`, or have -1 there if they are empty. */
export function addTextRecord(
  packer: GenotypePacker,
  bytes: Uint8Array,
  cursors: Int32Array,
  needed: readonly (CallTag | undefined)[],
  alts: number,
): void {
  packer.addRecord(alts, (sample, call) => {
    for (let key = 0, at = cursors[sample]; key < needed.length && at >= 0; key++) {
      const tag = needed[key];
      at = tag ? readTextValue(bytes, at, tag, call) : endOfValue(bytes, at, COLON);
      at = bytes[at] === COLON ? at + 1 : -1;
    }
  });
}

/** Gives the value at `start` to the call, and returns where it ends. */
export function readTextValue(bytes: Uint8Array, start: number, tag: CallTag, call: Call): number {
  if (tag === "GT") return readAlleles(bytes, start, call.GT);
  return readNumbers(bytes, start, tag === "DS" ? call.DS : call[tag], tag);
}

function endsValue(byte: number): boolean {
  return byte === COLON || byte <= LINE_FEED;
}

function readAlleles(bytes: Uint8Array, start: number, alleles: Values): number {
  if (endsValue(bytes[start])) return start;
  // From VCF 4.4, the first allele may have a mark of its phase too.
  for (let at = bytes[start] === BAR || bytes[start] === SLASH ? start + 1 : start; ; at++) {
    const from = at;
    let allele = 0;
    if (bytes[at] === DOT) [allele, at] = [Number.NaN, at + 1];
    else for (; bytes[at] >= ZERO && bytes[at] <= NINE; at++) allele = 10 * allele + bytes[at] - ZERO;
    alleles.push(allele);
    if (at > from && endsValue(bytes[at])) return at;
    if (at === from || (bytes[at] !== BAR && bytes[at] !== SLASH))
      throw unreadable("GT", bytes, start, "a genotype");
  }
}

function readNumbers(bytes: Uint8Array, start: number, values: Values, tag: CallTag): number {
  for (let from = start, at = start; ; from = ++at) {
    while (!endsValue(bytes[at]) && bytes[at] !== COMMA) at++;
    if (at === from || (at === from + 1 && bytes[from] === DOT)) values.push(Number.NaN);
    else if (number.parse(bytes, from, at)) values.push(number.value);
    else throw unreadable(tag, bytes, start, "a number");
    if (bytes[at] !== COMMA) return at;
  }
}

function unreadable(tag: CallTag, bytes: Uint8Array, start: number, expected: string): Error {
  const text = textOf(bytes, start, Math.min(start + 40, endOfValue(bytes, start, COLON)));
  return invalidInput(`the ${tag} ${JSON.stringify(text)} is not ${expected}.`);
}

/** Packs the commonest records with a kernel: those whose GT comes first, and is haploid or diploid. */
export class TextKernel {
  readonly #packer: GenotypePacker;
  readonly #wasm: WasmExports;
  readonly #text: number;
  /** These lie in the workspace, at their `byteOffset`. */
  readonly #calls: Uint8Array;
  readonly #haploid: Uint8Array;
  readonly #haploidWords: Int32Array;

  /** `text` is the address of the piece. Nothing may be allocated in the workspace afterwards. */
  constructor(packer: GenotypePacker, workspace: Workspace, text: number) {
    const { stride, maskStride } = packer.builder;
    const [calls, haploid] = [workspace.allocate(stride), workspace.zeros(maskStride)];
    this.#packer = packer;
    this.#wasm = workspace.wasm;
    this.#text = text;
    this.#calls = workspace.view(Uint8Array, calls, stride);
    this.#haploid = workspace.view(Uint8Array, haploid, maskStride);
    this.#haploidWords = workspace.view(Int32Array, haploid, maskStride / 4);
  }

  /** Adds the record whose samples start at `start`, and gives where they end. If it cannot, it adds nothing and gives -1. */
  add(start: number, alts: number): number {
    const packer = this.#packer;
    if (alts > 9) return -1;
    const variants = packer.variantsOf(alts);
    let end = 0;
    for (let allele = 1; allele <= variants; allele++) {
      const last = variants > 1 ? allele : 9;
      end = this.#wasm.packGenotypeText(
        this.#text + start,
        packer.samples.length,
        allele,
        last,
        alts,
        this.#calls.byteOffset,
        this.#haploid.byteOffset,
      );
      const hasHaploid = this.#hasHaploid();
      if (end > 0) packer.builder.addCalls(this.#calls, hasHaploid ? this.#haploid : undefined);
      if (hasHaploid) this.#haploidWords.fill(0);
      // Every allele's turn reads the same text, so only the first can fail.
      if (end === 0) return -1;
    }
    packer.countRecord(alts);
    return end - this.#text;
  }

  #hasHaploid(): boolean {
    const words = this.#haploidWords;
    for (let i = 0; i < words.length; i++) if (words[i] !== 0) return true;
    return false;
  }
}
