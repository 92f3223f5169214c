import { basename } from "node:path";
import { Readable } from "node:stream";
import { inspect } from "node:util";
import { checkRunOptions, DuckomicsError, isUrl, type RunOptions, urlNames } from "@duckomics/core";
import { mapNamedAsync } from "../../experiment/parts/named.js";
import { type FileContent, localFile, readContent, remoteFile } from "../../storage/stored-file.js";

/** @inline */
type Attributes = Readonly<Record<string, unknown>>;

/** An image file of any format. It is never decoded, and writing a study copies it into the package. */
export class SpatialImage {
  /** The image's own file among `files`. A store of many files, such as Zarr, has none. */
  readonly fileName?: string;
  readonly files: ReadonlyMap<string, FileContent>;
  /** Facts such as its scale, stored as JSON. */
  readonly attributes: Attributes;

  constructor(files: ReadonlyMap<string, FileContent>, fileName?: string, attributes: Attributes = {}) {
    this.files = files;
    this.fileName = fileName;
    this.attributes = attributes;
  }

  static fromFile(path: string, attributes?: Attributes): SpatialImage {
    const name = basename(isUrl(path) ? urlNames(path).join("/") : path);
    return new SpatialImage(
      new Map([[name, isUrl(path) ? remoteFile(path) : localFile(path)]]),
      name,
      attributes,
    );
  }

  static fromBytes(fileName: string, bytes: Uint8Array, attributes?: Attributes): SpatialImage {
    return new SpatialImage(new Map([[fileName, () => Readable.from([bytes])]]), fileName, attributes);
  }

  /** The image's file, piece by piece. */
  stream(options: RunOptions = {}): ReturnType<FileContent> {
    const { signal } = checkRunOptions(options);
    const content = this.files.get(this.fileName ?? "");
    if (content) return content(signal);
    throw new DuckomicsError("NOT_FOUND", "This image is not one file, but a folder of them.", {
      remedy: "Read them through its property files.",
    });
  }

  /** The image's file, whole. */
  bytes(options?: RunOptions): Promise<Uint8Array> {
    return readContent(() => this.stream(options));
  }

  async realize(options: RunOptions = {}): Promise<SpatialImage> {
    const { signal } = checkRunOptions(options);
    const files = await mapNamedAsync(this.files, async (content): Promise<FileContent> => {
      const bytes = await readContent(content, signal);
      return () => Readable.from([bytes]);
    });
    return new SpatialImage(files, this.fileName, this.attributes);
  }

  [inspect.custom](): string {
    return `SpatialImage ${JSON.stringify(this.fileName ?? [...this.files.keys()])}`;
  }
}
