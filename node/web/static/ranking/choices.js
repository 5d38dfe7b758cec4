// The menus above the chart: the board, the publisher, the group, the least population, and the year that moves are counted from.

import { mayPass, read } from "../connection/api.js";
import { boardOf, boards, defaultBoard, groups, setBoards } from "../page/boards.js";
import { byId, fillMenu } from "../page/dom.js";
import { watchSearch } from "../page/search.js";
import { bindMenu, changeView, rankingKeys, view, watchView } from "../page/view.js";
import { newestYear } from "./chart.js";
import { loadYears, years } from "./timeline.js";

const boardMenu = byId("board", HTMLSelectElement);
const sinceMenu = byId("since", HTMLSelectElement);

/** The publishers of the board in view, and its sources that are of none. @type {string[]} */
let origins = [];
/** The year that the latest ranking leads to, or 0 until one is drawn. Later years hold only projections. */
let latestYear = 0;
/** Whether the ranking that is drawn has no moves to sort by. */
let noMoves = false;

/** @type {[string, string][]} */
const populations = [["Any population", ""], ["At least 100,000 people", "100000"], ["At least 1,000,000 people", "1000000"], ["At least 10,000,000 people", "10000000"]];

/** A menu that would offer no choice is left out. */
function draw() {
  const { source, group, least, since, sort } = view;
  const board = boardOf(view.board);
  const stocked = boards.filter(({ id, countries }) => countries > 0 || id === board.id);
  fillMenu("board", stocked.map(({ id, title }) => [title, id]), board.id);
  boardMenu.hidden = boardMenu.length < 2;

  fillMenu("source", [["All publishers", ""], ...origins], source);
  byId("source").hidden = origins.length === 0 && !source;

  fillMenu("group", [["World", ""], ...groups.map(({ name }) => name)], group);

  // Where figures do not add up, as per capita, tiny states crowd the top.
  fillMenu("least", populations, least);
  byId("least").hidden = !least && (board.sums || !boardOf("population").countries);

  const earlier = years.filter((year) => year < (view.year ?? latestYear)).reverse();
  if (since && !earlier.includes(since)) earlier.push(since);
  fillMenu("since", [[since ? "No moves" : "Moves since…", ""], ...earlier.map((year) => /** @type {[string, string]} */ ([`Since ${year}`, String(year)]))], since);
  sinceMenu.hidden = earlier.length === 0;

  byId("sort", HTMLSelectElement).value = sort ?? "";
  byId("sort").hidden = !since || noMoves;
}

/** Takes note of a ranking that was drawn for the view. @param {Ranking} ranking */
export function fitChoices(ranking) {
  if (!ranking.year) latestYear = Math.max(newestYear(ranking.ranking), ranking.years[0]?.year ?? 0); // the rows in view may all be old
  noMoves = ranking.compared === 0;
  draw();
}

export async function loadBoards() {
  setBoards((await read("boards")).boards);
  if (groups.length === 0) groups.push(...(await read("groups")).groups);
  draw();
}

/** Loads what the menus and the slider offer. */
export async function loadChoices() {
  try {
    /** @type {[Sources, void]} */
    const [{ publishers, sources }] = await Promise.all([read("sources", { board: view.board }), loadYears()]);
    origins = [...publishers, ...new Set(sources.flatMap(({ source, publisher }) => (source && !publisher ? source : [])))];
    draw();
  } catch (error) {
    if (mayPass(error)) throw error; // where the view is refused, its card says so
  }
}

/** The group in view, if a country is in it. A country from outside can only be ranked in the world. @param {string} country */
export function groupFor(country) {
  const group = groups.find(({ name }) => name === view.group);
  return group?.countries.includes(country) ? view.group : null;
}

/** Another board may have other publishers, so it starts with all. @param {string} id */
export const chooseBoard = (id) => changeView({ board: id === defaultBoard ? null : id, source: null });

boardMenu.onchange = () => chooseBoard(boardMenu.value);
sinceMenu.onchange = () => changeView(sinceMenu.value ? { since: Number(sinceMenu.value) } : { since: null, sort: null });
for (const id of ["source", "group", "least", "sort"]) bindMenu(id);
watchSearch("search", (country) => changeView({ country, group: groupFor(country) }));
watchView(rankingKeys, draw);
