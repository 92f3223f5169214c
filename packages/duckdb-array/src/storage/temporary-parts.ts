import { mkdir, rm } from "node:fs/promises";
import { removeWith } from "@duckomics/core";
import type { Session } from "@duckomics/duckdb-frame/engine";
import type { AxisLabels, Plan } from "../plan/plan.js";
import { attach } from "./attach.js";

/** An assay's columns, so that writing the matrix as one is a copy. */
export const ASSAY_COLUMNS = {
  keycols: ["__feature__", "__sample__"],
  datacol: "value",
  columnOrder: ["__sample__", "__feature__", "value"],
};

/** A matrix over the parts that `write` puts into a temporary folder, which goes when the matrix is unreachable. */
export async function planOverTemporaryParts(
  { session, labels }: { session: Session; labels?: AxisLabels },
  write: (folder: string) => Promise<{ files: string[]; shape: readonly number[] }>,
): Promise<Plan> {
  const folder = session.sharedPath("-matrix");
  await mkdir(folder);
  try {
    const { files, shape } = await write(folder);
    const { plan, source } = await attach(files, { ...ASSAY_COLUMNS, shape, labels, session, check: false });
    removeWith(source.files, [folder]);
    return plan;
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}
