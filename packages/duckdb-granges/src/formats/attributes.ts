// The ninth column of GTF and GFF.

type Visit = (tag: string, value: string) => void;

const GFF3_START = /^[\s;]*[^\s=;"]+=/;
/** A tag, then a quoted value or a bare one. A fragment without `=` belongs to the value before it. */
const GFF3_PAIR = /[\s;]*([^\s=;][^=;]*)=(?:"([^"]*)"\s*(?=;|$)|([^;]*(?:;[^;=]*(?=;|$))*))/y;
/** Tried only at the start of a run, or a long run would take quadratic time. */
const TRAILING_SEPARATORS = /(?<![\s;])[\s;]+$/;
const GTF_TAG = /[\s;]*([^\s;"#]+)/y;
const GTF_VALUE = /\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;"#][^;"]*))/y;
const GTF_FURTHER_VALUE = /\s*"((?:[^"\\]|\\.)*)"/y;
const NOTHING_MORE = /^[\s;]*(#.*)?$/;

/** Decodes valid percent escapes, and leaves the rest as it is. */
export function percentDecode(text: string): string {
  if (!text.includes("%")) return text;
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/** Visits each value with its tag, in either dialect. Gives the text that it could not read, if any. */
export function parseAttributes(text: string, visit: Visit): string | undefined {
  if (text === "" || text === ".") return undefined;
  if (/^[^\s;="]+$/.test(text)) {
    // The first version of GFF has only the name of a group here.
    visit("group", text);
    return undefined;
  }
  const rest = text.slice(GFF3_START.test(text) ? parseGff3(text, visit) : parseGtf(text, visit));
  return NOTHING_MORE.test(rest) ? undefined : rest;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function parseGff3(text: string, visit: Visit): number {
  let at = 0;
  for (let pair = matchAt(GFF3_PAIR, text, at); pair; pair = matchAt(GFF3_PAIR, text, at)) {
    at += pair[0].length;
    const tag = percentDecode(pair[1].trim());
    // A comma separates values, but one before a space is prose that its writer did not escape.
    const values =
      pair[2] === undefined ? pair[3].replace(TRAILING_SEPARATORS, "").split(/,(?! )/) : [pair[2]];
    for (const value of values) visit(tag, percentDecode(value));
  }
  return at;
}

function parseGtf(text: string, visit: Visit): number {
  let at = 0;
  for (let tag = matchAt(GTF_TAG, text, at); tag; tag = matchAt(GTF_TAG, text, at)) {
    at += tag[0].length;
    let value = matchAt(GTF_VALUE, text, at);
    if (!value) visit(tag[1], "");
    for (; value; value = matchAt(GTF_FURTHER_VALUE, text, at)) {
      at += value[0].length;
      const quoted = value[1]?.includes('\\"') ? value[1].replaceAll('\\"', '"') : value[1];
      visit(tag[1], quoted ?? value[2].trimEnd());
    }
  }
  return at;
}
