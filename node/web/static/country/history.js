// The charts of the open country and those compared with it: their values and ranks over the years, and their key.

import { nodeTime } from "../connection/api.js";
import { seriesOf, Unit } from "../page/boards.js";
import { byId, download, el, fill, table } from "../page/dom.js";
import { watchSearch } from "../page/search.js";
import { changeView, comparedCountries, mostCompared, view } from "../page/view.js";
import { ordinal, within } from "../page/words.js";
import { groupFor } from "../ranking/choices.js";
import { rankAxis, valueAxis } from "./axis.js";
import { drawLines, yearsOf } from "./line.js";
import { printLines } from "./print.js";
import { describeSplices } from "./summary.js";

/** @typedef {import("./line.js").Line} Line */

const logarithmic = byId("logarithmic", HTMLInputElement);

/** The open country's line comes first. @type {Line[]} */
let lines = [];
let unit = new Unit({ unit: "" });
/** The year that is pointed out while the pointer is elsewhere. */
let restingYear = 0;

/** @param {Line[]} some */
const pointsOf = (some) => some.flatMap((line) => line.points);

/** @type {(country: Country) => Line} */
function lineOf({ country, name, years }) {
  const dated = years.flatMap((row) => (row.year === null ? [] : [{ ...row, year: row.year }]));
  return { country, name, points: dated };
}

/** @type {(open: Country, others: Country[], year: number) => void} */
export function showHistory(open, others, year) {
  lines = [open, ...others].map(lineOf);
  unit = new Unit(open);
  restingYear = year || (yearsOf(lines).at(-1) ?? 0);
  const points = pointsOf(lines);
  fill(byId("series-name"), seriesOf(open));
  fill(byId("ranks-name"), `Rank${within(view.group)} in each year`);
  fill(byId("splices"), describeSplices(lines));
  byId("dotted").hidden = !points.some((point) => point.projected);
  byId("logarithmic-label").hidden = points.some((point) => point.value <= 0);
  byId("country-lines").hidden = yearsOf(lines).length < 2;
  byId("country-lines").classList.toggle("several", lines.length > 1);
  draw();
}

/** A rank among few countries says nothing beside the others, so the chart of ranks leaves such a year out. */
function comparableRanks() {
  const most = Math.max(...pointsOf(lines).map((point) => point.of ?? 0));
  return lines.map((line) => {
    const comparable = line.points.filter((point) => 4 * (point.of ?? 0) >= most);
    return { ...line, points: comparable.map((point) => ({ ...point, spliced: false })) };
  });
}

const isLogarithmic = () => logarithmic.checked && !byId("logarithmic-label").hidden;
const axisOfValues = () => valueAxis(pointsOf(lines), unit, isLogarithmic());

function draw() {
  showKey(restingYear);
  if (yearsOf(lines).length < 2 || !byId("value-line").checkVisibility()) return;
  /** @type {(year: number | null, clicked: boolean) => void} */
  const onPointer = (year, clicked) => {
    if (clicked) changeView({ revisions: String(year) });
    for (const mark of marks) mark(year ?? restingYear);
  };
  const marks = [showKey, drawLines(byId("value-line"), lines, axisOfValues(), onPointer)];
  const ranks = comparableRanks();
  byId("country-ranks").hidden = yearsOf(ranks).length < 2;
  if (!byId("country-ranks").hidden) marks.push(drawLines(byId("rank-line"), ranks, rankAxis(pointsOf(ranks)), onPointer));
  onPointer(null, false);
}

/** @param {Line} line */
function removeButton({ country, name }) {
  const button = el("button", { class: "link", "data-key": country, "aria-label": `Remove ${name}` }, "Remove");
  button.onclick = () => {
    compare(lines.slice(1).map((line) => line.country).filter((other) => other !== country));
    byId("country-name").focus({ preventScroll: true });
  };
  return button;
}

/** The key to several lines, with the figure of each in one year. @param {number} year */
function showKey(year) {
  if (lines.length < 2) return fill(byId("line-key"));
  const rows = lines.map((line, place) => ({ line, place, point: line.points.find((point) => point.year === year) }));
  fill(byId("line-key"), table("The countries compared", rows, [
    ["Country", ({ line, place }) => el("span", { class: `swatch series-${place}` }, line.name)],
    [year ? `In ${year}` : "Figure", ({ point }) => (point ? el(point.projected ? "i" : "span", {}, unit.short(point.value)) : "no figure"), "number"],
    [year ? `Rank in ${year}` : "Rank", ({ point }) => (point ? ordinal(point.rank) : ""), "number roomy"],
    ["", ({ line, place }) => (place > 0 ? removeButton(line) : ""), "number"],
  ]));
}

/** @type {(countries: string[], group?: string | null) => void} */
const compare = (countries, group = view.group) => changeView({ compare: countries.join(",") || null, group });

watchSearch("compare", (country) => {
  if (lines.some((line) => line.country === country)) return;
  if (comparedCountries().length < mostCompared) return compare([...comparedCountries(), country], groupFor(country));
  fill(byId("compare-failure"), `The chart holds ${mostCompared + 1} countries. Remove one first.`);
});
byId("download-lines").onclick = () => {
  const series = `${byId("series-name").textContent}${isLogarithmic() ? ", on a log scale" : ""}`;
  const name = [view.board ?? "gdp", ...lines.map((line) => line.country)].join("-");
  download(printLines(lines, axisOfValues(), series, view.knownAt ?? nodeTime().toISOString()), `${name}.svg`);
};
logarithmic.onchange = draw;
new ResizeObserver(draw).observe(byId("value-line"));
