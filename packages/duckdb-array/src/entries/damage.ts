import { DuckomicsError } from "@duckomics/duckdb-frame/engine";

export function damaged(file: string | undefined, cause: string): DuckomicsError {
  const problem = `${file ? "it" : "A stored array"} cannot be read as Parquet (${cause}).`;
  return new DuckomicsError("INVALID_INPUT", problem, {
    file,
    remedy: "It may be damaged: copy or write it again.",
  });
}

/** Words DuckDB's complaint about what it found in a file, which often names none. Other errors stay as they are. */
export function asDamage(error: unknown, file?: string): unknown {
  if (!(error instanceof DuckomicsError)) return error;
  const [, cause] =
    /^(?:Invalid Input|Invalid|IO(?=.*not read enough bytes)) Error: (.*?)\.?$/m.exec(error.message) ?? [];
  return cause ? damaged(file, cause) : error;
}
