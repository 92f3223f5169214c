import { DuckomicsError, formatBytes, listNames, type Session } from "@duckomics/duckdb-frame/engine";

export function invalid(problem: string, remedy?: string): DuckomicsError {
  return new DuckomicsError("INVALID_ARGUMENT", problem, { remedy });
}

/** The option's value, by default the first choice. */
export function oneOf<const Choice extends string>(
  option: string,
  value: Choice | undefined,
  choices: readonly Choice[],
): Choice {
  if (value === undefined || choices.includes(value)) return value ?? choices[0];
  throw invalid(`${option} cannot be ${JSON.stringify(value)}.`, `Choose from ${listNames(choices)}.`);
}

const RANGES = {
  "a number": (value: number): boolean => !Number.isNaN(value),
  "a positive number": (value: number): boolean => value > 0 && Number.isFinite(value),
  "zero or more": (value: number): boolean => value >= 0 && Number.isFinite(value),
  "a positive whole number": (value: number): boolean => Number.isInteger(value) && value > 0,
  "from 0 to 1": (value: number): boolean => value >= 0 && value <= 1,
};

export function checkNumber(option: string, value: number, range: keyof typeof RANGES): number {
  if (typeof value === "number" && RANGES[range](value)) return value;
  throw invalid(`${option} must be ${range}, and it is ${typeof value === "string" ? "text" : value}.`);
}

export function checkLength(option: string, values: ArrayLike<unknown>, length: number, of: string): void {
  if (values?.length === length) return;
  throw invalid(`${option} needs a value for each of ${length} ${of}, and has ${values?.length ?? "none"}.`);
}

/** Refuses a result of `count` doubles that would pass the session's memory limit. */
export function checkRoom(session: Session, what: string, count: number, remedy: string): void {
  const { memoryLimit } = session.settings;
  if (count * 8 <= memoryLimit) return;
  const problem = `${what} would take ${formatBytes(count * 8)}, and memoryLimit is ${formatBytes(memoryLimit)}.`;
  throw new DuckomicsError("LIMIT_EXCEEDED", problem, { remedy });
}
