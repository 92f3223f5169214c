import { writeFile } from "node:fs/promises";
import {
  type DuckomicsError,
  fileError,
  invalidInput,
  limitExceeded,
  listNames,
  runOptions,
  warn,
} from "@duckomics/core";
import { readLines } from "@duckomics/core/text";
import {
  batchRelation,
  literalPath,
  type Relation,
  type Session,
  type Sql,
  sql,
  toValues,
} from "../../engine/index.js";
import { exactCast } from "../exact-cast.js";
import { declaredTypes, type ReadFrameOptions } from "../options.js";
import { asInputError, snapshot } from "../snapshot.js";
import { readFlatLines } from "./flat-lines.js";
import { countKeys, mergeShapes, parseShape, type Shape } from "./json-shape.js";
import { checkedText, type TextEnds } from "./json-text.js";
import { convertCell, typeOfShape } from "./json-types.js";
import { leafType, MAY_HAVE_LONG_NUMBER, measureNumbers } from "./number-sizes.js";

/** Columns and members of structs together. More than this are keys that hold data, such as ids. */
const MAX_KEYS = 5000;

/**
 * Reads an array of objects, or objects one after another. DuckDB only splits and parses them: its own
 * `read_json` would turn strings into dates, round long integers and rename keys that differ by case.
 */
export async function readJson(file: string, session: Session, options: ReadFrameOptions): Promise<Relation> {
  const flat = await readFlatLines(file, session, options);
  if (flat) return flat;
  await using execution = session.begin();
  // DuckDB reads only UTF-8 without a byte-order mark, and the rows are scanned three times.
  const copy = execution.tempPath(".json");
  const ends: TextEnds = {};
  try {
    await writeFile(copy, checkedText(file, options, ends));
    const { opening, closing } = ends;
    if (opening === undefined && options.format === "json") throw invalidInput("it is empty.", { file });
    // DuckDB takes an array that stops after a comma for a whole one.
    if (opening === "[" && closing !== "]")
      throw invalidInput('its array does not end in "]", so it may be cut short.', { file });
    const layout =
      opening === "[" ? "array" : options.format === "ndjson" ? "newline_delimited" : "unstructured";
    const rows = sql`read_json_objects(${literalPath(copy)}, format = ${layout}, hive_partitioning = false)`;
    return await convertRows(file, rows, session, options);
  } catch (error) {
    throw (await malformedRow(error, file, copy)) ?? asInputError(fileError(error, copy), file);
  }
}

/** DuckDB's number for a malformed row is one too high, and leaves out blank lines. */
async function malformedRow(error: unknown, file: string, copy: string): Promise<DuckomicsError | undefined> {
  const found = /Malformed JSON .* in (line|record\/value) (\d+): ([^.]*)/.exec((error as Error)?.message);
  if (!found) return undefined;
  const [, unit, number, reported] = found;
  const cause = reported === "input length is 0" ? "nothing follows a comma" : reported;
  let left = Number(number) - 1;
  if (unit !== "line") return invalidInput(`row ${left} is malformed JSON: ${cause}.`, { file });
  for await (const { firstLine, lines } of readLines(copy)) {
    for (const [i, line] of lines.entries()) {
      if (line.trim() !== "" && --left === 0)
        return invalidInput(`it is malformed JSON: ${cause}.`, { file, line: firstLine + i });
    }
  }
  return undefined;
}

async function convertRows(
  file: string,
  rows: Sql,
  session: Session,
  options: ReadFrameOptions,
): Promise<Relation> {
  const { shape, rowCount } = await inferShape(file, rows, session, options);
  if (shape.kind !== "object" || shape.members.size === 0) {
    return batchRelation({ length: rowCount, names: [], columns: [] });
  }

  if (countKeys(shape) > shape.members.size) {
    // Of a repeated nested key, DuckDB would keep the first value and JavaScript the last.
    const repeating = sql`SELECT left(json, 80) FROM ${rows}
      WHERE len(list_filter(json_keys(json, '$.**'), lambda keys: list_unique(keys) < len(keys))) > 0 LIMIT 1`;
    const [opening] = toValues<string>((await session.query(repeating, runOptions(options))).columns[0]);
    if (opening !== undefined) throw repeatedKey(file, opening);
  }

  const names = [...shape.members.keys()];
  const members = [...shape.members.values()];
  const declared = declaredTypes(file, names, options.types);
  const pointers = names.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`);
  const cellsOf = (some: Sql): Sql =>
    sql`(SELECT json_extract_string(json, ${pointers}) AS cells FROM ${some})`;
  const withLongNumbers = cellsOf(sql`${rows} WHERE ${MAY_HAVE_LONG_NUMBER}`);
  const sizes = await measureNumbers(members, withLongNumbers, session, options);

  const keptAsText = new Set<string>();
  const fields = names.map((name, i) => {
    const cell = sql`cells[${i + 1}]`;
    const given = declared[i];
    if (given) return { name, type: given, value: exactCast(cell, given, name) };
    const type = typeOfShape(members[i], (leaf) => {
      const found = leafType(leaf, sizes);
      if (found.kind === "string" && leaf.kind !== "string" && leaf.kind !== "null") keptAsText.add(name);
      return found;
    });
    return { name, type, value: convertCell(cell, type) };
  });
  if (keptAsText.size > 0) {
    warn(
      options,
      `${file}: kept values in ${listNames([...keptAsText])} as text, since no one type holds them exactly.`,
    );
  }
  return snapshot(fields, cellsOf(rows), session, options, rowCount);
}

function repeatedKey(file: string, opening: string): DuckomicsError {
  return invalidInput(`the row that starts ${opening} has a key twice.`, { file });
}

/** Merges the distinct structures here, since the memory of `json_group_structure` grows with the rows. */
async function inferShape(
  file: string,
  rows: Sql,
  session: Session,
  options: ReadFrameOptions,
): Promise<{ shape: Shape; rowCount: number }> {
  // The first row leads, so that its keys do. Numbering the other rows would keep the scan to one thread.
  const structures = sql`SELECT structure, count(*), min(opening) FILTER (NOT starts_with(opening, '{')),
      CASE WHEN max(keys) > len(json_keys(structure)) THEN arg_max(opening, keys) END
    FROM (SELECT json_structure(json)::VARCHAR AS structure, left(json, 80) AS opening,
      len(json_keys(json)) AS keys FROM ${rows})
    GROUP BY structure
    ORDER BY structure <> (SELECT json_structure(json)::VARCHAR FROM (FROM ${rows} LIMIT 1)), structure`;
  let shape: Shape = { kind: "null" };
  let rowCount = 0;
  for await (const batch of session.stream(structures, { ...runOptions(options), batchRows: 2048 })) {
    const [texts, counts, notObjects, repeats] = batch.columns.map((column) => toValues(column));
    for (let i = 0; i < batch.length; i++) {
      if (notObjects[i] !== null) {
        const remedy = "A table in JSON is an array of objects, or one object on each line.";
        throw invalidInput(`the row ${notObjects[i]} is not an object.`, { file, remedy });
      }
      if (repeats[i] !== null) throw repeatedKey(file, repeats[i] as string);
      shape = mergeShapes(shape, parseShape(texts[i] as string));
      rowCount += counts[i] as number;
    }
    if (countKeys(shape) > MAX_KEYS) {
      const remedy = "Store the data in long form, with a row for each key.";
      throw limitExceeded("its objects have", MAX_KEYS, "different keys", { file, remedy });
    }
  }
  return { shape, rowCount };
}
