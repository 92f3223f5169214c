import { SHADES } from "@duckomics/viewer/palette";
import * as Plot from "../../bundled/plot.js";

export * from "@duckomics/viewer/palette";

/** For a level from 0 to 1. */
export const shadeOf: (level: number) => string = Plot.scale({
  color: { type: "linear", domain: [0, 0.5, 1], range: SHADES, interpolate: "lab", clamp: true },
}).apply;
