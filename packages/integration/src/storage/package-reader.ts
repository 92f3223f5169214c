import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import {
  type DataPackage,
  DESCRIPTOR_FILE,
  type Resource,
  type ResourceDimension,
  readDescriptor,
  resolveResourcePath,
  resourceFiles,
} from "@duckomics/datapackage";
import {
  DuckomicsError,
  defaultSession,
  type ErrorCode,
  guardFiles,
  type OpenOptions,
  openParquet,
  type ParquetSource,
  recoverOutput,
  type Session,
  type Sql,
} from "@duckomics/duckdb-frame/engine";
import { layoutOf } from "./registry.js";
import { type FileContent, localFile } from "./stored-file.js";

/** An open data package, from which layouts and models take their resources. */
export class PackageReader {
  readonly path: string;
  readonly descriptor: DataPackage;
  readonly options: OpenOptions & { readonly session: Session };
  readonly #unchanged: Sql;
  readonly #sources = new Map<Resource, Promise<ParquetSource>>();
  readonly #used = new Set<Resource>();

  private constructor(path: string, descriptor: DataPackage, unchanged: Sql, options: OpenOptions) {
    this.path = path;
    this.descriptor = descriptor;
    this.#unchanged = unchanged;
    this.options = { ...options, session: options.session ?? defaultSession() };
  }

  /** Lends `work` the package, given as its folder or its descriptor. It fails if the package is replaced meanwhile. */
  static async use<T>(
    path: string,
    options: OpenOptions,
    work: (reader: PackageReader) => Promise<T>,
  ): Promise<T> {
    const folder = resolve(basename(path) === DESCRIPTOR_FILE ? dirname(path) : path);
    await recoverOutput(folder);
    const file = join(folder, DESCRIPTOR_FILE);
    // Stamped before it is read, so that no overwrite can fall between the two unseen.
    const before = existsSync(file) ? guardFiles([file]) : undefined;
    const reader = new PackageReader(
      folder,
      await readDescriptor(folder),
      before ?? guardFiles([file]),
      options,
    );
    try {
      return await work(reader);
    } finally {
      await reader.options.session.execute((execution) => execution.compile(reader.#unchanged));
    }
  }

  /** The resources along a dimension that have one of the layouts, in the descriptor's order. */
  find(dimension: ResourceDimension, ...layouts: string[]): Resource[] {
    return this.descriptor.resources.filter(
      (resource) => resource.dimension === dimension && layouts.includes(resource.layout ?? ""),
    );
  }

  /** The resource of that name, which the package must have. */
  resource(name: string): Resource {
    const resource = this.descriptor.resources.find((candidate) => candidate.name === name);
    if (resource) return resource;
    throw new DuckomicsError("INVALID_INPUT", `it has no resource ${JSON.stringify(name)}.`, {
      file: join(this.path, DESCRIPTOR_FILE),
    });
  }

  /** Opens a resource through its layout. */
  async read<Value = unknown>(resource: Resource): Promise<Value> {
    const layout = layoutOf(resource);
    if (!layout) {
      const problem = `has the unknown layout ${JSON.stringify(resource.layout ?? resource.format)}.`;
      throw this.error(resource, problem, "Upgrade duckomics, or register the layout.", "UNSUPPORTED");
    }
    this.#used.add(resource);
    return (await layout.read(resource, this)) as Value;
  }

  /** Opens several resources, each under the name that its writer was given. */
  async readAll<Value = unknown>(resources: readonly Resource[]): Promise<Map<string, Value>> {
    const values = new Map<string, Value>();
    for (const resource of resources) values.set(givenName(resource), await this.read<Value>(resource));
    return values;
  }

  /** The resources that nothing has opened. */
  get unread(): Resource[] {
    return this.descriptor.resources.filter((resource) => !this.#used.has(resource));
  }

  /** A resource's Parquet files, checked against its list of parts. */
  source(resource: Resource): Promise<ParquetSource> {
    this.#used.add(resource);
    let source = this.#sources.get(resource);
    if (!source) {
      source = resourceFiles(this.path, resource).then((files) => openParquet(files, this.options));
      this.#sources.set(resource, source);
    }
    return source;
  }

  /** A resource's files of any format, by their paths within its folder. */
  async files(resource: Resource): Promise<Map<string, FileContent>> {
    const folder = await this.locate(resource);
    const files = await resourceFiles(this.path, resource);
    const within = (file: string): string => relative(folder, file).replaceAll(sep, "/") || basename(file);
    return new Map(files.map((file) => [within(file), localFile(file, this.options.session)]));
  }

  /** A file that a resource's data names by its path in the package. One outside the package is refused. */
  async file(resource: Resource, path: string): Promise<FileContent> {
    return localFile(await this.locate({ ...resource, path }), this.options.session);
  }

  /** Where a resource is, which is never outside the package. */
  locate(resource: Resource): Promise<string> {
    return resolveResourcePath(this.path, resource);
  }

  /** An error about a resource. `problem` continues the words "the resource NAME". */
  error(
    resource: Resource,
    problem: string,
    remedy?: string,
    code: ErrorCode = "INVALID_INPUT",
  ): DuckomicsError {
    const subject = `the resource ${JSON.stringify(resource.name)}`;
    return new DuckomicsError(code, `${subject} ${problem}`, { file: this.path, remedy });
  }
}

/** A name that another resource had taken gains a suffix, and the name as given is then its title. */
function givenName({ name, title }: Resource): string {
  return title !== undefined && name.replace(/_\d+$/, "") === title ? title : name;
}
