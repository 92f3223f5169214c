/**
 * The `execArgv` of a worker thread. It leaves out the parent's flags, some of which a worker cannot start with.
 * It also makes piscina import an ES module, and not require it: in Node 20, a worker that is stopped in the middle
 * of such a require aborts the whole process.
 */
export function workerFlags(): string[] {
  return ["--no-experimental-require-module"];
}
