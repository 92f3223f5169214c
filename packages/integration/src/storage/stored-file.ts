import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { defaultSession, fileError, guardFiles, type Session } from "@duckomics/duckdb-frame/engine";

/** Gives a file's bytes, each time that it is called. */
export type FileContent = (signal?: AbortSignal) => AsyncIterable<Uint8Array>;

/** A file as it is now. Reading it fails once it has changed. */
export function localFile(path: string, session: Session = defaultSession()): FileContent {
  const file = resolve(path);
  const unchanged = guardFiles([file]);
  const check = (): Promise<string> => session.execute((execution) => execution.compile(unchanged));
  return async function* (signal) {
    await check();
    try {
      yield* createReadStream(file, { signal, highWaterMark: 2 ** 20 });
    } catch (error) {
      signal?.throwIfAborted();
      throw fileError(error, file);
    }
    await check();
  };
}

export async function readContent(content: FileContent, signal?: AbortSignal): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of content(signal)) chunks.push(chunk);
  return Buffer.concat(chunks);
}
