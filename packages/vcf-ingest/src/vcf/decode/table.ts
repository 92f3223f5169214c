import { ColumnBuilder } from "../parquet/column-builder.js";
import { fieldKey, type VcfField } from "../schema/field.js";
import type { SITE_SHAPES, SiteColumn } from "../schema/site-columns.js";
import { COLON, SEMICOLON } from "./ascii.js";
import { hasEscapes } from "./escapes.js";
import { type Dialect, FieldReader } from "./field-reader.js";
import { InfoReader } from "./info-reader.js";
import { type DecodePlan, InputFault, type Notice, type Oddity } from "./task.js";

/** A file that invents a tag for each record is stopped before it fills the memory. */
const MOST_NEW_TAGS = 2000;

/** The columns of the row group being built, and the readers that fill them. */
export class Table {
  readonly plan: DecodePlan;
  /** The samples that are wanted. */
  readonly samples: readonly string[];
  /** For each sample of the file, its place among `samples`, or -1. */
  readonly places: Int32Array;
  /** Whether all samples share each FORMAT column, with a row each. Otherwise each has its own column. */
  readonly interleaved: boolean;
  readonly site: Partial<Record<SiteColumn, ColumnBuilder>> = {};
  /** For each of the plan's columns, its builder, or one for each sample. */
  readonly builders: readonly (readonly ColumnBuilder[])[];
  readonly wantsInfo: boolean;
  readonly wantsFormat: boolean;
  /** Records in the row group so far. */
  rows = 0;
  /** Records since the table was made. */
  records = 0;
  readonly #readers = new Map<string, FieldReader>();
  readonly #known: Map<string, VcfField>;
  readonly #declared: Map<string, VcfField>;
  #newTags = 0;

  constructor(plan: DecodePlan) {
    this.plan = plan;
    this.samples = plan.samples.filter((sample) => sample !== undefined);
    const placeOf = new Map(this.samples.map((sample, place) => [sample, place]));
    this.places = Int32Array.from(plan.samples, (sample) => placeOf.get(sample as string) ?? -1);
    this.interleaved = plan.tidy && !plan.partitionBy.includes("SAMPLE_ID");
    this.#known = new Map(plan.fields.map((field) => [fieldKey(field), field]));
    this.#declared = new Map(plan.declared.map((field) => [fieldKey(field), field]));
    const mayChoose = (...prefixes: string[]): boolean =>
      plan.chosen?.some((name) => prefixes.some((prefix) => name.startsWith(prefix))) ?? true;
    this.wantsInfo = mayChoose("INFO_", "VEP_");
    this.wantsFormat = mayChoose("FORMAT_") && this.samples.length > 0;

    this.builders = plan.columns.map((column) => {
      const { group, tag, sample } = column;
      if (group === "SAMPLE") return [];
      const count = group === "FORMAT" && plan.tidy ? Math.max(1, this.#formatColumnCount) : 1;
      const builders = Array.from({ length: count }, () => new ColumnBuilder(column));
      if (group === "SITE") {
        this.site[tag as keyof typeof SITE_SHAPES] = builders[0];
        return builders;
      }
      const key = fieldKey({ ...column, group });
      const reader = this.#readers.get(key) ?? this.#addReader(this.#known.get(key) as VcfField);
      if (sample === undefined) reader.columns = builders;
      else if (placeOf.has(sample)) reader.columns[placeOf.get(sample) as number] = builders[0];
      return builders;
    });
  }

  /** Makes the reader of an INFO tag, which the caller keeps. */
  infoReader(tag: string): InfoReader {
    const parts = (this.plan.annotations.get(tag) ?? []).map((part) =>
      this.#readers.get(fieldKey({ group: "VEP", tag, part })),
    );
    const whole = this.#readerFor({ group: "INFO", tag, kind: "boolean", list: false });
    return new InfoReader(whole, parts, this.#dialect("INFO").separator);
  }

  /** The reader of a FORMAT tag, unless it is not wanted. */
  formatReader(tag: string): FieldReader | undefined {
    return this.#readerFor({ group: "FORMAT", tag, kind: "string", list: false });
  }

  get widened(): VcfField[] {
    return [...this.#readers.values()].filter((reader) => reader.widened).map((reader) => reader.field);
  }

  /** What was odd since the last call. */
  takeNotices(): Notice[] {
    const notices: Notice[] = [];
    for (const [field, { counts }] of this.#readers) {
      for (const [oddity, count] of Object.entries(counts) as [Oddity, number][]) {
        if (count > 0) notices.push({ oddity, field, count });
        counts[oddity] = 0;
      }
    }
    return notices;
  }

  clear(): void {
    for (const builders of this.builders) for (const builder of builders) builder.clear();
    this.rows = 0;
  }

  get #formatColumnCount(): number {
    return this.interleaved ? 1 : this.samples.length;
  }

  /** `fresh` is the field as it starts out if nothing is known of it. */
  #readerFor(fresh: VcfField): FieldReader | undefined {
    const key = fieldKey(fresh);
    if (this.#readers.has(key) || this.#known.has(key)) return this.#readers.get(key);
    const name = `${fresh.group}_${fresh.tag}`;
    const isChosen = (chosen: string): boolean =>
      chosen === name || (fresh.group === "FORMAT" && !this.plan.tidy && chosen.startsWith(`${name}_`));
    if (this.plan.chosen && !this.plan.chosen.some(isChosen)) return undefined;
    if (++this.#newTags > MOST_NEW_TAGS) {
      throw new InputFault(
        `the records have more than ${MOST_NEW_TAGS} tags that the header does not declare`,
      );
    }
    const reader = this.#addReader(fresh);
    reader.columns = Array(fresh.group === "FORMAT" ? this.#formatColumnCount : 1).fill(
      new ColumnBuilder(fresh),
    );
    reader.widened = true;
    return reader;
  }

  #addReader(field: VcfField): FieldReader {
    const columns =
      field.group === "FORMAT" ? Array.from<undefined>({ length: this.#formatColumnCount }) : [];
    const reader = new FieldReader(
      field,
      this.#declared.get(fieldKey(field)),
      columns,
      this.#dialect(field.group),
    );
    this.#readers.set(fieldKey(field), reader);
    return reader;
  }

  #dialect(group: VcfField["group"]): Dialect {
    const { bcf, version } = this.plan;
    const separator = bcf ? 0 : group === "FORMAT" ? COLON : SEMICOLON;
    return { separator, escapes: hasEscapes(version), emptyLists: Number(version) >= 4.5 };
  }
}
