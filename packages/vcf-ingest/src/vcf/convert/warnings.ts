import { listNames } from "@duckomics/core";
import type { Anomaly, AnomalyKind } from "../decode/task.js";
import { fieldKey, shapeLabel, type VcfField } from "../schema/field.js";

const CAUSES: Record<AnomalyKind, string> = {
  undeclared: "Tags that the header does not declare were kept in columns of their own",
  typeMismatch: "Columns were widened for values that do not fit their type",
  multipleValues: "Columns became lists, since tags declared to have one value have several",
  noValue: "Numeric tags that appear without a value are read as missing",
  extraParts: "Annotations with more parts than the header names have those only in their INFO column",
};

/** Counts the anomalies of all pieces, and gives one warning for each kind. */
export class AnomalyCounts {
  readonly #counts = new Map<AnomalyKind, Map<string, number>>();

  add(anomalies: readonly Anomaly[]): void {
    for (const [kind, field, count] of anomalies) {
      const counts = this.#counts.get(kind) ?? new Map<string, number>();
      this.#counts.set(kind, counts.set(field, (counts.get(field) ?? 0) + count));
    }
  }

  warnings(fields: readonly VcfField[]): string[] {
    const byKey = new Map(fields.map((field) => [fieldKey(field), field]));
    return [...this.#counts].flatMap(([kind, counts]) => {
      const cases = [...counts].flatMap(([key, count]) => {
        const field = byKey.get(key) as VcfField;
        // The types of an annotation's parts are our guess, not the file's promise.
        if (kind === "typeMismatch" && field.group === "VEP") return [];
        const times = `${count.toLocaleString("en")} ${count === 1 ? "time" : "times"}`;
        return kind === "extraParts"
          ? `INFO/${field.tag} (${times})`
          : `${key} (${shapeLabel(field)}, ${times})`;
      });
      return cases.length === 0 ? [] : `${CAUSES[kind]}: ${listNames(cases, 20).replaceAll('"', "")}.`;
    });
  }
}
