import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { formatBytes } from "@duckomics/duckdb-frame/engine";
import type { Measurement } from "./measure.js";

export type Suite = (bench: Bench) => Promise<void>;

export interface BenchOptions {
  /** Multiplies the size of every workload. */
  scale: number;
  /** Whether to add the runs at ten times the size. */
  large: boolean;
  only: RegExp;
  /** Generate the workloads, and time nothing. */
  prepare: boolean;
}

const DATA = fileURLToPath(new URL("../.data", import.meta.url));

/** What a suite uses to get its data and to report, one line per result. */
export class Bench {
  readonly options: BenchOptions;

  constructor(options: BenchOptions) {
    this.options = options;
  }

  /** The folder that `generate` fills, once. The name must tell sizes apart. */
  async data(name: string, generate: (folder: string) => Promise<void>): Promise<string> {
    const folder = join(DATA, name);
    if (!existsSync(folder)) {
      await this.scratch(async (staging) => {
        await generate(staging);
        renameSync(staging, folder);
      });
    }
    return folder;
  }

  /** Lends `work` an empty folder. */
  async scratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
    mkdirSync(DATA, { recursive: true });
    const folder = mkdtempSync(join(DATA, "scratch-"));
    return work(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
  }

  /** Runs a timed part of a suite, unless the options leave it out. */
  async section(name: string, work: () => Promise<void>): Promise<void> {
    if (!this.options.prepare && this.options.only.test(name)) await work();
  }

  /** Reports our time as a ratio to a peer's. `atMost` is the target for that ratio. */
  compare(
    work: string,
    ours: Measurement<unknown>,
    peer: string,
    theirs: Measurement<unknown>,
    atMost?: number,
  ): void {
    const ratio = ours.seconds / theirs.seconds;
    console.log(
      `- ${work}: ${show(ours)}; ${peer} ${show(theirs)}; ratio ${round(ratio)}${verdict(ratio, atMost)}`,
    );
  }

  /** Reports any other figure, such as a size. */
  figure(what: string, value: number, unit: string, atMost?: number): void {
    console.log(`- ${what}: ${round(value)} ${unit}${verdict(value, atMost)}`);
  }
}

/** Stops the run unless two answers agree, within a tolerance relative to the larger of 1 and the value. */
export function checkAnswers(
  what: string,
  ours: ArrayLike<number>,
  theirs: ArrayLike<number>,
  tolerance = 1e-9,
): void {
  if (ours.length === 0 || ours.length !== theirs.length) {
    throw new Error(`${what}: we have ${ours.length} values, and the peer has ${theirs.length}.`);
  }
  for (let i = 0; i < ours.length; i++) {
    if (Object.is(ours[i], theirs[i])) continue;
    if (Math.abs(ours[i] - theirs[i]) <= tolerance * Math.max(1, Math.abs(theirs[i]))) continue;
    throw new Error(`${what}: value ${i} is ${ours[i]} for us, and ${theirs[i]} for the peer.`);
  }
}

function round(value: number): number {
  return Number(value.toPrecision(3));
}

function show({ seconds, peakBytes }: Measurement<unknown>): string {
  return `${round(seconds)} s${peakBytes === undefined ? "" : ` in ${formatBytes(peakBytes)}`}`;
}

function verdict(value: number, atMost?: number): string {
  return atMost === undefined ? "" : ` (target ${round(atMost)}: ${value <= atMost ? "met" : "MISSED"})`;
}
