// The bar chart. A country keeps its element for good, so that the style sheet can glide it from place to place.

import { rankingKeys } from "../page/address.js";
import { ArrowList } from "../page/arrows.js";
import { byId, el, fill } from "../page/dom.js";
import { countryLink } from "../page/view.js";
import { originOf, sourceOf, yearOf } from "../page/words.js";

/** @typedef {import("./chart.js").Chart} Chart */

const chart = byId("bars");
const links = new ArrowList(chart, "li:not(.away) a");
const glowTime = 1500;

class Bar {
  rank = el("span", { class: "rank" });
  name = el("span", { class: "name" });
  label = el("span", { class: "label" });
  /** What it shows, while it is in the chart. @type {Row | undefined} */
  row;
  glowing = 0;

  /** @param {string} country */
  constructor(country) {
    this.link = countryLink(country, this.rank, this.name, el("span", { class: "track" }, el("span", { class: "bar" }), this.label));
    this.item = el("li", { class: "away" }, this.link);
  }

  /**
   * @param {import("./chart.js").Mark} mark
   * @param {number} place
   * @param {import("../page/boards.js").Unit} unit
   */
  show({ row, start, length, below, older, label, move, detail }, place, unit) {
    this.row = row;
    this.item.classList.remove("away");
    this.item.classList.toggle("projected", row.projected);
    this.item.classList.toggle("older", older);
    this.item.classList.toggle("below", below);
    this.item.style.cssText = `--place: ${place}; --start: ${start.toFixed(5)}; --length: ${length.toFixed(5)}`;
    this.link.title = `${row.name}\n${unit.exact(row.value)}\nSource: ${sourceOf(row)}`;
    const direction = move.startsWith("▲") ? "good" : move.startsWith("▼") ? "bad" : "";
    fill(this.rank, String(row.rank), move && el("span", { class: `move ${direction}` }, ` ${move}`));
    fill(this.name, row.name);
    const year = el("small", { class: "year" }, yearOf(row));
    fill(this.label, el("b", {}, label), " ", year, " ", detail && el("small", { class: "detail" }, detail));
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

/**
 * The countries that have passed another between two rankings, by one publisher's figures. Across publishers, a
 * change of places may be only a difference of method.
 * @type {(before: Row[], after: Row[]) => Set<string>}
 */
function overtakers(before, after) {
  const earlier = new Map(before.map((row) => [row.country, row]));
  const origin = (/** @type {Row} */ row) => originOf(row) ?? row.ingestion;
  const comparable = after.flatMap((now) => {
    const then = earlier.get(now.country);
    return then && origin(then) === origin(now) ? [{ then, now }] : [];
  });
  const passing = comparable.filter((a) => comparable.some((b) => origin(a.now) === origin(b.now) && a.then.rank > b.then.rank && a.now.rank < b.now.rank));
  return new Set(passing.map(({ now }) => now.country));
}

/** @param {Chart} next */
export function showBars(next) {
  links.redraw(() => drawBars(next));
}

/** @param {Chart} next */
function drawBars(next) {
  const { marks, ranking, asked } = next;
  const placed = marks.map((mark) => ({ mark, bar: bars.get(mark.row.country) ?? new Bar(mark.row.country) }));
  const before = shown;
  shown = placed.map(({ bar }) => bar);
  chart.style.cssText = `--rows: ${marks.length}; --zero: ${next.zero.toFixed(5)}`;
  chart.classList.toggle("moves", ranking.since !== undefined);
  arrange();
  chart.getBoundingClientRect(); // a glide needs a laid-out start

  // Within one view a new figure glows; from year to year, a country that overtakes another. Another choice is no news.
  const sameChoice = rankingKeys.every((key) => key === "year" || key === "all" || last?.asked[key] === asked[key]);
  const sameYear = last?.ranking.year === ranking.year;
  const sameLength = before.length === marks.length;
  const passing = overtakers(last?.ranking.ranking ?? [], ranking.ranking);
  placed.forEach(({ mark, bar }, place) => {
    const { row } = mark;
    const news = sameYear ? (bar.row ? bar.row.value !== row.value : sameLength) : passing.has(row.country);
    if (news && sameChoice) bar.glow();
    bar.show(mark, place, next.unit);
    bars.set(row.country, bar);
  });
  for (const bar of before) if (!shown.includes(bar)) bar.leave();
  last = next;
}
