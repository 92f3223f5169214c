import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type FetchOptions,
  HttpClient,
  isUrl,
  locate,
  recoverOutput,
  urlNames,
  withSuffix,
} from "@duckomics/core";
import { DESCRIPTOR_FILE } from "@duckomics/datapackage";
import { isDescriptor } from "./stores/local-store.js";

/** A URL with one of these endings is taken for a file, and no request is spent on asking. */
export const FILE_ENDING: RegExp =
  /\.(b?gz|zip|[ct]sv|txt|mtx|h5|h5ad|bed|pgen|bgen|[vb]cf|geno|gtf|gff3?)$/i;

/** Whether the path or URL is a data package's folder or its descriptor. */
export async function isPackage(path: string, { s3, signal }: FetchOptions = {}): Promise<boolean> {
  if (isUrl(path)) {
    if (!/^(https?|s3):/i.test(path)) return false;
    const name = urlNames(path).at(-1) ?? "";
    if (name === DESCRIPTOR_FILE || FILE_ENDING.test(name)) return name === DESCRIPTOR_FILE;
    const descriptor = locate(withSuffix(path, `${name && "/"}${DESCRIPTOR_FILE}`), s3);
    return (await new HttpClient().find(descriptor, signal))?.isPage === false;
  }
  await recoverOutput(path);
  return isDescriptor(path) || existsSync(join(path, DESCRIPTOR_FILE));
}
