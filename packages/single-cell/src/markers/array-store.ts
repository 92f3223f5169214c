// The results for many genes in many groups soon pass any memory limit.
import { appendFileSync, closeSync, openSync, readSync, rmSync } from "node:fs";
import { fileError, removeWith } from "@duckomics/core";
import type { Session } from "@duckomics/duckdb-frame/engine";

/** The share of the memory limit that one store may hold. */
const MEMORY_SHARE = 1 / 10;

type NumberArray = Float64Array | Int32Array;

/** Keeps arrays in memory up to a share of the limit, and the rest in a temporary file. They must not be changed. */
export class ArrayStore implements Disposable {
  readonly #session: Session;
  #room: number;
  #path?: string;
  #fileBytes = 0;
  #outlivesScope = false;

  constructor(session: Session) {
    this.#session = session;
    this.#room = MEMORY_SHARE * session.settings.memoryLimit;
  }

  /** Gives a function that fetches the array. */
  put<T extends NumberArray>(array: T): () => T {
    return this.#reserve(array.byteLength) ? constant(array) : this.#write(array);
  }

  /** Leaves the file until nothing can read it any more, and not only until the store is disposed of. */
  keep(): void {
    this.#outlivesScope = true;
    if (this.#path) removeWith(this, [this.#path]);
  }

  [Symbol.dispose](): void {
    if (this.#path && !this.#outlivesScope) rmSync(this.#path, { force: true });
  }

  #reserve(bytes: number): boolean {
    if (bytes > this.#room) return false;
    this.#room -= bytes;
    return true;
  }

  #write<T extends NumberArray>(array: T): () => T {
    this.#path ??= this.#session.tempPath(".markers");
    const [path, position, { length }] = [this.#path, this.#fileBytes, array];
    const Kind = array.constructor as new (length: number) => T;
    try {
      appendFileSync(path, new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    } catch (error) {
      throw fileError(error, path);
    }
    this.#fileBytes += array.byteLength;
    return () => this.#read(new Kind(length), position);
  }

  #read<T extends NumberArray>(array: T, position: number): T {
    const path = this.#path as string;
    let descriptor: number | undefined;
    try {
      descriptor = openSync(path, "r");
      if (readSync(descriptor, array, 0, array.byteLength, position) < array.byteLength)
        throw new Error("it ends too soon");
      return array;
    } catch (error) {
      throw fileError(error, path);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}

/** It is made apart from the methods, so that it keeps none of their other values alive. */
function constant<T>(value: T): () => T {
  return () => value;
}
