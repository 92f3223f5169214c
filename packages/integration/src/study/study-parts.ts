// What a study is made of, and the checks that need no data.

import { invalid, type RunOptions } from "@duckomics/core";
import { DuckDBMatrix } from "@duckomics/duckdb-array";
import type { Frame } from "@duckomics/duckdb-frame";
import { defaultSession, type Session } from "@duckomics/duckdb-frame/engine";
import {
  alignedTable,
  knownLength,
  type NamesInput,
  namesFrame,
  type TableInput,
  toFrame,
} from "../experiment/parts/aligned-table.js";
import type { Metadata } from "../experiment/parts/metadata.js";
import { mapNamed, type Named } from "../experiment/parts/named.js";
import { SummarizedExperiment } from "../experiment/summarized-experiment.js";
import { identityMap, type Links, MAP_COLUMNS, requireColumns } from "./sample-map.js";

/** An experiment, or a bare matrix whose labels name its features and samples. */
export type StudyMember = SummarizedExperiment | DuckDBMatrix;

export interface StudyInit {
  /** Their samples must have names. */
  experiments?: Named<StudyMember>;
  /** By default, the subjects of the sample map in the order in which they first appear. */
  subjectNames?: NamesInput;
  /** A row for each of `subjectNames`. */
  subjectData?: TableInput;
  /** `assay` (an experiment), `primary` (a subject) and `colname` (a sample). By default a sample's name is its subject's. */
  sampleMap?: TableInput;
  metadata?: Metadata;
  session?: Session;
}

export const STUDY_PARTS = [
  "experiments",
  "subjectNames",
  "subjectData",
  "sampleMap",
  "metadata",
  "session",
] as const;

/** A `StudyInit` after checking. */
export interface StudyParts extends StudyInit {
  readonly experiments: ReadonlyMap<string, StudyMember>;
  readonly subjectNames: Frame;
  readonly subjectData: Frame;
  readonly sampleMap: Frame;
  readonly metadata: Metadata;
  readonly session: Session;
}

/** What filtering and reshaping need of a study. */
export interface Study {
  readonly parts: StudyParts;
  readonly experiments: ReadonlyMap<string, SummarizedExperiment>;
  experiment(name: string): SummarizedExperiment;
  links(options?: RunOptions): Promise<Links>;
}

/** The parts, and every member as an experiment. */
export function alignStudy(init: StudyInit): {
  experiments: Map<string, SummarizedExperiment>;
  parts: StudyParts;
} {
  const members = mapNamed(init.experiments, (member) => member);
  const experiments = mapNamed(members, asExperiment);
  const session = init.session ?? [...members.values()][0]?.session ?? defaultSession();
  const sampleMap = init.sampleMap
    ? requireColumns(init.sampleMap, MAP_COLUMNS, "sampleMap", session)
    : identityMap(experiments, session);
  if (init.subjectData && !init.subjectNames) {
    throw invalid("subjectData needs subjectNames, to say which subject each row describes.");
  }
  const subjectNames = init.subjectNames
    ? namesFrame(init.subjectNames, session)
    : sampleMap.distinct("primary");
  const count = knownLength(subjectNames);
  const parts = {
    experiments: members,
    subjectNames,
    subjectData:
      count === undefined
        ? toFrame(init.subjectData ?? subjectNames.select(), session)
        : alignedTable(init.subjectData, count, "subjectData", session),
    sampleMap,
    metadata: init.metadata ?? {},
    session,
  };
  return { experiments, parts };
}

export function asExperiment(member: StudyMember, name: string): SummarizedExperiment {
  const ofMatrix = (value: DuckDBMatrix): SummarizedExperiment =>
    new SummarizedExperiment({ assays: { value }, rowNames: value.labels[0], colNames: value.labels[1] });
  const experiment = member instanceof DuckDBMatrix ? ofMatrix(member) : member;
  const subject = `The experiment ${JSON.stringify(name)}`;
  if (!(experiment instanceof SummarizedExperiment))
    throw invalid(`${subject} must be an experiment or a DuckDBMatrix.`);
  // Positions would stand in for names, and would mean other samples after any subset.
  if (experiment.parts.colNames || experiment.shape[1] === 0) return experiment;
  const remedy = "Give it colNames, or labels if it is a matrix.";
  throw invalid(`${subject} has no sample names to map to subjects.`, remedy);
}
