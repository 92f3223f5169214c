import type { Output } from "@duckomics/duckdb-frame/engine";

/** Makes a text format's lines from the values of some columns. */
export interface LineWriter {
  readonly header: string;
  readonly outputs: readonly Output[];
  line(values: readonly unknown[]): string;
}

export function textOfValue(value: unknown): string {
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== "object" || value === null) return String(value);
  return JSON.stringify(value, (_, member) => (typeof member === "bigint" ? String(member) : member));
}
