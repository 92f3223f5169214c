import type { DuckDBMatrix } from "@duckomics/duckdb-array";
import { Frame } from "@duckomics/duckdb-frame";
import {
  type Execution,
  type Field,
  type NamedType,
  type Output,
  outputsOf,
  project,
  type Relation,
  type Session,
  type Sql,
  sql,
} from "@duckomics/duckdb-frame/engine";
import { GRanges } from "@duckomics/duckdb-granges";
import type { TableInput } from "../../experiment/parts/aligned-table.js";
import type { Metadata } from "../../experiment/parts/metadata.js";
import { markBare } from "../../experiment/parts/row-ranges.js";
import { RangedSummarizedExperiment } from "../../experiment/ranged-summarized-experiment.js";

export interface CohortParts {
  /** Variants by samples. */
  dosage: DuckDBMatrix;
  /**
   * A row for each variant: `CHROM`, `POS`, `ID`, `REF`, `ALT` (a list) and any others for `rowData`. The optional
   * `name` and `END` take the place of the usual row name and the end of `REF`.
   */
  sites: Frame;
  samples: readonly string[];
  colData?: TableInput;
  metadata?: Metadata;
  session?: Session;
}

const NOT_ROW_DATA = ["CHROM", "POS", "END", "name"];

/** The name of a variant that has no ID, such as `chr1:1850_CT/C`. */
const POSITIONAL_NAME: Sql = sql`concat(CHROM, ':', POS, '_', REF, '/', array_to_string(ALT, ','))`;

/** The experiment that every reader of genotypes gives. */
export function cohort({
  dosage,
  sites,
  samples,
  session = dosage.session,
  ...others
}: CohortParts): RangedSummarizedExperiment {
  const rowCount = dosage.shape[0];
  const derive = (
    fields: readonly NamedType[] | undefined,
    outputs: (fields: readonly Field[]) => Output[],
  ): Frame => {
    const open = async (execution: Execution): Promise<Relation> => {
      const relation = await sites.toRelation(execution);
      return project(relation, outputs(relation.fields));
    };
    return Frame.fromSource({ label: "variants", fields, rowCount, open }, session);
  };
  const computed = (
    columns: Record<string, ["string" | "int64", (has: (name: string) => boolean) => Sql]>,
  ): Frame => {
    const named = Object.entries(columns).map(([name, [kind]]) => ({ name, type: { kind } }));
    return derive(named, (fields) =>
      named.map((field) => {
        const value = columns[field.name][1]((name) => fields.some((other) => other.name === name));
        return {
          ...field,
          value: field.type.kind === "string" ? sql`(${value})::VARCHAR` : sql`(${value})::BIGINT`,
        };
      }),
    );
  };
  const isRowData = ({ name }: NamedType): boolean => !NOT_ROW_DATA.includes(name);
  return new RangedSummarizedExperiment({
    ...others,
    assays: { dosage },
    colNames: samples,
    rowNames: computed({
      name: ["string", (has) => sql`coalesce(${has("name") ? sql`name` : null}, ID, ${POSITIONAL_NAME})`],
    }),
    rowRanges: markBare(
      GRanges.fromFrame(
        computed({
          seqnames: ["string", () => sql`CHROM`],
          start: ["int64", () => sql`POS`],
          end: ["int64", (has) => (has("END") ? sql`"END"` : sql`POS + greatest(length(REF), 1) - 1`)],
        }),
      ),
    ),
    rowData: derive(sites.knownFields?.filter(isRowData), (fields) => outputsOf(fields.filter(isRowData))),
    session,
  });
}
