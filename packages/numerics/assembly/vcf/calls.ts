// Packs the GT values of one VCF record as calls of two bits.
import { BAR, COLON, columnEnds, DOT, LINE_FEED, SLASH, TAB, ZERO } from "./bytes";

const MISSING: u32 = 3;

/**
 * `text` is the samples' columns, each with GT first, up to a line feed. A call is the number of its alleles from
 * `first` to `last`, and `maxAllele`, at most 9, is the record's last. `haploid` must be zeros, and gets a bit for
 * each haploid call. Gives the address at which the last column ends, or 0 at anything but one or two plain alleles.
 */
export function packGenotypeText(
  text: usize,
  samples: i32,
  first: u32,
  last: u32,
  maxAllele: u32,
  calls: usize,
  haploid: usize,
): usize {
  // Four diploid calls, each with its tab, fill a vector.
  const origins = i32x4.splat((TAB << 24) | (ZERO << 16) | ZERO);
  const limits = i32x4.splat((maxAllele << 16) | 0xff00 | maxAllele);
  const notSeparators = i32x4.splat(0xffff00ff);
  const firsts = i8x16.splat(first as i8);
  const spans = i8x16.splat((last - first) as i8);
  let at = text;
  for (let sample = 0; sample < samples; sample += 4) {
    const bytes = v128.load(at);
    const alleles = i8x16.sub(bytes, origins);
    const separators = v128.or(
      i8x16.eq(bytes, i8x16.splat(BAR as i8)),
      i8x16.eq(bytes, i8x16.splat(SLASH as i8)),
    );
    if (
      sample + 4 < samples &&
      i8x16.all_true(v128.and(i8x16.le_u(alleles, limits), v128.or(separators, notSeparators)))
    ) {
      const hits = i8x16.bitmask(i8x16.le_u(i8x16.sub(alleles, firsts), spans));
      const sums = (hits & 0x1111) + ((hits >> 2) & 0x1111);
      const pairs = (sums | (sums >> 2)) & 0x0f0f;
      store<u8>(calls + (sample >> 2), pairs | (pairs >> 4));
      at += 16;
      continue;
    }
    let four: u32 = 0;
    for (let i = sample; i < min(sample + 4, samples); i++) {
      let call = countAllele(load<u8>(at), first, last, maxAllele);
      let next: u32 = load<u8>(++at);
      if (next === BAR || next === SLASH) {
        const second = countAllele(load<u8>(at + 1), first, last, maxAllele);
        call = max(call, second) >= MISSING ? max(call, second) : call + second;
        at += 2;
        next = load<u8>(at);
      } else store<u8>(haploid + (i >> 3), (load<u8>(haploid + (i >> 3)) as i32) | (1 << (i & 7)));
      if (call > MISSING) return 0;
      if (next === COLON) {
        at = columnEnd(at);
        next = load<u8>(at);
      }
      if (next !== TAB && (next !== LINE_FEED || i + 1 < samples)) return 0;
      at++;
      four |= call << (2 * (i & 3));
    }
    store<u8>(calls + (sample >> 2), four);
  }
  return at - 1;
}

/** 0 or 1, `MISSING` for a dot, and more for anything else. */
function countAllele(byte: u32, first: u32, last: u32, maxAllele: u32): u32 {
  if (byte - ZERO > maxAllele) return byte === DOT ? MISSING : MISSING + 1;
  return byte - ZERO - first <= last - first ? 1 : 0;
}

function columnEnd(from: usize): usize {
  let at = from;
  let ends = 0;
  for (; ends === 0; at += 16) ends = columnEnds(v128.load(at));
  return at - 16 + ctz(ends);
}
