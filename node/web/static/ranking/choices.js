// The menus above the chart: the board, the publisher, the group, the least population, and the year that moves are counted from.

import { read } from "../connection/api.js";
import { rankingKeys } from "../page/address.js";
import { boardOf, boards, defaultBoard, groups, setBoards } from "../page/boards.js";
import { byId, fillMenu } from "../page/dom.js";
import { watchSearch } from "../page/search.js";
import { changeView, view, watchView } from "../page/view.js";
import { count } from "../page/words.js";
import { newestYear } from "./chart.js";

const menus = {
  board: byId("board", HTMLSelectElement),
  source: byId("source", HTMLSelectElement),
  group: byId("group", HTMLSelectElement),
  least: byId("least", HTMLSelectElement),
  since: byId("since", HTMLSelectElement),
  sort: byId("sort", HTMLSelectElement),
};

/** The publishers of the board in view, and its sources that are of none. @type {string[]} */
let origins = [];
/** @type {number[]} */
let years = [];
/** The year that the latest ranking leads to, or 0 until one is drawn. Later years hold only projections. */
let latestYear = 0;
/** Whether the ranking that is drawn has no moves to sort by. */
let noMoves = false;

/** A menu that would offer no choice is left out. */
function draw() {
  const stocked = boards.filter(({ id, countries }) => countries > 0 || id === (view.board ?? defaultBoard));
  fillMenu(menus.board, stocked.map(({ id, title }) => [id, title]), view.board ?? defaultBoard);
  menus.board.hidden = menus.board.length < 2;

  fillMenu(menus.source, [["", "All publishers"], ...origins], view.source);
  menus.source.hidden = origins.length === 0 && view.source === null;

  fillMenu(menus.group, [["", "World"], ...groups.map(({ name }) => name)], view.group);

  // Where figures do not add up, as per capita, tiny states crowd the top.
  const sizes = [1e5, 1e6, 1e7].map((n) => /** @type {[string, string]} */ ([String(n), `At least ${count(n, "person", "people")}`]));
  fillMenu(menus.least, [["", "Any population"], ...sizes], view.least);
  menus.least.hidden = !view.least && (boardOf(view.board).sums || !boardOf("population").countries);

  const shownYear = view.year ?? latestYear;
  const earlier = years.filter((year) => year < shownYear).reverse();
  if (view.since && !earlier.includes(view.since)) earlier.push(view.since);
  fillMenu(menus.since, [["", view.since ? "No moves" : "Moves since…"], ...earlier.map(sinceChoice)], view.since);
  menus.since.hidden = earlier.length === 0;

  menus.sort.value = view.sort ?? "";
  menus.sort.hidden = view.since === null || noMoves;
}

/** @type {(year: number) => [string, string]} */
const sinceChoice = (year) => [String(year), `Since ${year}`];

/** Takes note of a ranking that was drawn for the view. @param {Ranking} ranking */
export function fitChoices(ranking) {
  if (ranking.year === null) latestYear = Math.max(newestYear(ranking.ranking), ranking.years[0]?.year ?? 0); // the rows in view may all be old
  noMoves = ranking.compared === 0;
  draw();
}

export async function loadBoards() {
  setBoards((await read("boards")).boards);
  if (groups.length === 0) groups.push(...(await read("groups")).groups);
  draw();
}

export async function loadSources() {
  /** @type {Sources} */
  const reply = await read("sources", { board: view.board });
  const others = reply.sources.filter(({ source, publisher }) => source && !publisher).map(({ source }) => source);
  origins = [...reply.publishers, ...new Set(others)];
  draw();
}

/** @param {number[]} known the years that have a figure */
export function offerYears(known) {
  years = known;
  draw();
}

/** The group in view, if a country is in it. A country from outside can only be ranked in the world. @param {string} country */
export function groupFor(country) {
  const group = groups.find(({ name }) => name === view.group);
  return group?.countries.includes(country) ? view.group : null;
}

/** Another board may have other publishers, so it starts with all. @param {string} id */
export const chooseBoard = (id) => changeView({ board: id === defaultBoard ? null : id, source: null });

menus.board.onchange = () => chooseBoard(menus.board.value);
for (const key of /** @type {const} */ (["source", "group", "least", "sort"])) menus[key].onchange = () => changeView({ [key]: menus[key].value || null });
menus.since.onchange = () => changeView(menus.since.value ? { since: Number(menus.since.value) } : { since: null, sort: null });
watchSearch("search", (country) => changeView({ country, group: groupFor(country) }));
watchView(rankingKeys, draw);
