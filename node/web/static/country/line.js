// A line chart of a few countries over the years, drawn at its element's size so that its text does not scale.

import { fill, svg } from "../page/dom.js";
import { yearOf } from "../page/words.js";
import { multiples, roundStep } from "./axis.js";

/** @typedef {import("./axis.js").Axis} Axis */
/** @typedef {Row & {year: number}} Point */
/** @typedef {{country: string, name: string, points: Point[]}} Line its points are in order of year, and its colour goes by its place */

/** The margins of the plot, within its frame. */
const ceiling = 26;
const left = 52;
const below = 24;
const labelHeight = 13;
const longestLabel = 14;

/** @param {Line[]} lines */
export const pointsOf = (lines) => lines.flatMap((line) => line.points);

/** The years from the first point of any line to the last, without those that none has. @param {Line[]} lines */
export const yearsOf = (lines) => [...new Set(pointsOf(lines).map((point) => point.year))].sort((a, b) => a - b);

/** @param {number[]} list which is not empty */
const endsOf = (list) => /** @type {[number, number]} */ ([list[0], list.at(-1)]);

/**
 * Draws lines that span two years or more, and returns a function that points out one year.
 * @param {HTMLElement} frame
 * @param {Line[]} lines
 * @param {Axis} axis
 * @param {(year: number | null, clicked: boolean) => void} [onPointer] gets the year nearest to the pointer, or null when it leaves
 */
export function drawLines(frame, lines, { measure, ticks, stretch, tickLabel, label }, onPointer) {
  const { clientWidth: width, clientHeight: height } = frame;
  const several = lines.length > 1;
  const roomForNames = width > 520;
  const right = width - (several ? (roomForNames ? 124 : 38) : 16);
  const floor = height - below;
  const years = yearsOf(lines);
  const [first, last] = endsOf(years);
  const [bottom, top] = endsOf(ticks.map(stretch));

  const x = (/** @type {number} */ year) => left + ((year - first) / (last - first)) * (right - left);
  const y = (/** @type {number} */ value) => floor - ((stretch(value) - bottom) / (top - bottom)) * (floor - ceiling);
  const centre = (/** @type {Point} */ point) => ({ cx: x(point.year), cy: y(point[measure]) });
  const describe = (/** @type {Point} */ point) => `${label(point)} in ${yearOf(point)}`;

  function grid() {
    const levels = ticks.flatMap((tick) => [
      svg("line", { class: tick === 0 ? "zero" : "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, tickLabel(tick)),
    ]);
    const roundYears = multiples(first, last, Math.max(1, roundStep(last - first, Math.max(4, width / 80))))
      .filter((year) => year >= first && year <= last)
      .map((year) => svg("text", { x: x(year), y: height - 4, "text-anchor": "middle" }, String(year)));
    return [...levels, ...roundYears];
  }

  /** The way from one point to the next, or the mark of a splice. @type {(from: Point, to: Point) => SVGElement} */
  function stroke(from, to) {
    const [{ cx: x1, cy: y1 }, { cx: x2, cy: y2 }] = [centre(from), centre(to)];
    if (to.spliced) {
      const [midX, midY] = [(x1 + x2) / 2, (y1 + y2) / 2];
      const reach = several ? { y1: midY - 9, y2: midY + 9 } : { y1: ceiling, y2: floor }; // among several, it must show whose it is
      return svg("line", { class: "splice", x1: midX, x2: midX, ...reach });
    }
    const kind = to.projected || from.projected ? "projected" : to.year - from.year > 1 ? "gap" : "";
    return svg("line", { class: `stroke ${kind}`, x1, y1, x2, y2 });
  }

  /** @type {(line: Line, place: number) => SVGElement} */
  function series({ points }, place) {
    const strokes = points.map((to, i) => stroke(points[i - 1] ?? to, to));
    const dots = points.map((point) => svg("circle", { class: "dot", ...centre(point), r: 1.4 }));
    return svg("g", { class: `series-${place}` }, ...strokes, ...dots);
  }

  /** Names each line beside its end. Names that would overlap move apart. */
  function names() {
    const ends = lines.flatMap(({ country, name, points }, place) => {
      const text = roomForNames && name.length <= longestLabel ? name : country;
      return points.slice(-1).map((end) => ({ text, place, wanted: y(end[measure]) + 4 }));
    });
    let above = 0;
    return ends.sort((a, b) => a.wanted - b.wanted).map(({ text, place, wanted }, i) => {
      const lowest = floor + 8 - (ends.length - 1 - i) * labelHeight;
      above = Math.min(lowest, Math.max(wanted, above + labelHeight));
      return svg("text", { class: `end series-${place}`, x: right + 8, y: above }, text);
    });
  }

  /** For screen readers. @param {Line} line */
  function summary({ name, points }) {
    const ends = points.filter((_, i) => i === 0 || i === points.length - 1).map(describe);
    return `${several ? `${name}: from` : "From"} ${ends.join(" to ") || "no figure"}`;
  }

  /** Of several lines it names only the year, since the key has their values. @param {number} year */
  function pointOut(year) {
    const points = lines.map((line) => line.points.find((point) => point.year === year));
    const point = points.find(Boolean);
    if (!point) return fill(marker);
    const anchor = ["start", "middle", "end"][Math.round((2 * (year - first)) / (last - first))] ?? "middle";
    fill(
      marker,
      svg("line", { x1: x(year), x2: x(year), y1: ceiling - 6, y2: floor }),
      ...points.map((on, place) => on && svg("circle", { class: `series-${place}`, ...centre(on), r: 4.5 })),
      svg("text", { x: x(year), y: 13, "text-anchor": anchor }, several ? String(year) : describe(point)),
    );
  }

  const marker = svg("g", { class: "marker" });
  const attributes = { width, height, role: "img", "aria-label": lines.map(summary).join(". ") };
  frame.replaceChildren(svg("svg", attributes, ...grid(), ...lines.map(series), ...(several ? names() : []), marker));

  frame.onpointermove = frame.onclick = ({ clientX, type }) => {
    const distance = (/** @type {number} */ year) => Math.abs(x(year) - (clientX - frame.getBoundingClientRect().left));
    onPointer?.(years.reduce((best, year) => (distance(year) < distance(best) ? year : best)), type === "click");
  };
  frame.onpointerleave = () => onPointer?.(null, false);
  return pointOut;
}
