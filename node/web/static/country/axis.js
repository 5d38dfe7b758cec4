// The vertical axes of the line charts, and the round numbers that they are marked with.

import { ordinal } from "../page/words.js";

/** @typedef {import("./line.js").Point} Point */

/**
 * @typedef {object} Axis
 * @property {"value" | "rank"} measure
 * @property {number[]} ticks from the bottom of the chart to its top
 * @property {(value: number) => number} stretch the scale, such as the logarithm
 * @property {(value: number) => string} tickLabel
 * @property {(point: Point) => string} label
 */

/** The least of 1, 2, 5, 10, 20… that cuts a span into at most so many parts. @type {(span: number, parts: number) => number} */
export function roundStep(span, parts) {
  const power = 10 ** Math.floor(Math.log10(span / parts));
  return power * ([1, 2, 5].find((factor) => power * factor * parts >= span) ?? 10);
}

/** The multiples of step that just enclose low and high. @type {(low: number, high: number, step: number) => number[]} */
export function multiples(low, high, step) {
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(2, Math.ceil(high / step) - first + 1) }, (_, i) => (first + i) * step);
}

/** A linear axis always has zero on it. @type {(points: Point[], unit: import("../page/boards.js").Unit, logarithmic: boolean) => Axis} */
export function valueAxis(points, unit, logarithmic) {
  const values = points.map((point) => point.value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [floor, ceiling] = [Math.min(0, low), Math.max(0, high)];
  const ticks = logarithmic
    ? multiples(Math.log10(low), Math.log10(high), Math.ceil(Math.log10(high / low) / 6) || 1).map((power) => 10 ** power)
    : multiples(floor, ceiling, roundStep(ceiling - floor || 1, 5));
  return {
    measure: "value",
    ticks,
    stretch: logarithmic ? Math.log10 : Number,
    tickLabel: (tick) => unit.brief(tick),
    label: (point) => unit.short(point.value),
  };
}

/** @type {(points: Point[]) => Axis} */
export function rankAxis(points) {
  const ranks = points.map((point) => point.rank);
  const [best, worst] = [Math.min(...ranks), Math.max(...ranks)];
  const ticks = multiples(best, worst, Math.max(1, roundStep(worst - best || 1, 3))).map((rank) => Math.max(1, rank));
  const label = (/** @type {Point} */ point) => `${ordinal(point.rank)} of ${point.of}`;
  return { measure: "rank", ticks: ticks.reverse(), stretch: Number, tickLabel: ordinal, label };
}
