// Runs a list of element-wise instructions, a tile of entries at a time. src/scan/program.ts writes the list.
// The loop is here because V8 takes longer to compile it as JavaScript, in every thread, than it then saves.
import { getF64, getI32, setF64 } from "../memory";
import { gather64, widenItems } from "./columns";
import { add, applyScalar, choose, div, mul, sub, truncateWithin } from "./elementwise";

/** In the order of `OPCODES` in src/scan/program.ts. The scalar operations follow. */
enum Opcode {
  Input,
  Vector,
  Lookup,
  Copy,
  Truncate,
  Add,
  Sub,
  Mul,
  Div,
  Choose,
  FirstScalar,
}

/**
 * An instruction is five integers: its opcode, the tile that it fills, and three operands. The last one fills `result`.
 * `coords` has the address of the positions on each axis. A lookup takes the items of `table` at `codes`.
 * Gives -1, or the number of an instruction that met a value out of its range, which is then first in `result`.
 */
export function runInstructions(
  result: usize,
  count: i32,
  instructions: usize,
  instructionCount: i32,
  tile: i32,
  values: usize,
  valueType: i32,
  coords: usize,
  table: usize,
  codes: usize,
): i32 {
  for (let start = 0; start < count; start += tile) {
    const length = min(tile, count - start);
    for (let i = 0, at = instructions; i < instructionCount; i++, at += 20) {
      const opcode = getI32(at, 0);
      const out: usize = i + 1 === instructionCount ? result + 8 * start : getI32(at, 1);
      const a: usize = getI32(at, 2);
      const b: usize = getI32(at, 3);
      if (opcode === Opcode.Input) {
        const doubles = widenItems(out, values, valueType, start, length);
        if (doubles !== out) memory.copy(out, doubles, 8 * length);
      } else if (opcode === Opcode.Vector) gather64(out, a, getI32(coords, b as i32) + 4 * start, length);
      else if (opcode === Opcode.Lookup) gather64(out, table, codes + 4 * start, length);
      else if (opcode === Opcode.Copy) memory.copy(out, a, 8 * length);
      else if (opcode === Opcode.Add) add(out, length, a, b);
      else if (opcode === Opcode.Sub) sub(out, length, a, b);
      else if (opcode === Opcode.Mul) mul(out, length, a, b);
      else if (opcode === Opcode.Div) div(out, length, a, b);
      else if (opcode === Opcode.Choose) choose(out, length, a, b, getI32(at, 4));
      else if (opcode === Opcode.Truncate) {
        const misfit = truncateWithin(out, length, a, getF64(b, 0), getF64(b, 1));
        if (misfit < 0) continue;
        setF64(result, 0, getF64(a, misfit));
        return i;
      } else applyScalar(out, length, a, b, opcode - Opcode.FirstScalar);
    }
  }
  return -1;
}
