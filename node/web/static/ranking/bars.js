// The bar chart. A country keeps its element for good, so that the style sheet can glide it from place to place.

import { arrowList } from "../page/arrows.js";
import { byId, el, fill } from "../page/dom.js";
import { linkTo, rankingKeys } from "../page/view.js";
import { originOf, sourceOf, yearOf } from "../page/words.js";

/** @typedef {import("./chart.js").Chart} Chart */

const chart = byId("bars");
const redraw = arrowList("bars", "li:not(.away) a");
const glowTime = 1500;

class Bar {
  rank = el("span.rank");
  label = el("span.label");
  /** What it shows, while it is in the chart. @type {Row | undefined} */
  row;
  glowing = 0;

  /** @param {Row} row */
  constructor({ country, name }) {
    this.link = linkTo("country", country, this.rank, el("span.name", name), el("span.track", el("span.bar"), this.label));
    this.item = el("li.away", this.link);
  }

  /**
   * @param {import("./chart.js").Mark} mark
   * @param {number} place
   * @param {number} span the size of a bar that is as long as the chart is wide
   * @param {import("../page/boards.js").Unit} unit
   */
  show({ row, size, older, label, move, detail }, place, span, unit) {
    this.row = row;
    const { classList, style } = this.item;
    classList.remove("away");
    classList.toggle("projected", row.projected);
    classList.toggle("older", older);
    classList.toggle("below", size < 0);
    style.cssText = `--place: ${place}; --size: ${size / span}`;
    this.link.title = `${row.name}\n${unit.exact(row.value)}\nSource: ${sourceOf(row)}`;
    const direction = move.startsWith("▲") ? "good" : move.startsWith("▼") ? "bad" : "";
    fill(this.rank, String(row.rank), move && el(`span.move.${direction}`, ` ${move}`));
    const year = el("small.year", yearOf(row));
    fill(this.label, el("b", label), " ", year, " ", detail && el("small.detail", detail));
  }

  leave() {
    this.row = undefined;
    this.item.classList.add("away");
  }

  glow() {
    this.item.classList.add("glowing");
    clearTimeout(this.glowing);
    this.glowing = setTimeout(() => this.item.classList.remove("glowing"), glowTime);
  }
}

/** @type {Map<string, Bar>} */
const bars = new Map();
/** The bars in the chart, from the top down. @type {Bar[]} */
let shown = [];
/** @type {Chart | undefined} */
let last;

/** Puts the elements in the order of the chart, which is the one that a screen reader follows. */
function arrange() {
  // Unlike insertBefore, moveBefore keeps an element's focus and lets its glide go on. Not every browser has it.
  const move = /** @type {{moveBefore?: Node["insertBefore"]}} */ (chart).moveBefore ?? chart.insertBefore;
  shown.forEach(({ item }, place) => {
    const occupant = chart.children[place] ?? null;
    if (occupant !== item) (item.isConnected ? move : chart.insertBefore).call(chart, item, occupant);
  });
}

/** @param {Row} row */
const origin = (row) => originOf(row) ?? row.ingestion;

/**
 * The bars that pass another, by one publisher's figures. Across publishers, a change of places may be only a
 * difference of method.
 * @param {{bar: Bar, row: Row}[]} placed each with the row that it is about to show
 */
function overtakers(placed) {
  const comparable = placed.flatMap(({ bar, row: now }) => (bar.row && origin(bar.row) === origin(now) ? { bar, then: bar.row.rank, now } : []));
  const passing = comparable.filter((a) => comparable.some((b) => origin(a.now) === origin(b.now) && a.then > b.then && a.now.rank < b.now.rank));
  return passing.map(({ bar }) => bar);
}

/** @param {Chart} next */
export const showBars = (next) => redraw(() => drawBars(next));

/** @param {Chart} next */
function drawBars(next) {
  const { marks, ranking, asked, unit } = next;
  const placed = marks.map((mark) => ({ ...mark, bar: bars.get(mark.row.country) ?? new Bar(mark.row) }));
  const sizes = marks.map((mark) => mark.size);
  const low = Math.min(0, ...sizes);
  const span = Math.max(0, ...sizes) - low || 1;
  const before = shown;
  shown = placed.map(({ bar }) => bar);
  chart.style.cssText = `--rows: ${marks.length}; --zero: ${-low / span}`;
  chart.classList.toggle("moves", ranking.since !== undefined);
  arrange();
  chart.getBoundingClientRect(); // a glide needs a laid-out start

  // Within one view a new figure glows; from year to year, a country that overtakes another. Another choice is no news.
  const sameChoice = rankingKeys.every((key) => key === "year" || key === "all" || last?.asked[key] === asked[key]);
  const sameYear = last?.ranking.year === ranking.year;
  const sameLength = before.length === marks.length;
  const passing = overtakers(placed);
  placed.forEach((mark, place) => {
    const { bar, row } = mark;
    const news = sameYear ? (bar.row ? bar.row.value !== row.value : sameLength) : passing.includes(bar);
    if (news && sameChoice) bar.glow();
    bar.show(mark, place, span, unit);
    bars.set(row.country, bar);
  });
  for (const bar of before) if (!shown.includes(bar)) bar.leave();
  last = next;
}
