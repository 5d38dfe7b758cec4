// The menus above the chart: the board, the publisher, the group, and the year that moves are counted from.

import { read } from "../connection/api.js";
import { boards, defaultBoard, setBoards } from "../page/boards.js";
import { byId, fillMenu } from "../page/dom.js";
import { watchSearch } from "../page/search.js";
import { changeView, correctView, view, watchView } from "../page/view.js";
import { endYear } from "./moves.js";
import { groupName, sourceName } from "./spelling.js";

const menus = {
  board: byId("board", HTMLSelectElement),
  source: byId("source", HTMLSelectElement),
  group: byId("group", HTMLSelectElement),
  since: byId("since", HTMLSelectElement),
  sort: byId("sort", HTMLSelectElement),
};

/** The publishers of the board in view, and its sources that are of none. @type {string[]} */
let origins = [];
/** @type {string[]} */
let publishers = [];
/** @type {Group[]} */
let groups = [];
/** @type {number[]} */
let years = [];
/** The year that the latest ranking leads to, or 0 until one is drawn. Later years hold only projections. */
let latestYear = 0;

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
  const backwards = view.year === null && latestYear > 0 && (view.since ?? 0) >= latestYear;
  menus.sort.hidden = view.since === null || backwards;
}

/** @type {(year: number) => [string, string]} */
const sinceChoice = (year) => [String(year), `Since ${year}`];

/** Gives the view's group and publisher the names that the node has for them. @param {SourceCount[]} counted */
function spellView(counted = []) {
  const group = view.group && groupName(view.group, groups);
  const source = view.source && sourceName(view.source, publishers, counted);
  if (group !== view.group || source !== view.source) correctView({ group, source });
}

/** Takes note of a ranking that was drawn for the view. @param {Ranking} ranking */
export function fitChoices(ranking) {
  if (ranking.year === null) latestYear = endYear(ranking);
  spellView(ranking.sources);
  draw();
}

export async function loadBoards() {
  setBoards((await read("boards")).boards);
  if (groups.length === 0) ({ groups } = await read("groups"));
  spellView();
  draw();
}

export async function loadSources() {
  /** @type {Sources} */
  const reply = await read("sources", { board: view.board });
  const others = reply.sources.filter(({ source, publisher }) => source && !publisher).map(({ source }) => source);
  publishers = reply.publishers;
  origins = [...publishers, ...new Set(others)];
  spellView();
  draw();
}

/** @param {number[]} known the years that have a figure */
export function offerYears(known) {
  years = known;
  draw();
}

/** The group in view, if a country is in it. A country from outside can only be ranked in the world. @param {string} country */
export function groupFor(country) {
  const group = groups.find(({ name }) => name.toLowerCase() === view.group?.toLowerCase());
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
