import { namedKernel } from "@duckomics/core";
import type { Execution } from "@duckomics/duckdb-frame/engine";
import { checkedReads, placeCodes } from "../scan/stored-blocks.js";
import type { RangeTable } from "../table/range-table.js";
import type { BinHits, Bins, searchBins } from "./bin-kernel.js";

const SEARCH_BINS = namedKernel<typeof searchBins>(new URL("./bin-kernel.js", import.meta.url), "searchBins");
/** Fewer queries are searched in less time than it takes to hand them to other threads. */
const MIN_THREADED_QUERIES = 2 ** 22;

/** The hits of a table's `stored` row groups, one group after another. */
export function binHits(execution: Execution, query: RangeTable, index: Bins): AsyncGenerator<BinHits> {
  let rows = 0;
  const tasks = (query.stored ?? []).map((group) => {
    rows += group.rows;
    return { group, firstRow: rows - group.rows };
  });
  const params = { index, codes: placeCodes(query) };
  const pass = { kernel: SEARCH_BINS, params, tasks, inline: rows < MIN_THREADED_QUERIES };
  return checkedReads(execution, query, execution.session.executor.run(pass, execution.options));
}
