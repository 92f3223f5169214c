import { concatArrays } from "@duckomics/duckdb-frame/engine";

/** Rows of up to three numbers. */
export class HitBuffer {
  length = 0;
  #first = new Float64Array(1024);
  #second = new Float64Array(1024);
  #third = new Float64Array(1024);

  push(first: number, second: number, third = 0): void {
    if (this.length === this.#first.length) this.#grow();
    this.#first[this.length] = first;
    this.#second[this.length] = second;
    this.#third[this.length++] = third;
  }

  /** Adds rows of two numbers. */
  append(first: Int32Array, second: Int32Array): void {
    while (this.length + first.length > this.#first.length) this.#grow();
    this.#first.set(first, this.length);
    this.#second.set(second, this.length);
    this.length += first.length;
  }

  /** Sorts the second column from a row on, for rows that are otherwise alike. */
  sortFrom(from: number): void {
    const values = this.#second;
    if (this.length - from > 24) {
      values.subarray(from, this.length).sort();
      return;
    }
    for (let i = from + 1; i < this.length; i++) {
      const value = values[i];
      let j = i;
      for (; j > from && values[j - 1] > value; j--) values[j] = values[j - 1];
      values[j] = value;
    }
  }

  /** Empties the buffer. The columns are valid until the next `push`. */
  take(): Float64Array[] {
    const columns = [this.#first, this.#second, this.#third].map((values) => values.subarray(0, this.length));
    this.length = 0;
    return columns;
  }

  #grow(): void {
    const columns = [this.#first, this.#second, this.#third];
    [this.#first, this.#second, this.#third] = columns.map((values) => concatArrays([values, values]));
  }
}
