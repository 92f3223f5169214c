import { limitExceeded } from "@duckomics/core";
import { MAX_SYMBOL_CHARACTERS, MAX_SYMBOLS } from "../limits.js";
import { type GenoSymbol, NO_CALL, PARENTAL_CODES } from "../panel.js";

/** The symbols for the maternal, paternal, heterozygous and unknown call. */
export interface GenoSymbolNames {
  mat?: string;
  pat?: string;
  het?: string;
  unk?: string;
}

type Role = keyof GenoSymbolNames;

const DEFAULTS: Readonly<Record<Role, string>> = { mat: "B", pat: "D", het: "H", unk: "U" };
export const SYMBOL_ROLES = Object.keys(DEFAULTS) as Role[];
const UNKNOWN_UNLESS_DECLARED = ["U", "-", ""];

/** Numbers the symbols of a file as they are met, and knows what each means. */
export class SymbolTable {
  readonly symbols: GenoSymbol[] = [];
  readonly #names: GenoSymbolNames = {};
  readonly #file: string;
  readonly #codes = new Map<string, number>();
  readonly #counts = new Float64Array(MAX_SYMBOLS);
  #characters = 0;

  constructor(file: string, declared: GenoSymbolNames) {
    this.#file = file;
    const taken = Object.values(declared);
    for (const role of SYMBOL_ROLES) {
      // A default gives way: with @pat:H and no @het, H is paternal and nothing else.
      const name = declared[role] ?? (taken.includes(DEFAULTS[role]) ? undefined : DEFAULTS[role]);
      if (name !== undefined) this.#names[role] = name;
    }
  }

  codeOf(text: string, line: number): number {
    const known = this.#codes.get(text);
    if (known !== undefined) return known;
    this.#characters += text.length;
    const details = {
      file: this.#file,
      line,
      remedy: "Its cells are probably not genotype calls: check the file.",
    };
    if (this.symbols.length === MAX_SYMBOLS)
      throw limitExceeded("it has", MAX_SYMBOLS, "different symbols", details);
    if (this.#characters > MAX_SYMBOL_CHARACTERS) {
      throw limitExceeded("its different symbols have", MAX_SYMBOL_CHARACTERS, "characters", details);
    }
    const [role, second] = this.#rolesOf(text);
    const meaning = role === undefined || role === "unk" || second ? NO_CALL : PARENTAL_CODES[role];
    this.#codes.set(text, this.symbols.length);
    return this.symbols.push({ text: text || null, ...meaning }) - 1;
  }

  /** Counts the calls that `warnings` will speak of. */
  count(calls: Uint16Array): void {
    if (!this.symbols.some(({ text }) => this.#problem(text ?? ""))) return;
    for (let i = 0; i < calls.length; i++) this.#counts[calls[i]]++;
  }

  warnings(): string[] {
    const undeclared: string[] = [];
    const messages: string[] = [];
    const kept = "kept in allele_raw, with no genotype or dosage";
    for (const [text, code] of this.#codes) {
      const problem = this.#problem(text);
      const counted = `${JSON.stringify(text)} (${this.#counts[code]} ${this.#counts[code] === 1 ? "call" : "calls"})`;
      if (problem === "undeclared") undeclared.push(counted);
      if (problem !== "ambiguous") continue;
      const roles = this.#rolesOf(text).map((role) => `@${role}`);
      messages.push(`${counted} is both ${roles.join(" and ")}, so it is ${kept}.`);
    }
    if (undeclared.length > 8) undeclared.push(`and ${undeclared.splice(8).length} more`);
    if (undeclared.length > 0) messages.push(`undeclared symbols are ${kept}: ${undeclared.join(", ")}.`);
    return messages.map(
      (message) =>
        `${this.#file}: ${message} To say what a symbol means, set symbols (--mat, --pat, --het, --unk).`,
    );
  }

  #rolesOf(text: string): Role[] {
    return SYMBOL_ROLES.filter((role) => this.#names[role] === text);
  }

  #problem(text: string): "undeclared" | "ambiguous" | undefined {
    const { length } = this.#rolesOf(text);
    if (length > 1) return "ambiguous";
    return length === 0 && !UNKNOWN_UNLESS_DECLARED.includes(text) ? "undeclared" : undefined;
  }
}
