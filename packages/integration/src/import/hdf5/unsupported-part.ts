import { DuckomicsError, type ErrorCode } from "@duckomics/duckdb-frame/engine";

/** Something that may be sound but has no form or no room here. A reader may leave it out and say so. */
export class UnsupportedPart extends DuckomicsError {
  readonly reason: string;

  constructor(file: string, path: string, reason: string, code: ErrorCode = "UNSUPPORTED") {
    super(code, `${JSON.stringify(path)} cannot be read: ${reason}.`, { file });
    this.reason = reason;
  }
}
