import { grown } from "./byte-writer.js";

const LENGTH_BYTES = 4;

/** Numbers distinct byte strings from 0, in the order met, without making JavaScript strings of them. */
export class TextDictionary {
  size = 0;
  /** Each entry as its length and its bytes, which is the form of a Parquet dictionary page. */
  bytes: Uint8Array = new Uint8Array(32);
  /** Entry `code` is `bytes[starts[code]..starts[code + 1]]`. */
  starts: Int32Array = new Int32Array(8);
  /** An open hash table of pairs: a hash, and its code plus one. */
  #slots = new Int32Array(16);
  /** Pairs of a short entry's packed bytes and its code. */
  readonly #recent = new Int32Array(128);

  codeOf(source: Uint8Array, start: number, end: number): number {
    if (end === start + 1 && source[start] > 0) return this.shortCodeOf(source[start]);
    return this.#hashedCodeOf(source, start, end);
  }

  #hashedCodeOf(source: Uint8Array, start: number, end: number): number {
    let hash = 0x811c9dc5 | 0;
    for (let i = start; i < end; i++) hash = Math.imul(hash ^ source[i], 0x01000193);
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (hash ^ (hash >>> 15)) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const code = slots[slot + 1] - 1;
      if (slots[slot] === hash && this.holds(code, source, start, end)) return code;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.size + 1;
    return this.#add(source, start, end);
  }

  /** Like `codeOf`, and quicker, for one to three bytes above zero, which `key` holds from its lowest byte up. */
  shortCodeOf(key: number): number {
    const recent = this.#recent;
    const slot = (Math.imul(key, 0x9e3779b1) >>> 26) << 1;
    if (recent[slot] !== key) {
      recent[slot] = key;
      recent[slot + 1] = this.#hashedCodeOf(
        Uint8Array.of(key, key >> 8, key >> 16),
        0,
        4 - (Math.clz32(key) >> 3),
      );
    }
    return recent[slot + 1];
  }

  holds(code: number, source: Uint8Array, start: number, end: number): boolean {
    const { bytes, starts } = this;
    let at = starts[code] + LENGTH_BYTES;
    if (starts[code + 1] - at !== end - start) return false;
    for (let i = start; i < end; i++) if (bytes[at++] !== source[i]) return false;
    return true;
  }

  entry(code: number): Uint8Array {
    return this.bytes.subarray(this.starts[code] + LENGTH_BYTES, this.starts[code + 1]);
  }

  /** Whether entry `a` sorts before entry `b`, byte by byte. */
  precedes(a: number, b: number): boolean {
    const { bytes, starts } = this;
    let i = starts[a] + LENGTH_BYTES;
    let k = starts[b] + LENGTH_BYTES;
    for (; i < starts[a + 1] && k < starts[b + 1]; i++, k++)
      if (bytes[i] !== bytes[k]) return bytes[i] < bytes[k];
    return k < starts[b + 1];
  }

  clear(): void {
    this.#slots.fill(0);
    this.#recent.fill(0);
    this.size = 0;
  }

  #add(source: Uint8Array, start: number, end: number): number {
    const code = this.size++;
    const length = end - start;
    let at = this.starts[code];
    if (at + LENGTH_BYTES + length > this.bytes.length)
      this.bytes = grown(this.bytes, at + LENGTH_BYTES + length);
    if (code + 2 > this.starts.length) this.starts = grown(this.starts, code + 2);
    const { bytes } = this;
    for (let shift = 0; shift < 32; shift += 8) bytes[at++] = length >>> shift;
    for (let i = start; i < end; i++) bytes[at++] = source[i];
    this.starts[code + 1] = at;
    if (4 * this.size > this.#slots.length) this.#rehash();
    return code;
  }

  #rehash(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] ^ (old[from] >>> 15)) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.#slots = slots;
  }
}
