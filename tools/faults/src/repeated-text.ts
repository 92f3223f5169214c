import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** A text, or a text and how often it is repeated. */
export type Run = string | readonly [text: string, times: number];

const MEMBER_CHARACTERS = 2 ** 22;

/** Writes the runs as gzip members, of which one serves many times, so that gigabytes take a moment. */
export function saveGzipped(file: string, runs: readonly Run[]): void {
  const members = runs.flatMap((run) => {
    const [text, times] = typeof run === "string" ? [run, 1] : run;
    const inMember = Math.min(times, Math.ceil(MEMBER_CHARACTERS / text.length));
    const full = Array<Buffer>(Math.floor(times / inMember)).fill(gzipSync(text.repeat(inMember)));
    return [...full, gzipSync(text.repeat(times % inMember))];
  });
  writeFileSync(file, Buffer.concat(members));
}
