import { DuckomicsError } from "@duckomics/core";
import { countRows, type Execution, type Relation, sql } from "../engine/index.js";
import type { Refusal } from "../row-function/translate.js";

/** From the most lenient to the strictest. */
export const PRUDENCE_LEVELS = ["lavish", "thrifty", "stingy"] as const;

/**
 * How much may run in JavaScript: anything (`lavish`), up to a million cells (`thrifty`), or nothing (`stingy`).
 *
 * @useDeclaredType
 */
export type Prudence = (typeof PRUDENCE_LEVELS)[number];

const THRIFTY_CELLS = 1_000_000;

export function strictest(levels: readonly Prudence[]): Prudence {
  return PRUDENCE_LEVELS.findLast((level) => levels.includes(level)) ?? "lavish";
}

/** Throws, before the function is called at all, if the frame's prudence forbids this fallback. */
export async function permitFallback(
  run: { readonly execution: Execution; readonly prudence: Prudence },
  label: string,
  input: Relation,
  refusal: Refusal,
): Promise<void> {
  if (run.prudence === "lavish") return;
  if (run.prudence === "thrifty") {
    const maxRows = Math.floor(THRIFTY_CELLS / Math.max(1, input.fields.length));
    const query = sql`SELECT 1 FROM (${input.query}) LIMIT ${maxRows + 1}`;
    if ((await countRows(run.execution, { ...input, query })) <= maxRows) return;
  }
  const extent = run.prudence === "thrifty" ? " on more than a million cells" : "";
  const problem = `${label} needs a fallback to JavaScript${extent}, which a ${run.prudence} frame refuses: ${refusal.cause}.`;
  throw new DuckomicsError("FALLBACK_REFUSED", problem, {
    remedy: `${refusal.rewrite ?? "Use sql.expr`...`."} Or allow the slower fallback with withPrudence("lavish").`,
  });
}
