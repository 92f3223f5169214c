export {
  configure,
  type DataType,
  DuckomicsError,
  type ErrorCode,
  type OpenOptions,
  type Progress,
  type RunOptions,
  type Selector,
  Session,
  type SessionOptions,
  type WriteOptions,
  which,
} from "./engine/index.js";
export { Frame, type FrameSource, frame } from "./frame/frame.js";
export type { ColumnType, FrameFormat, ReadFrameOptions } from "./read/options.js";
export { readFrame } from "./read/read-frame.js";
