// The ranking's bars as a picture to download.

import { svg } from "../page/dom.js";
import { colours, margin, measure, Sheet, text, types, width, wrap } from "../page/sheet.js";
import { yearOf } from "../page/words.js";

/** @typedef {import("./chart.js").Chart} Chart */

const rowHeight = 38;

const hatching = () =>
  svg(
    "pattern",
    { id: "hatching", width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
    svg("rect", { width: 2, height: 6, fill: colours.bar }),
  );

/** @type {(kind: string, box: {x: number, y: number, width: number, height: number}) => SVGElement} */
function swatch(kind, box) {
  if (kind === "projected") return svg("rect", { ...box, fill: "url(#hatching)", stroke: colours.bar });
  return svg("rect", { ...box, fill: { older: colours.pale, below: colours.below }[kind] ?? colours.bar });
}

/** @type {(sheet: Sheet, chart: Chart) => void} */
function drawBars(sheet, { marks, zero, unit, ranking }) {
  const names = Math.max(0, ...marks.map(({ row }) => measure(row.name, types.name)));
  const left = Math.round(margin + (ranking.since ? 84 : 36) + names + 10);
  const room = width - margin - (ranking.since ? 320 : 220) - left;
  const top = sheet.y;
  for (const { row, start, length, older, move, detail } of marks) {
    const middle = sheet.y + rowHeight / 2;
    const kind = row.projected ? "projected" : older ? "older" : row.value < 0 ? "below" : "";
    const labelX = left + (start + length) * room + 8;
    const labelY = detail ? middle - 2 : middle + 5;
    const label = text(unit.short(row.value), types.value, labelX, labelY);
    label.append(svg("tspan", { dx: 6, "font-size": types.small.size, fill: types.small.fill }, yearOf(row)));
    const [shown = "", cut] = wrap(detail, types.small, width - margin - labelX);
    sheet.parts.push(
      text(String(row.rank), types.small, margin, middle + 4),
      text(move, types.small, margin + 30, middle + 4),
      text(row.name, types.name, left - 10, middle + 5, "end"),
      swatch(kind, { x: left + start * room, y: middle - 13, width: Math.max(1, length * room), height: 26 }),
      label,
      text(cut ? `${shown}…` : shown, types.small, labelX, middle + 12),
    );
    sheet.y += rowHeight;
  }
  sheet.parts.push(svg("line", { x1: left + zero * room, x2: left + zero * room, y1: top, y2: sheet.y, stroke: colours.edge }));
}

/** @type {(chart: Chart, knownAt: string) => Blob} */
export function pictureOf(chart, knownAt) {
  const sheet = new Sheet(chart.title, chart.subtitle);
  sheet.parts.push(svg("defs", {}, hatching()));
  drawBars(sheet, chart);
  sheet.y += 16;
  for (const [kind, meaning] of chart.keys) {
    if (kind !== "plain") sheet.parts.push(swatch(kind, { x: margin, y: sheet.y + 2, width: 16, height: 10 }));
    sheet.paragraph(meaning, types.small, kind === "plain" ? 0 : 22);
  }
  return sheet.finish(chart.sources, chart.note, knownAt);
}
