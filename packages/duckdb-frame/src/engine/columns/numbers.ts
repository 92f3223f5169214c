/** The integer as a number where that is exact, and else as it is. */
export function exactNumber(value: bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** The shortest decimal that rounds to the given FLOAT: 0.01, not 0.009999999776482582. */
export function shortestDecimal(float: number): number {
  const size = Math.abs(float);
  if (!Number.isFinite(size) || (size <= 2 ** 24 && Number.isInteger(size))) return float;
  // Decimals of up to six digits are all distinct as FLOATs, so in the normal range shorter ones show
  // up as six digits with trailing zeros.
  if (size >= 1e-12 && size < 1e5) {
    const magnitude = Math.floor(Math.log10(size));
    for (let digits = 6; digits <= 9; digits++) {
      const scale = POWERS_OF_TEN[digits - 1 - magnitude];
      const rounded = Math.round(size * scale);
      if (Math.fround(rounded / scale) === size) return (Math.sign(float) * rounded) / scale;
    }
  }
  for (let digits = 1; ; digits++) {
    const decimal = Number(float.toPrecision(digits));
    if (Math.fround(decimal) === float) return decimal;
  }
}
