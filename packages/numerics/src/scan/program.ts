// Runs a chain of element-wise operations on a block's values, in tiles that stay in the cache.
import { DuckomicsError } from "@duckomics/core";
import type { Workspace } from "../wasm/workspace.js";
import { newColumn, putColumn, typeCode, type WasmBlock, type WasmColumn } from "./column.js";

const SIMD_OPERATIONS = ["add", "sub", "mul", "div", "choose"] as const;
/** In the order of `SCALAR` in assembly/scan/elementwise.ts. */
// biome-ignore format: one line for each kind
const SCALAR_OPERATIONS = [
  "pow", "mod", "pmin", "pmax",
  "eq", "ne", "lt", "le", "gt", "ge", "and", "or",
  "fillMissing", "isMissing", "toBoolean", "identity",
  "fround", "abs", "sign", "floor", "ceil", "trunc", "round", "sqrt", "exp", "expm1", "log1p", "log", "log2", "log10",
  "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh",
] as const;

/**
 * An operation by name, or a cast to an integer type with the range `low`..`high`.
 *
 * @useDeclaredType
 */
export type Operator =
  | (typeof SIMD_OPERATIONS)[number]
  | (typeof SCALAR_OPERATIONS)[number]
  | { readonly type: string; readonly low: number; readonly high: number };

/** A value for each entry: its own, a constant, a vector's item at its position, or a result from earlier steps. */
export type Step =
  | { readonly kind: "input" }
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "vector"; readonly axis: number; readonly values: Float64Array | Int32Array }
  | { readonly kind: "call"; readonly operator: Operator; readonly args: readonly number[] };

/** The last step gives the result. */
export type Program = readonly Step[];

/** In the order of `Opcode` in assembly/scan/program.ts. */
const OPCODES = [
  "input",
  "vector",
  "lookup",
  "copy",
  "truncate",
  ...SIMD_OPERATIONS,
  ...SCALAR_OPERATIONS,
] as const;

/** An opcode, and up to three addresses or axes. */
type Instruction = [opcode: (typeof OPCODES)[number], ...operands: number[]];

/** Works out a step for a block's entries. A step that is already known is taken from `table`, at `codes`. */
type Evaluate = (block: WasmBlock, table?: number, codes?: number) => WasmColumn;

const TILE_BYTES = 2 ** 17;

/** Makes a function that gives the program's values for a block's entries. */
export function createEvaluator(workspace: Workspace, program: Program): (block: WasmBlock) => WasmColumn {
  const { wasm } = workspace;
  const tile = Math.max(256, 2 * Math.floor(TILE_BYTES / 16 / program.length));
  const buffers = program.map(() => workspace.allocate(8 * tile));
  const instructions = program.map((step, i): Instruction => {
    if (step.kind === "input") return ["input"];
    if (step.kind === "vector")
      return ["vector", putColumn(workspace, step.values, "float64").address, step.axis];
    if (step.kind === "constant") {
      workspace.view(Float64Array, buffers[i], tile).fill(step.value);
      return ["copy", buffers[i]];
    }
    const { operator } = step;
    const [a, b = a, c = a] = step.args.map((arg) => buffers[arg]);
    if (typeof operator === "string") return [operator, a, b, c];
    return ["truncate", a, workspace.put(Float64Array.of(operator.low, operator.high))];
  });

  const assemble = (last: number, known?: number): Evaluate => {
    const steps = stepsFor(program, last, known).filter((i) => i === last || program[i].kind !== "constant");
    const words = steps.flatMap((i) => {
      const [opcode, a = 0, b = 0, c = 0]: Instruction = i === known ? ["lookup"] : instructions[i];
      return [OPCODES.indexOf(opcode), buffers[i], a, b, c];
    });
    const list = workspace.put(Int32Array.from(words));
    return ({ count, coords, values }, table = 0, codes = 0) => {
      const result = newColumn(workspace, "float64", count);
      const failed = wasm.runInstructions(
        result.address,
        count,
        list,
        steps.length,
        tile,
        values.address,
        typeCode(values),
        workspace.put(new Int32Array(coords)),
        table,
        codes,
      );
      if (failed >= 0)
        throw outOfRange(workspace.view(Float64Array, result.address, 1)[0], program[steps[failed]]);
      return result;
    };
  };

  const whole = assemble(program.length - 1);
  const cached = stepToCache(program);
  if (!cached) return (block) => whole(block);
  const [costly, rest] = [assemble(cached.step), assemble(program.length - 1, cached.step)];
  return (block) => {
    if (block.values.type !== "int32") return whole(block);
    // A cell has few distinct counts, so log-normalising it takes few logarithms.
    const [codes, positions, address] = [0, 1, 2].map(() => workspace.allocate(4 * block.count));
    const along = cached.axis === undefined ? 0 : block.coords[cached.axis];
    const count = wasm.findDistinct(codes, positions, address, along, block.values.address, block.count);
    const distinct = {
      count,
      coords: block.coords.map(() => positions),
      values: { ...block.values, address },
    };
    return rest(block, costly(distinct).address, codes);
  };
}

function outOfRange(value: number, cast: Step): DuckomicsError {
  const { type } = (cast as { operator: Exclude<Operator, string> }).operator;
  return new DuckomicsError("LIMIT_EXCEEDED", `The value ${value} is out of range for ${type}.`, {
    remedy: "Cast to a wider type.",
  });
}

function isSimd(operator: Operator): operator is (typeof SIMD_OPERATIONS)[number] {
  return SIMD_OPERATIONS.some((name) => name === operator);
}

/** The steps that `last` needs, in order, where the result of the step `known` is at hand. */
function stepsFor(program: Program, last: number, known?: number): number[] {
  const needed = new Set([last]);
  for (let i = last; i >= 0; i--) {
    const step = program[i];
    if (needed.has(i) && i !== known && step.kind === "call") for (const arg of step.args) needed.add(arg);
  }
  return [...needed].sort((a, b) => a - b);
}

/** The last step that is costly to reach, and depends on the entry's position along one axis at most. */
function stepToCache(program: Program): { step: number; axis?: number } | undefined {
  const facts: { axes: number[]; isCostly: boolean }[] = [];
  for (const step of program) {
    const args = step.kind === "call" ? step.args.map((arg) => facts[arg]) : [];
    facts.push({
      axes: step.kind === "vector" ? [step.axis] : [...new Set(args.flatMap(({ axes }) => axes))],
      isCostly: (step.kind === "call" && !isSimd(step.operator)) || args.some(({ isCostly }) => isCostly),
    });
  }
  const step = facts.findLastIndex(({ axes, isCostly }) => isCostly && axes.length <= 1);
  return step < 0 ? undefined : { step, axis: facts[step].axes[0] };
}
