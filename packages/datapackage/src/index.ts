export {
  createDescriptor,
  DESCRIPTOR_FORMAT,
  isParquetResource,
  parquetResource,
} from "./descriptor/build.js";
export type * from "./descriptor/data-package.js";
export { parseDescriptor } from "./descriptor/json.js";
export { MAX_DESCRIPTOR_BYTES } from "./descriptor/size-limits.js";
export * from "./descriptor/table-schema.js";
export { DatapackageError, formatProblem, type Problem } from "./errors.js";
export { checkedBytes, MAX_CHECKED_BYTES, partChecker } from "./files/checksums.js";
export {
  type ReadDescriptorOptions,
  readDescriptor,
  type WriteDescriptorOptions,
  writeDescriptor,
} from "./files/descriptor-file.js";
export { DESCRIPTOR_FILE, INCOMPLETE_MARKER } from "./files/entries.js";
export { foreignEntries } from "./files/foreign-entries.js";
export { encodeFolderName, UniqueNames } from "./files/names.js";
export { copyPackage } from "./files/remote-package.js";
export { type ListPartsOptions, listParts, resourceFiles } from "./files/resource-files.js";
export { type ResourceLocation, resolveResourcePath } from "./files/resource-path.js";
export { pathProblem } from "./validation/path-rules.js";
export { DESCRIPTOR_PROFILE } from "./validation/profile.js";
export { assertDescriptor, validateDescriptor } from "./validation/validate.js";
