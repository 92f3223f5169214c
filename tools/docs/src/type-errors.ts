import { join } from "node:path";
import { REPOSITORY } from "@duckomics/testing/peers";
import ts from "typescript";

/** What the compiler says of some files under the repository's settings: nothing, if they are right. */
export function typeErrors(files: readonly string[]): string {
  const { config } = ts.readConfigFile(join(REPOSITORY, "tsconfig.base.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, REPOSITORY);
  const program = ts.createProgram(files, { ...options, noEmit: true, declaration: false });
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost(options));
}
