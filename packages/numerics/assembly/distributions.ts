// Tail probabilities as natural logarithms. Plain probabilities underflow at 1e-308, which a good marker passes with
// a few hundred cells.
import { getF64, mulAdd, setF64 } from "./memory";

const LOG_HALF = -Math.LN2;
const SQRT_PI = 1.772453850905516;
/** The ratio of the first two weights of the midpoint rule in `integratedErfc`, exp(-1/2), and the first, exp(-1/16). */
const WEIGHT_RATIO = 0.6065306597126334;
const FIRST_WEIGHT = 0.9394130628134758;

/** exp(x²) erfc(x) for x >= 0, by the midpoint rule with step 1/2 and a pole term (Al Azah and Chandler-Wilde, 2021). */
function integratedErfc(x: f64): f64 {
  if (x > 1e8) return 1 / (x * SQRT_PI);
  let sum: f64 = 0;
  for (
    let node = 0.25, weight = FIRST_WEIGHT, ratio = WEIGHT_RATIO;
    node < 6;
    node += 0.5, ratio *= WEIGHT_RATIO
  ) {
    sum += weight / (x * x + node * node);
    weight *= ratio;
  }
  // Past 5, the pole term is below the rounding error.
  return (x * sum) / Math.PI + (x < 5 ? (2 * Math.exp(x * x)) / (1 + Math.exp(4 * Math.PI * x)) : 0);
}

/** Eight Taylor coefficients of `scaledErfc` at each multiple of 1/64 up to 8, which are filled in on first use. */
const TAYLOR = memory.data(513 * 64, 8);

/** exp(x²) erfc(x) for x >= 0. The coefficients follow from its differential equation, y' = 2xy - 2/√π. */
function scaledErfc(x: f64): f64 {
  if (!(x < 8)) return integratedErfc(x);
  const steps = Math.floor(64 * x + 0.5);
  const node = steps / 64;
  const terms = TAYLOR + 64 * (steps as i32);
  if (getF64(terms, 0) === 0) {
    setF64(terms, 0, integratedErfc(node));
    setF64(terms, 1, 2 * node * getF64(terms, 0) - 2 / SQRT_PI);
    for (let n = 2; n < 8; n++)
      setF64(terms, n, (2 * (node * getF64(terms, n - 1) + getF64(terms, n - 2))) / n);
  }
  const h = x - node;
  const high = getF64(terms, 4) + h * (getF64(terms, 5) + h * (getF64(terms, 6) + h * getF64(terms, 7)));
  return (
    getF64(terms, 0) + h * (getF64(terms, 1) + h * (getF64(terms, 2) + h * (getF64(terms, 3) + h * high)))
  );
}

/** The error of Stirling's formula for log Γ(x), for x >= 15. */
function stirlingError(x: f64): f64 {
  const s = 1 / (x * x);
  return (1 - (s / 30) * (1 - ((2 * s) / 7) * (1 - ((3 * s) / 4) * (1 - (140 * s) / 99)))) / (12 * x);
}

/** log Γ(x), for x > 0. */
export function logGamma(x: f64): f64 {
  let factor: f64 = 1;
  for (; x < 15; x++) factor *= x;
  return (x - 0.5) * Math.log(x) - x + Math.log(Math.sqrt(2 * Math.PI) / factor) + stirlingError(x);
}

/** The derivative of log Γ(x), for x > 0, by its recurrence and asymptotic series (DLMF 5.5.2 and 5.11.2). */
export function digamma(x: f64): f64 {
  let sum: f64 = 0;
  for (; x < 15; x++) sum -= 1 / x;
  const s = 1 / (x * x);
  const series =
    (s / 12) * (1 - (s / 10) * (1 - ((10 * s) / 21) * (1 - ((21 * s) / 20) * (1 - (20 * s) / 11))));
  return sum + Math.log(x) - 0.5 / x - series;
}

/** The second derivative of log Γ(x), for x > 0 (DLMF 5.15.5 and 5.15.8). */
export function trigamma(x: f64): f64 {
  let sum: f64 = 0;
  for (; x < 15; x++) sum += 1 / (x * x);
  const s = 1 / (x * x);
  const series = (s / 6) * (1 - (s / 5) * (1 - ((5 * s) / 7) * (1 - ((7 * s) / 5) * (1 - (25 * s) / 11))));
  return sum + (1 + 0.5 / x + series) / x;
}

function logBeta(a: f64, b: f64): f64 {
  let factor: f64 = 1;
  for (; a < 15; a++) factor *= (a + b) / a;
  for (; b < 15; b++) factor *= (a + b) / b;
  const stirling =
    Math.log(factor * Math.sqrt((2 * Math.PI) / b)) - (a - 0.5) * Math.log1p(b / a) - b * Math.log1p(a / b);
  return stirling + stirlingError(a) + stirlingError(b) - stirlingError(a + b);
}

/** log(1 - p) from log(p). */
function logComplement(logP: f64): f64 {
  return logP > LOG_HALF ? Math.log(-Math.expm1(logP)) : Math.log1p(-Math.exp(logP));
}

export function logNormalTail(z: f64): f64 {
  if (z < 0) return logComplement(logNormalTail(-z));
  return Math.log(scaledErfc(z * Math.SQRT1_2) / 2) - (z * z) / 2;
}

export function normalDeviate(logP: f64): f64 {
  if (logP > LOG_HALF) return -normalDeviate(logComplement(logP));
  if (!F64.isFinite(logP)) return -logP;
  // The log-tail is concave, so Newton's steps close in from this bound above the root.
  let z = Math.sqrt(2 * (LOG_HALF - logP));
  for (let step = z; step > 1e-8 * (1 + z); z -= step) {
    const scaled = scaledErfc(z * Math.SQRT1_2);
    step = (logP - Math.log(scaled / 2) + (z * z) / 2) * scaled * SQRT_PI * Math.SQRT1_2;
  }
  return z;
}

/** 2 atanh(s), which is log((1 + s) / (1 - s)), for a pair of doubles within 0.2 of zero. */
function twiceAtanh(s: v128): v128 {
  const z = f64x2.mul(s, s);
  const z2 = f64x2.mul(z, z);
  // The terms z^k / (2k + 3), in two chains that the processor works on side by side.
  let even = mulAdd(f64x2.splat(1.0 / 19), z2, f64x2.splat(1.0 / 23));
  let odd = mulAdd(f64x2.splat(1.0 / 17), z2, f64x2.splat(1.0 / 21));
  even = mulAdd(f64x2.splat(1.0 / 15), z2, even);
  odd = mulAdd(f64x2.splat(1.0 / 13), z2, odd);
  even = mulAdd(f64x2.splat(1.0 / 11), z2, even);
  odd = mulAdd(f64x2.splat(1.0 / 9), z2, odd);
  even = mulAdd(f64x2.splat(1.0 / 7), z2, even);
  odd = mulAdd(f64x2.splat(1.0 / 5), z2, odd);
  even = mulAdd(f64x2.splat(1.0 / 3), z2, even);
  const twice = f64x2.add(s, s);
  return mulAdd(twice, f64x2.mul(twice, z), mulAdd(even, z, odd));
}

/** The logarithms of a pair of positive, finite doubles, each split into a power of two and a factor near 1. */
function logPair(x: v128): v128 {
  const exponents = i64x2.shr_s(i64x2.sub(x, f64x2.splat(Math.SQRT1_2)), 52);
  const factors = i64x2.sub(x, i64x2.shl(exponents, 52));
  const one = f64x2.splat(1);
  const powers = f64x2.convert_low_i32x4_s(i32x4.shuffle(exponents, exponents, 0, 2, 0, 2));
  return mulAdd(
    inline.always(twiceAtanh(f64x2.div(f64x2.sub(factors, one), f64x2.add(factors, one)))),
    powers,
    f64x2.splat(Math.LN2),
  );
}

// For many degrees of freedom and a moderate t, Student's tail has a quick series. With x = exp(-w), the beta integral
// is that of exp(-rate w) w^(-1/2) times SERIES, from log(1 + t²/df) upwards. Term by term it is a sum of incomplete
// gamma functions (DiDonato and Morris, 1992), here scaled by exp(start).

/** The Taylor coefficients of (sinh(w / 2) / (w / 2))^(-1/2), for w² to w⁸. The first is 1. */
const SERIES = memory.data<f64>([-f64(1) / 48, f64(1) / 2560, -f64(61) / 7741440, f64(1261) / 7431782400]);

/** `ratio` is t² / df. */
function suitsSeries(ratio: f64, df: f64): bool {
  return df >= 40 && ratio <= 0.49;
}

function seriesRate(df: v128): v128 {
  return mulAdd(f64x2.splat(-0.25), df, f64x2.splat(0.5));
}

function seriesStart(ratio: v128, rate: v128): v128 {
  return f64x2.mul(rate, inline.always(twiceAtanh(f64x2.div(ratio, f64x2.add(ratio, f64x2.splat(2))))));
}

/** The log of the tail. `root` is that of `start`, and `scaled` is `scaledErfc` of the root. */
function seriesTail(start: v128, root: v128, scaled: v128, rate: v128): v128 {
  let power = root;
  let partial = f64x2.mul(f64x2.splat(SQRT_PI), scaled);
  let complete = SQRT_PI;
  let tail = partial;
  let whole = f64x2.splat(complete);
  let scale = f64x2.splat(1);
  const shrink = f64x2.div(scale, f64x2.mul(rate, rate));
  for (let k = f64(1), at = SERIES; k <= 4; k++, at += 8) {
    const inner = mulAdd(power, f64x2.splat(2 * k - 1.5), partial);
    partial = mulAdd(f64x2.mul(power, start), f64x2.splat(2 * k - 0.5), inner);
    complete *= (2 * k - 0.5) * (2 * k - 1.5);
    power = f64x2.mul(power, f64x2.mul(start, start));
    scale = f64x2.mul(scale, shrink);
    const weight = f64x2.mul(v128.load64_splat(at), scale);
    tail = mulAdd(tail, weight, partial);
    whole = mulAdd(whole, weight, f64x2.splat(complete));
  }
  return f64x2.sub(inline.always(logPair(f64x2.div(tail, f64x2.add(whole, whole)))), start);
}

export function logStudentTail(t: f64, df: f64): f64 {
  if (t < 0) return logComplement(logStudentTail(-t, df));
  if (t === 0) return LOG_HALF;
  const ratio = (t * t) / df;
  if (!F64.isFinite(ratio)) return -ratio;
  if (!suitsSeries(ratio, df))
    return LOG_HALF + logIncompleteBeta(1 / (1 + ratio), ratio / (1 + ratio), df / 2, 0.5);
  const rate = seriesRate(f64x2.splat(df));
  const start = seriesStart(f64x2.splat(ratio), rate);
  const root = f64x2.sqrt(start);
  const scaled = f64x2.splat(scaledErfc(f64x2.extract_lane(root, 0)));
  return f64x2.extract_lane(seriesTail(start, root, scaled, rate), 0);
}

/** Tests go through each step this many at a time. Short loops let the processor overlap many of them. */
const TILE = 128;
const TS = memory.data(8 * TILE, 16);
const DFS = memory.data(8 * TILE, 16);
const RATIOS = memory.data(8 * TILE, 16);
const STARTS = memory.data(8 * TILE, 16);
const ROOTS = memory.data(8 * TILE, 16);
const SCALED = memory.data(8 * TILE, 16);

/** Sets `out` to `logStudentTail` of the first `count` of `TS` and `DFS`. It may pass the end by one. */
function logStudentTails(out: usize, count: i32): void {
  for (let at = 0; at < 8 * count; at += 16) {
    const t = v128.load(TS + at);
    const ratio = f64x2.div(f64x2.mul(t, t), v128.load(DFS + at));
    const start = inline.always(seriesStart(ratio, seriesRate(v128.load(DFS + at))));
    v128.store(RATIOS + at, ratio);
    v128.store(STARTS + at, start);
    v128.store(ROOTS + at, f64x2.sqrt(start));
  }
  for (let i = 0; i < count; i++) setF64(SCALED, i, inline.always(scaledErfc(getF64(ROOTS, i))));
  for (let at = 0; at < 8 * count; at += 16) {
    const rate = seriesRate(v128.load(DFS + at));
    const tail = inline.always(
      seriesTail(v128.load(STARTS + at), v128.load(ROOTS + at), v128.load(SCALED + at), rate),
    );
    v128.store(
      out + at,
      v128.bitselect(f64x2.splat(LOG_HALF), tail, f64x2.eq(v128.load(TS + at), f64x2.splat(0))),
    );
  }
  for (let i = 0; i < count; i++) {
    const t = getF64(TS, i);
    if (!suitsSeries(getF64(RATIOS, i), getF64(DFS, i))) setF64(out, i, logStudentTail(t, getF64(DFS, i)));
    else if (t < 0) setF64(out, i, logComplement(getF64(out, i)));
  }
}

/**
 * Replaces differences in means by the log p-values of Welch's test for a change past `shift`: up for a `sign` of 1,
 * down for -1, and the nearer of the two for 0. The errors are the squared standard errors of the two means.
 */
export function welchTails(
  differences: usize,
  firstErrors: usize,
  secondErrors: usize,
  length: i32,
  firstSize: f64,
  secondSize: f64,
  shift: f64,
  sign: f64,
): void {
  const firstShare = f64x2.splat(1 / (firstSize - 1));
  const secondShare = f64x2.splat(1 / (secondSize - 1));
  for (let start = 0; start < length; start += TILE) {
    const count = min(TILE, length - start);
    for (let at = 0; at < 8 * count; at += 16) {
      const first = v128.load(firstErrors + 8 * start + at);
      const second = v128.load(secondErrors + 8 * start + at);
      const difference = v128.load(differences + 8 * start + at);
      const both = f64x2.add(first, second);
      const squares = mulAdd(
        f64x2.mul(f64x2.mul(first, first), firstShare),
        f64x2.mul(second, second),
        secondShare,
      );
      const change = sign === 0 ? f64x2.abs(difference) : f64x2.mul(f64x2.splat(sign), difference);
      v128.store(DFS + at, f64x2.div(f64x2.mul(both, both), squares));
      v128.store(TS + at, f64x2.div(f64x2.sub(change, f64x2.splat(shift)), f64x2.sqrt(both)));
    }
    logStudentTails(differences + 8 * start, count);
  }
}

export function logBinomialTail(successes: f64, trials: f64, odds: f64): f64 {
  if (F64.isNaN(trials)) return trials;
  if (successes === 0) return 0;
  return logIncompleteBeta(odds / (1 + odds), 1 / (1 + odds), successes, trials - successes + 1);
}

export function logBetaCdf(x: f64, a: f64, b: f64): f64 {
  return logIncompleteBeta(x, 1 - x, a, b);
}

export function logFTail(f: f64, df1: f64, df2: f64): f64 {
  const ratio = (f * df1) / df2;
  if (!F64.isFinite(ratio)) return -ratio;
  return logIncompleteBeta(1 / (1 + ratio), ratio / (1 + ratio), df2 / 2, df1 / 2);
}

export function logGammaTail(x: f64, shape: f64): f64 {
  if (!F64.isFinite(x)) return -x;
  let logSum = f64(0);
  for (let k = f64(1), logTerm = f64(0); k < shape; k++) {
    logTerm += Math.log(x / k);
    logSum = Math.max(logSum, logTerm) + Math.log1p(Math.exp(-Math.abs(logSum - logTerm)));
  }
  return Math.min(0, logSum - x);
}

/** The log of the regularised incomplete beta function, by the continued fraction DLMF 8.17.22. `y` is 1 - x. */
function logIncompleteBeta(x: f64, y: f64, a: f64, b: f64): f64 {
  if (x * (b + 1) > y * (a + 1)) return logComplement(logIncompleteBeta(y, x, b, a));
  let upper = f64(1);
  let lower = 1 / (1 - ((a + b) * x) / (a + 1));
  let fraction = lower;
  for (let m = f64(1), change = f64(0); Math.abs(change - 1) > 1e-14; m++) {
    const even = (m * (b - m) * x) / ((a + 2 * m - 1) * (a + 2 * m));
    lower = 1 / (1 + even * lower);
    upper = 1 + even / upper;
    fraction *= lower * upper;
    const odd = (-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1));
    lower = 1 / (1 + odd * lower);
    upper = 1 + odd / upper;
    change = lower * upper;
    fraction *= change;
  }
  return a * Math.log(x) + b * Math.log(y) + Math.log(fraction / a) - logBeta(a, b);
}
