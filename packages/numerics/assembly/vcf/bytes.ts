// What the readers of VCF text share. All of them may read up to 64 bytes past a line's end.

export const TAB: u32 = 9;
/** Every byte up to this one ends a value. */
export const LINE_FEED: u32 = 10;
export const COMMA: u32 = 44;
export const MINUS: u32 = 45;
export const DOT: u32 = 46;
export const SLASH: u32 = 47;
export const ZERO: u32 = 48;
export const COLON: u32 = 58;
export const SEMICOLON: u32 = 59;
export const EQUALS: u32 = 61;
export const BAR: u32 = 124;

/** Times a byte, it gives that byte eight times. */
const EVERY_BYTE: u64 = ((0x01010101 as u64) << 32) | 0x01010101;
const EVERY_PAIR: u64 = ((0x00010001 as u64) << 32) | 0x00010001;
const EVERY_FOUR: u64 = ((1 as u64) << 32) | 1;

export function byteAt(address: usize): u32 {
  return load<u8>(address);
}

/** A bit for each of 16 bytes that ends a column. */
export function columnEnds(bytes: v128): i32 {
  return i8x16.bitmask(i8x16.le_u(bytes, i8x16.splat(LINE_FEED as i8)));
}

/** A bit for each of 16 bytes that is `byte`. */
export function matches(bytes: v128, byte: u32): i32 {
  return i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(byte as i8)));
}

/** Eight bytes, of which each digit has become its value. */
export function loadDigits(address: usize): u64 {
  return load<u64>(address) ^ (EVERY_BYTE * ZERO);
}

/** The top bit of each byte of `loadDigits` that is no digit. After one that is not ASCII, a digit may have it too. */
export function nonDigits(word: u64): u64 {
  return ((word + EVERY_BYTE * 0x76) | word) & (EVERY_BYTE * 0x80);
}

/** The number in the first `bits` of `loadDigits`, without a branch for each digit. */
export function joinDigits(word: u64, bits: u64): i32 {
  const pairs = (((word << (64 - bits)) * ((10 << 8) + 1)) >> 8) & (EVERY_PAIR * 0xff);
  const fours = ((pairs * ((100 << 16) + 1)) >> 16) & (EVERY_FOUR * 0xffff);
  return ((fours * (((10_000 as u64) << 32) + 1)) >> 32) as i32;
}
