// A line chart of a few countries over the years, drawn at its element's size so that its text does not scale.

import { svg } from "../page/dom.js";
import { yearOf } from "../page/words.js";
import { multiples, roundStep } from "./axis.js";

/** @typedef {import("./axis.js").Axis} Axis */
/** @typedef {Row & {year: number}} Point */
/** @typedef {{country: string, name: string, points: Point[]}} Line its points are in order of year, and its colour goes by its place */

const margin = { top: 26, bottom: 24, left: 52 };
const labelHeight = 13;
const longestLabel = 14;

/** The years from the first point of any line to the last, without those that none has. @param {Line[]} lines */
export const yearsOf = (lines) => [...new Set(lines.flatMap(({ points }) => points.map(({ year }) => year)))].sort((a, b) => a - b);

/** Turns years and values into places in a frame. */
class Plot {
  /**
   * @param {HTMLElement} frame
   * @param {Line[]} lines
   * @param {Axis} axis
   */
  constructor(frame, lines, axis) {
    this.lines = lines;
    this.axis = axis;
    this.years = yearsOf(lines);
    this.first = this.years[0] ?? 0;
    this.last = this.years.at(-1) ?? 0;
    this.width = frame.clientWidth;
    this.height = frame.clientHeight;
    this.several = lines.length > 1;
    this.roomForNames = this.width > 520;
    this.right = this.width - (this.several ? (this.roomForNames ? 124 : 38) : 16);
    this.floor = this.height - margin.bottom;
  }

  /** @param {number} year */
  x(year) {
    return margin.left + ((year - this.first) / (this.last - this.first)) * (this.right - margin.left);
  }

  /** @param {number} value */
  y(value) {
    const { ticks, stretch } = this.axis;
    const [bottom = 0, top = 1] = [ticks[0], ticks.at(-1)].map((tick) => stretch(tick ?? 0));
    return this.floor - ((stretch(value) - bottom) / (top - bottom)) * (this.floor - margin.top);
  }

  /** @param {Point} point */
  centre(point) {
    return { cx: this.x(point.year), cy: this.y(this.axis.value(point)) };
  }

  grid() {
    const levels = this.axis.ticks.flatMap((tick) => [
      svg("line", { class: tick === 0 ? "zero" : "grid", x1: margin.left, x2: this.right, y1: this.y(tick), y2: this.y(tick) }),
      svg("text", { x: margin.left - 8, y: this.y(tick) + 4, "text-anchor": "end" }, this.axis.tickLabel(tick)),
    ]);
    const years = multiples(this.first, this.last, Math.max(1, roundStep(this.last - this.first, Math.max(4, this.width / 80))))
      .filter((year) => year >= this.first && year <= this.last)
      .map((year) => svg("text", { x: this.x(year), y: this.height - 4, "text-anchor": "middle" }, String(year)));
    return [...levels, ...years];
  }

  /** The way from one point to the next, or the mark of a splice. @type {(from: Point, to: Point) => SVGElement} */
  stroke(from, to) {
    const [start, end] = [this.centre(from), this.centre(to)];
    if (to.spliced) {
      const [x, y] = [(start.cx + end.cx) / 2, (start.cy + end.cy) / 2];
      const [y1, y2] = this.several ? [y - 9, y + 9] : [margin.top, this.floor]; // among several, it must show whose it is
      return svg("line", { class: "splice", x1: x, x2: x, y1, y2 });
    }
    const kind = to.projected || from.projected ? "projected" : to.year - from.year > 1 ? "gap" : "";
    return svg("line", { class: `stroke ${kind}`, x1: start.cx, y1: start.cy, x2: end.cx, y2: end.cy });
  }

  /** @type {(line: Line, place: number) => SVGElement} */
  line({ points }, place) {
    const strokes = points.map((to, i) => this.stroke(points[i - 1] ?? to, to));
    const dots = points.map((point) => svg("circle", { class: "dot", ...this.centre(point), r: 1.4 }));
    return svg("g", { class: `series-${place}` }, ...strokes, ...dots);
  }

  /** Names each line beside its end. Names that would overlap move apart. */
  names() {
    const ends = this.lines.flatMap(({ country, name, points }, place) => {
      const end = points.at(-1);
      const label = this.roomForNames && name.length <= longestLabel ? name : country;
      return end ? [{ label, place, y: this.centre(end).cy + 4 }] : [];
    });
    let above = 0;
    return ends.sort((a, b) => a.y - b.y).map(({ label, place, y }, i) => {
      const lowest = this.floor + 8 - (ends.length - 1 - i) * labelHeight;
      above = Math.min(lowest, Math.max(y, above + labelHeight));
      return svg("text", { class: `end series-${place}`, x: this.right + 8, y: above }, label);
    });
  }

  /** @param {Point} point */
  describe(point) {
    return `${this.axis.label(point)} in ${yearOf(point)}`;
  }

  /** For screen readers. */
  summary() {
    const spans = this.lines.map(({ name, points }) => {
      const ends = points.filter((_, i) => i === 0 || i === points.length - 1).map((point) => this.describe(point));
      return `${this.several ? `${name}: from` : "From"} ${ends.join(" to ") || "no figure"}`;
    });
    return spans.join(". ");
  }

  /** Points out one year. Of several lines it names only the year, since the key has their values. @param {number} year */
  marker(year) {
    const points = this.lines.map((line) => line.points.find((point) => point.year === year));
    const point = points.find(Boolean);
    if (!point) return [];
    const x = this.x(year);
    const anchor = ["start", "middle", "end"][Math.round((2 * (year - this.first)) / (this.last - this.first))] ?? "middle";
    return [
      svg("line", { x1: x, x2: x, y1: margin.top - 6, y2: this.floor }),
      ...points.flatMap((on, place) => (on ? [svg("circle", { class: `series-${place}`, ...this.centre(on), r: 4.5 })] : [])),
      svg("text", { x, y: 13, "text-anchor": anchor }, this.several ? String(year) : this.describe(point)),
    ];
  }
}

/**
 * Draws lines that span two years or more, and returns a function that points out one year.
 * @param {HTMLElement} frame
 * @param {Line[]} lines
 * @param {Axis} axis
 * @param {(year: number | null, clicked: boolean) => void} onPointer gets the year nearest to the pointer, or null when it leaves
 */
export function drawLines(frame, lines, axis, onPointer) {
  const plot = new Plot(frame, lines, axis);
  const marker = svg("g", { class: "marker" });
  const parts = [...plot.grid(), ...lines.map((line, place) => plot.line(line, place)), ...(plot.several ? plot.names() : []), marker];
  frame.replaceChildren(svg("svg", { width: plot.width, height: plot.height, role: "img", "aria-label": plot.summary() }, ...parts));

  /** @param {MouseEvent} event */
  const nearest = (event) => {
    const distance = (/** @type {number} */ year) => Math.abs(plot.x(year) - (event.clientX - frame.getBoundingClientRect().left));
    return plot.years.reduce((best, year) => (distance(year) < distance(best) ? year : best));
  };
  frame.onpointermove = (event) => onPointer(nearest(event), false);
  frame.onpointerleave = () => onPointer(null, false);
  frame.onclick = (event) => onPointer(nearest(event), true);

  return (/** @type {number} */ year) => marker.replaceChildren(...plot.marker(year));
}
