// What Node sends to Spark's driver, and through it to the workers. The Scala side is in spark/Messages.scala.
import type { Writable } from "node:stream";
import { DefaultDeserializer } from "node:v8";
import type { Kernel } from "../kernel.js";
import type { Failure } from "../messages.js";

export type Field = string | number | Uint8Array;

/** By which a worker knows that it sees the same file as the driver. */
export interface FileStamp {
  readonly file: string;
  readonly size: number;
  /** In whole seconds, which is all that some shared file systems keep. */
  readonly modified: number;
}

/** What a worker is told once about a pass. */
export interface PassStart {
  /** Its module is a path within the worker's copy of the code. Without a kernel, the pass only starts workers. */
  readonly kernel?: Kernel;
  readonly params: unknown;
  /** The driver's working folder, against which paths may be relative. */
  readonly cwd: string;
  readonly runtime: string;
}

/** Some of a pass's tasks, which are one task to Spark. */
export interface Bundle {
  readonly pass: number;
  /** The passes that have not ended. A worker frees what it holds for any other. */
  readonly open: readonly number[];
  readonly files: readonly FileStamp[];
  /** Each is serialised alone, since its size decides whether the bundle is full. */
  readonly tasks: readonly Uint8Array[];
}

/** The results of a bundle's tasks, up to the first that failed. */
export interface BundleReply {
  readonly results: unknown[];
  readonly failure?: Failure;
  readonly seconds: number;
}

/** Native addons need the same platform, and the last bit of some `Math` functions the same major version. */
export const RUNTIME: string = `Node ${Number.parseInt(process.versions.node, 10)} on ${process.platform} ${process.arch}`;

export function writeMessage(stream: Writable, fields: readonly Field[]): void {
  const writeCount = (count: number): void => {
    const bytes = Buffer.alloc(4);
    bytes.writeInt32BE(count);
    stream.write(bytes);
  };
  stream.cork();
  writeCount(fields.length);
  for (const field of fields) {
    const bytes = typeof field === "object" ? field : Buffer.from(String(field));
    writeCount(bytes.length);
    stream.write(bytes);
  }
  stream.uncork();
}

/** Reads a stream in pieces of known sizes. Each method gives nothing once the stream has ended. */
export class MessageReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(stream: AsyncIterable<Buffer>) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  async bytes(length: number): Promise<Buffer | undefined> {
    const bytes = Buffer.allocUnsafe(length);
    for (let filled = 0; filled < length; ) {
      if (this.#rest.length === 0) {
        const { done, value } = await this.#chunks.next();
        if (done) return undefined;
        this.#rest = value;
      }
      const copied = this.#rest.copy(bytes, filled);
      this.#rest = this.#rest.subarray(copied);
      filled += copied;
    }
    return bytes;
  }

  async message(): Promise<Buffer[] | undefined> {
    const count = (await this.bytes(4))?.readInt32BE();
    const fields: Buffer[] = [];
    while (count !== undefined && fields.length < count) {
      const length = await this.bytes(4);
      const field = length && (await this.bytes(length.readInt32BE()));
      if (!field) return undefined;
      fields.push(field);
    }
    return count === undefined ? undefined : fields;
  }
}

/** Node would give views of the message. Kernels and their callers count on arrays that fill their buffer, as between threads. */
class CopyingDeserializer extends DefaultDeserializer {
  _readHostObject(): Uint8Array {
    const view: Uint8Array = Reflect.get(DefaultDeserializer.prototype, "_readHostObject").call(this);
    if (Buffer.isBuffer(view)) return new Uint8Array(view);
    // Node has already copied an array that was not aligned.
    return view.byteLength === view.buffer.byteLength ? view : view.slice();
  }
}

/** The inverse of V8's `serialize`. */
export function deserialize<T>(bytes: Uint8Array): T {
  const reader = new CopyingDeserializer(bytes);
  reader.readHeader();
  return reader.readValue();
}
