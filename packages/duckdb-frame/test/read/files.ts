import { writeFileSync } from "node:fs";
import { useScratch } from "@duckomics/testing";
import { toValues, typeLabel } from "../../src/engine/index.js";
import { type ReadFrameOptions, readFrame } from "../../src/index.js";

/** A frame's columns as `name:type` to values, and the warnings that reading it gave. */
export async function contents(path: string | string[], options: ReadFrameOptions = {}) {
  const warnings: string[] = [];
  const frame = await readFrame(path, { onWarning: (message) => warnings.push(message), ...options });
  const batch = await frame.toBatch();
  const entries = batch.columns.map((column, i) => [
    `${batch.names[i]}:${typeLabel(column.type)}`,
    toValues(column),
  ]);
  return { frame, names: batch.names, columns: Object.fromEntries(entries), warnings };
}

export function useTextReader(defaultName: string) {
  const scratch = useScratch();
  return (content: string | Uint8Array, options: ReadFrameOptions = {}, name = defaultName) => {
    const file = scratch(name);
    writeFileSync(file, content);
    return contents(file, options);
  };
}
