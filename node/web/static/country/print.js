// The lines of a few countries as an SVG file that stands alone, with its title, its sources and its date, on white.

import { el, svg } from "../page/dom.js";
import { knownOn, list, sourcesOf, span } from "../page/words.js";
import { drawLines, pointsOf, yearsOf } from "./line.js";
import { describeSplices } from "./summary.js";

const width = 900;
const margin = 32;
const heading = { fill: "#14294b", "font-weight": 700, "font-family": "Georgia, serif" };

/** What the style sheet gives a chart's parts. The file has no style sheet, so each part must carry its own. */
const looks = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity", "font-size", "font-weight"];

/** @type {(lines: import("./line.js").Line[], axis: import("./axis.js").Axis, series: string, knownAt: string) => Blob} */
export function printLines(lines, axis, series, knownAt) {
  const years = yearsOf(lines);
  const points = pointsOf(lines);
  const projected = points.some((point) => point.projected);
  const paper = svg("rect", { width, height: "100%", fill: "#fff" });
  const picture = svg("svg", { width, fill: "#636b76", "font-family": "Helvetica, Arial, sans-serif" }, paper);
  let y = margin;

  /** The viewer's fonts are not known, so a line has as many letters as fit if they are wide. @type {(words: string, size?: number, font?: typeof heading) => void} */
  function write(words, size = 11.5, font) {
    const most = Math.floor((width - 2 * margin) / (0.58 * size));
    const fit = words.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " "); // XML cannot hold these, even escaped
    for (const line of fit.match(new RegExp(`.{1,${most}}( |$)|.{${most}}`, "gu")) ?? []) {
      picture.append(svg("text", { x: margin, y: y + size, "font-size": size, ...font }, line));
      y += 1.4 * size;
    }
  }

  write(`${list(lines.map(({ name }) => name))}, ${span(years[0], years.at(-1))}${projected ? " (partly projected)" : ""}`, 26, heading);
  write(`${series}.`, 14);

  const frame = document.body.appendChild(el("div.line.paper"));
  drawLines(frame, lines, axis);
  for (const part of frame.querySelectorAll("line, circle, text")) {
    const style = getComputedStyle(part);
    for (const look of looks) part.setAttribute(look, style.getPropertyValue(look));
  }
  picture.append(svg("g", { transform: `translate(${margin} ${y})` }, ...frame.querySelectorAll("svg > *")));
  y += frame.clientHeight + 20;
  frame.remove();

  if (projected) write("Dotted lines are projections.");
  write(`Data source: ${sourcesOf(points)}`);
  write(describeSplices(lines));
  write(`gdprank, as known on ${knownOn(knownAt)}`);
  picture.setAttribute("height", String(Math.ceil(y + margin)));
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}
