import { createReadStream } from "node:fs";
import { resolve } from "node:path";
import { DuckomicsError, fileError, formatBytes, localCopy } from "@duckomics/core";
import { defaultSession, guardFiles, type Session } from "@duckomics/duckdb-frame/engine";

/** Gives a file's bytes, each time that it is called. */
export type FileContent = (signal?: AbortSignal) => AsyncIterable<Uint8Array>;

/** A file at a URL, which is downloaded when it is first read. */
export function remoteFile(url: string): FileContent {
  return async function* (signal) {
    using copy = await localCopy(url, { signal });
    yield* createReadStream(copy.path, { signal, highWaterMark: 2 ** 20 });
  };
}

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

/** A file whole. With a `limit`, one that is larger is refused as soon as that shows. */
export async function readContent(
  content: FileContent,
  signal?: AbortSignal,
  limit?: { readonly bytes: number; readonly file: string },
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of content(signal)) {
    bytes += chunk.length;
    if (limit && bytes > limit.bytes) {
      const problem = `it is larger than the ${formatBytes(limit.bytes)} that it may have.`;
      throw new DuckomicsError("LIMIT_EXCEEDED", problem, { file: limit.file });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
