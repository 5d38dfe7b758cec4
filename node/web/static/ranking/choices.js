// The menus above the chart: the board, the publisher, the group, and the year that moves are counted from.

import { read } from "../connection/api.js";
import { boards, defaultBoard, setBoards } from "../page/boards.js";
import { byId, fillMenu } from "../page/dom.js";
import { watchSearch } from "../page/search.js";
import { changeView, view, watchView } from "../page/view.js";
import { endYear } from "./moves.js";

const menus = {
  board: byId("board", HTMLSelectElement),
  source: byId("source", HTMLSelectElement),
  group: byId("group", HTMLSelectElement),
  since: byId("since", HTMLSelectElement),
  sort: byId("sort", HTMLSelectElement),
};

/** The publishers of the board in view, and its sources that are of none. @type {string[]} */
let origins = [];
/** @type {Group[]} */
let groups = [];
/** @type {number[]} */
let years = [];
/** The year that the latest ranking leads to, or 0 until one is drawn. Later years hold only projections. */
let latestYear = 0;
/** Whether the ranking that is drawn has no moves to sort by. */
let noMoves = false;

/** @type {(name: string) => [string, string]} */
const asChoice = (name) => [name, name];

/** A menu that would offer no choice is left out. */
function draw() {
  const stocked = boards.filter(({ id, countries }) => countries > 0 || id === (view.board ?? defaultBoard));
  fillMenu(menus.board, stocked.map(({ id, title }) => [id, title]), view.board ?? defaultBoard);
  menus.board.hidden = menus.board.length < 2;

  fillMenu(menus.source, [["", "All publishers"], ...origins.map(asChoice)], view.source);
  menus.source.hidden = origins.length === 0 && view.source === null;

  fillMenu(menus.group, [["", "World"], ...groups.map(({ name }) => asChoice(name))], view.group);

  const shownYear = view.year ?? latestYear;
  const earlier = years.filter((year) => year < shownYear).reverse();
  const starts = new Set([...earlier, ...(view.since ? [view.since] : [])]);
  fillMenu(menus.since, [["", view.since ? "No moves" : "Moves since…"], ...[...starts].map(sinceChoice)], view.since);
  const sliding = view.year !== null && years.length > 1; // the menu keeps its place as the slider passes the first year
  menus.since.hidden = starts.size === 0 && !sliding;

  menus.sort.value = view.sort ?? "";
  menus.sort.hidden = view.since === null || noMoves;
}

/** @type {(year: number) => [string, string]} */
const sinceChoice = (year) => [String(year), `Since ${year}`];

/** Takes note of a ranking that was drawn for the view. @param {Ranking} ranking */
export function fitChoices(ranking) {
  if (ranking.year === null) latestYear = endYear(ranking);
  noMoves = ranking.compared === 0;
  draw();
}

export async function loadBoards() {
  setBoards((await read("boards")).boards);
  if (groups.length === 0) ({ groups } = await read("groups"));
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
menus.source.onchange = () => changeView({ source: menus.source.value || null });
menus.group.onchange = () => changeView({ group: menus.group.value || null });
menus.since.onchange = () => changeView(menus.since.value ? { since: Number(menus.since.value) } : { since: null, sort: null });
menus.sort.onchange = () => changeView({ sort: menus.sort.value || null });
watchSearch("search", (country) => changeView({ country, group: groupFor(country) }));
watchView(["board", "source", "group", "year", "since", "sort"], draw);
