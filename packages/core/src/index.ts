/**
 * What every duckomics package shares: errors, progress, the memory budget, atomic output, byte sources and
 * the executor.
 *
 * @module core
 */
export * from "./checks.js";
export * from "./errors.js";
export * from "./executor/executor.js";
export { freeBuffer } from "./executor/garbage.js";
export { type Kernel, type KernelFunction, type KernelScope, namedKernel } from "./executor/kernel.js";
export { type Failure, packError, unpackError } from "./executor/messages.js";
export * from "./executor/shared.js";
export * from "./executor/spark/options.js";
export { isMainThread } from "./executor/thread.js";
export * from "./io/address.js";
export * from "./io/byte-source.js";
export * from "./io/folder-names.js";
export * from "./io/gzip.js";
export * from "./io/http.js";
export * from "./io/local-copy.js";
export * from "./io/local-files.js";
export * from "./io/read-bytes.js";
export * from "./io/s3.js";
export * from "./io/s3-listing.js";
export { proxyFor } from "./io/transport.js";
export * from "./numbers.js";
export * from "./options.js";
export * from "./output/atomic-output.js";
export * from "./output/file-set.js";
export * from "./output/owner.js";
export * from "./output/read-whole.js";
export * from "./output/release.js";
export { renamePath } from "./output/rename.js";
export { recoverOutput } from "./output/staging.js";
export * from "./output/temp-folder.js";
export * from "./progress.js";
export * from "./resources.js";
export * from "./secrets.js";
export * from "./task-queue.js";
