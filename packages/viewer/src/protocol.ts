// What the page may ask, and what it gets. A request names things that the dataset lists, and is never SQL or a path.
import * as v from "valibot";

const MAX_TEXT = 2000;
export const MAX_LASSO_CORNERS = 200;
export const MAX_DOT_GENES = 200;
export const PAGE_ROWS = 50;

const text = v.pipe(v.string(), v.maxLength(MAX_TEXT));
const finite = v.pipe(v.number(), v.finite());
const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const field = v.union([v.strictObject({ column: text }), v.strictObject({ gene: text })]);
const axes = v.strictObject({ embedding: text, x: index, y: index });
const categories = v.strictObject({ kind: v.literal("categories"), column: text, names: v.array(text) });
const selection = v.variant("kind", [
  categories,
  v.strictObject({ kind: v.literal("range"), field, min: v.nullable(finite), max: v.nullable(finite) }),
  v.strictObject({
    kind: v.literal("lasso"),
    axes,
    corners: v.pipe(v.array(v.tuple([finite, finite])), v.minLength(3), v.maxLength(MAX_LASSO_CORNERS)),
    /** The panel of a split view that it was drawn in. */
    within: v.optional(categories),
  }),
]);
const table = v.union([
  v.strictObject({ name: text }),
  v.strictObject({ markersOf: selection, against: v.optional(selection) }),
]);
const query = v.strictObject({
  table,
  /** A column and what was typed under it: a part of a text, or a comparison such as `<0.05`. */
  filters: v.array(v.tuple([text, text])),
  sort: v.optional(v.strictObject({ column: text, descending: v.boolean() })),
});
const region = v.strictObject({ chromosome: text, start: index, end: index });

export const REQUESTS = {
  overview: v.strictObject({}),
  progress: v.strictObject({ job: text }),
  image: v.strictObject({}),
  points: axes,
  values: field,
  categories: v.strictObject({ column: text }),
  cell: v.strictObject({ index }),
  searchGenes: v.strictObject({ text }),
  dots: v.strictObject({
    genes: v.pipe(v.array(text), v.maxLength(MAX_DOT_GENES)),
    column: v.optional(text),
  }),
  selected: selection,
  selectedCsv: selection,
  rows: v.strictObject({ query, offset: index }),
  rowsCsv: query,
  volcano: query,
  manhattan: v.strictObject({ region: v.optional(region) }),
  byGenotype: v.strictObject({ variant: text, phenotype: text }),
  /** `revision` is the one that the page was showing. */
  nameCells: v.strictObject({ selection, column: text, name: text, revision: index }),
  undo: v.strictObject({ edit: index }),
};

/** What a selection or a plot takes its values from. */
export type Field = v.InferOutput<typeof field>;
export type Axes = v.InferOutput<typeof axes>;
export type Selection = v.InferOutput<typeof selection>;
export type TableSource = v.InferOutput<typeof table>;
export type TableQuery = v.InferOutput<typeof query>;
export type Region = v.InferOutput<typeof region>;
export type Method = keyof typeof REQUESTS;
export type Request<M extends Method> = v.InferOutput<(typeof REQUESTS)[M]>;

export interface Annotation {
  readonly name: string;
  /** `text` has too many different values to colour by. */
  readonly kind: "category" | "number" | "text";
  /** Whether cells can be named in it. */
  readonly holdsNames: boolean;
}

export interface Overview {
  readonly title: string;
  /** It grows with every change to the data. */
  readonly revision: number;
  readonly cells?: {
    readonly count: number;
    readonly genes: number;
    readonly annotations: readonly Annotation[];
    readonly embeddings: readonly {
      readonly name: string;
      readonly dimensions: number;
      readonly isSpatial: boolean;
    }[];
    readonly imageScale?: number;
  };
  readonly scan?: { readonly hits: string };
  readonly tables: readonly string[];
  readonly advice?: string;
  readonly readOnly?: string;
}

export interface Gene {
  /** What requests call it. No two genes share one. */
  readonly key: string;
  readonly symbol: string;
  /** Its row name, or its id if the row name is the symbol. */
  readonly id?: string;
  /** The alternative experiment that has it, such as the antibodies. */
  readonly modality?: string;
}

export interface Dot {
  readonly gene: string;
  readonly group: string;
  readonly mean: number;
  /** The share of the group's cells with a value other than 0. */
  readonly detected: number;
}

export type Value = string | number | boolean | null;

export interface Rows {
  readonly columns: readonly { readonly name: string; readonly isNumber: boolean }[];
  readonly rows: readonly (readonly Value[])[];
  /** For each row, the gene that it is about. */
  readonly genes: readonly (Gene | null)[];
  /** The rows that pass the filters. */
  readonly total: number;
  readonly hasVolcano: boolean;
}

export interface VolcanoPoint {
  readonly label: string;
  readonly gene?: string;
  readonly logFC: number;
  readonly score: number;
  readonly significant: boolean;
}

export interface ScanPoint {
  readonly variant: string;
  readonly phenotype: string;
  readonly CHROM: string;
  readonly POS: number;
  readonly score: number;
}

export interface Manhattan {
  readonly chromosomes: readonly Region[];
  /** Of tests that would be drawn on one spot, only the strongest is here. */
  readonly points: readonly ScanPoint[];
  readonly total: number;
  readonly threshold?: { readonly score: number; readonly label: string };
}

export type GenotypeBox = Readonly<
  Record<"genotype" | "n" | "mean" | "q05" | "q25" | "median" | "q75" | "q95", number>
>;

/** Typed arrays travel as their bytes, and all else as JSON. */
export interface Responses {
  overview: Overview;
  progress: { readonly stage: string; readonly fraction?: number } | null;
  image: Uint8Array;
  /** x and y of each cell in turn. */
  points: Float32Array;
  /** For a category, its place in `categories`. NaN is missing. */
  values: Float32Array;
  categories: { readonly names: readonly string[]; readonly sizes: readonly number[] };
  cell: { readonly name: string; readonly annotations: readonly (readonly [string, Value])[] };
  searchGenes: readonly Gene[];
  dots: { readonly dots: readonly Dot[]; readonly notFound: readonly string[] };
  /** 1 for each selected cell. */
  selected: Uint8Array;
  selectedCsv: Uint8Array;
  rows: Rows;
  rowsCsv: Uint8Array;
  volcano: { readonly points: readonly VolcanoPoint[]; readonly total: number };
  manhattan: Manhattan;
  byGenotype: readonly GenotypeBox[];
  nameCells: { readonly edit: number; readonly cells: number };
  undo: null;
}
