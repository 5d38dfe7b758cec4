// The charts of the open country and those compared with it: their values and ranks over the years, and their key.

import { nodeTime } from "../connection/api.js";
import { seriesOf, Unit } from "../page/boards.js";
import { button, byId, download, el, fill, focus, table } from "../page/dom.js";
import { watchSearch } from "../page/search.js";
import { changeView, comparedCountries, mostCompared, view } from "../page/view.js";
import { day, ordinal, percent, within } from "../page/words.js";
import { groupFor } from "../ranking/choices.js";
import { rankAxis, valueAxis } from "./axis.js";
import { drawLines, pointsOf, yearsOf } from "./line.js";
import { printLines } from "./print.js";
import { describeSplices } from "./summary.js";

/** @typedef {import("./line.js").Line} Line */

const logarithmic = byId("logarithmic", HTMLInputElement);

/** The open country's line comes first. @type {Line[]} */
let lines = [];
let unit = new Unit({ unit: "" });
/** The year that is pointed out while the pointer is elsewhere. */
let restingYear = 0;

/** With no year chosen, the latest figure has the rank that the list gave it. @type {(country: Country) => Line} */
function lineOf({ country, name, years, current }) {
  const ranked = (/** @type {Row} */ row) => (!view.year && row.year === current?.year ? { ...row, rank: current.rank, of: current.of } : row);
  const points = years.flatMap((row, i) => {
    const spliced = row.spliced || row.members !== (years[i - 1] ?? row).members; // a sum of more members is no growth
    return row.year ? { ...ranked(row), year: row.year, spliced } : [];
  });
  return { country, name, points };
}

/** The countries begin with the open one. @type {(open: Country, countries: Country[], year: number) => void} */
export function showHistory(open, countries, year) {
  lines = countries.map(lineOf);
  unit = new Unit(open);
  restingYear = year || (yearsOf(lines).at(-1) ?? 0);
  const points = pointsOf(lines);
  fill("series-name", seriesOf(open));
  fill("ranks-name", `Rank${within(view.group)} in each year`);
  fill("splices", describeSplices(lines));
  byId("latest-rank").hidden = view.year !== null || !open.current?.year;
  fill("sums", ...countries.map(({ name, members, members_as_of: date }) => date && `${name} has its ${members} members of ${day(date)}, whatever the year. `));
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
    const comparable = line.points.filter((point) => point.rank && 4 * (point.of ?? 0) >= most);
    return { ...line, points: comparable.map((point) => ({ ...point, spliced: false })) };
  });
}

const isLogarithmic = () => logarithmic.checked && !byId("logarithmic-label").hidden;
const axisOfValues = () => valueAxis(pointsOf(lines), unit, isLogarithmic());

function draw() {
  showKey(restingYear);
  if (!byId("value-line").checkVisibility()) return;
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

/** @param {string} country */
function remove(country) {
  compare(lines.slice(1).map((line) => line.country).filter((other) => other !== country));
  focus("country-name");
}

/** The key to several lines, with the figure of each in one year. @param {number} year */
function showKey(year) {
  const withShares = pointsOf(lines).some((point) => point.year === year && point.share);
  const key = table("The countries compared", lines, ({ country, name, points }, place) => {
    const point = points.find((known) => known.year === year);
    return [
      ["Country", el(`span.swatch.series-${place}`, name)],
      [year ? `In ${year}` : "Figure", point ? el(point.projected ? "i" : "span", unit.short(point.value)) : "no figure", "number"],
      ["Rank", point && (point.members ? `sum of ${point.members}` : ordinal(point.rank)), "number roomy"],
      [withShares ? "Share of the countries ranked" : "", percent(point?.share), "amount roomy"],
      ["", place > 0 && button("Remove", "link", () => remove(country), { "data-key": country, "aria-label": `Remove ${name}` }), "number"],
    ];
  });
  fill("line-key", lines.length > 1 && key);
}

/** @type {(countries: string[], group?: string | null) => void} */
const compare = (countries, group = view.group) => changeView({ compare: countries.join(",") || null, group });

watchSearch("compare", (country) => {
  if (lines.some((line) => line.country === country)) return;
  if (comparedCountries().length < mostCompared) return compare([...comparedCountries(), country], groupFor(country));
  fill("compare-failure", `The chart holds ${mostCompared + 1} countries. Remove one first.`);
});
byId("download-lines").onclick = () => {
  const series = `${byId("series-name").textContent}${isLogarithmic() ? ", on a log scale" : ""}`;
  const name = [view.board ?? "gdp", ...lines.map((line) => line.country)].join("-");
  download(printLines(lines, axisOfValues(), series, view.knownAt ?? nodeTime().toISOString()), `${name}.svg`);
};
logarithmic.onchange = draw;
new ResizeObserver(draw).observe(byId("value-line"));
