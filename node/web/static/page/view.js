// What the reader has chosen to see. The address keeps it, and the browser's history has a step for each choice.

import { queryString } from "../connection/api.js";
import { boardOf } from "./boards.js";
import { byId, el, fill, withAttributes } from "./dom.js";
import { joined, list } from "./words.js";

/**
 * @typedef {object} View
 * @property {string | null} board null for GDP
 * @property {string | null} source one publisher, or one exact source
 * @property {string | null} group
 * @property {string | null} knownAt the time of a past view, such as a citation's
 * @property {number | null} year null for the default ranking
 * @property {boolean} latest with no year, each country's last known figure, however old
 * @property {number | null} since the year that moves are counted from
 * @property {string | null} sort with since, "change", "rise" or "fall"
 * @property {boolean} reverse the last ten, from the last up
 * @property {string | null} least the least population of a country that is ranked
 * @property {boolean} all every country, not the top ten
 * @property {boolean} table
 * @property {string | null} country the one that is open
 * @property {string | null} compare the countries drawn beside it, with commas
 * @property {string | null} diff the ingestion that is open
 * @property {string | null} against the one that it is compared with
 * @property {string | null} changes the kind of its changes that is listed: "revised", "added", "dropped" or "superseded"
 * @property {string | null} revisions the year whose revisions the open country or ingestion shows, or "none"
 */

/** @param {string | null} text */
const isYear = (text) => /^\d{4}$/.test(text ?? "") && Number(text) >= 1800 && Number(text) <= 2200;

/** @returns {View} */
function fromAddress() {
  const query = new URLSearchParams(location.search);
  const text = (/** @type {string} */ name) => query.get(name) || null;
  const year = (/** @type {string} */ name) => (isYear(text(name)) ? Number(text(name)) : null);
  return {
    board: text("board"),
    source: text("source"),
    group: text("group"),
    knownAt: text("known_at"),
    year: year("year"),
    latest: text("year") === "latest",
    since: year("since"),
    sort: year("since") && ["change", "rise", "fall"].includes(text("sort") ?? "") ? text("sort") : null,
    reverse: text("reverse") === "true",
    least: text("min_population"),
    all: text("top") === "all",
    table: text("tab") === "table",
    country: text("country"),
    compare: text("compare"),
    diff: text("country") ? null : text("diff"),
    against: text("against"),
    changes: text("changes"),
    revisions: text("revisions") === "none" || year("revisions") ? text("revisions") : null,
  };
}

/** The parts of the view that say which figures count. @type {(keyof View)[]} */
export const filterKeys = ["board", "source", "group", "knownAt"];

/** @param {View} chosen */
export const filterQuery = ({ board, source, group, knownAt }) => ({ board, source, group, known_at: knownAt });

/** The parts of the view that choose a ranking, and so the ones that rankingQuery reads. @type {(keyof View)[]} */
export const rankingKeys = [...filterKeys, "year", "latest", "since", "sort", "reverse", "least", "all"];

/** @param {View} chosen */
function rankingOptions(chosen) {
  const { year, latest, since, sort, reverse, least, all } = chosen;
  return { ...filterQuery(chosen), year: year ?? (latest && "latest"), since, sort, reverse, min_population: least, top: all && "all" };
}

/** The slider may go back beyond the year that moves are counted from. No moves are asked for there. @param {View} chosen */
export const rankingQuery = (chosen) => rankingOptions(Number(chosen.since) < (chosen.year ?? Infinity) ? chosen : { ...chosen, since: null, sort: null });

/** The address of the view with a change. Commas and colons need no escape there, and read better without. @param {Partial<View>} [change] */
export function addressOf(change) {
  const chosen = { ...view, ...change };
  const { table, country, compare, diff, against, changes, revisions } = chosen;
  const query = queryString({ ...rankingOptions(chosen), tab: table && "table", country, compare, diff, against, changes, revisions });
  return `./${query.replace(/%2C|%3A/g, decodeURIComponent)}`;
}

/** @param {Partial<View>} change */
export const isChosen = (change) => addressOf(change) === addressOf();

export let view = fromAddress();

/** As many as can be told apart by colour beside the open country. */
export const mostCompared = 5;

export const comparedCountries = () => (view.compare?.split(",") ?? []).filter(Boolean).slice(0, mostCompared);

/** The names of the countries and ingestions that have been open, by the text that the address has for each. @type {Map<string, string>} */
const names = new Map();

/** Which ranking a view shows, as "Largest economies, Asia, 2010". @param {View} chosen @param {boolean} lead whether to say which rows */
export function describeRanking({ board, source, group, knownAt, year, latest, since, sort, reverse, all }, lead = true) {
  const which = all ? "All countries" : reverse ? "Bottom ten" : !board && "Largest economies";
  const when = [year ?? (latest && "last known figures"), since && `${sort ?? "moves"} since ${since}`, knownAt && "a past view"];
  return joined([lead && which, board && boardOf(board).title, source, group, ...when], ", ");
}

function showTitle() {
  const { table, country, compare, diff, revisions } = view;
  const open = country ?? diff;
  const parts = open
    ? [names.get(open) ?? open, compare && `beside ${compare}`, country ? describeRanking(view, false) : "changes", revisions && `revisions of ${revisions}`]
    : [describeRanking(view), table && "table"];
  document.title = `${joined(parts, ", ")} · gdprank`;
}

/** Puts the name of the open country or ingestion in the title. @type {(key: string, name: string) => void} */
export function nameView(key, name) {
  names.set(key, name);
  showTitle();
}

/** Tells of the options in the address that the view does not hold: unknown ones, and unfit values. A dialog covers the page, so it tells too. */
function showUnused() {
  const used = new URL(addressOf(), location.href).searchParams;
  const unused = [...new URLSearchParams(location.search)].filter(([name, value]) => used.get(name) !== (value || null));
  const quoted = list(unused.map(([name, value]) => `“${name}=${value}”`));
  const text = `This page does not use ${quoted} in its address, and shows the figures without ${unused.length > 1 ? "them" : "it"}.`;
  for (const place of document.querySelectorAll(".unused")) fill(place, quoted && text);
}

/** @type {{keys: (keyof View)[], listener: () => void}[]} */
const watchers = [];

/**
 * Calls the listener now, and whenever one of these parts of the view changes.
 * @param {(keyof View)[]} keys
 * @param {() => void} listener
 */
export function watchView(keys, listener) {
  watchers.push({ keys, listener });
  listener();
}

/** What each link changes. The rest of its address follows the view. @type {WeakMap<Element, Partial<View>>} */
const linked = new WeakMap();

/** @param {Partial<View>} change */
function adopt(change) {
  const last = view;
  const next = (view = { ...view, ...change });
  showTitle();
  for (const link of document.querySelectorAll("a[data-key]")) link.setAttribute("href", addressOf(linked.get(link)));
  for (const { keys, listener } of watchers) if (keys.some((key) => last[key] !== next[key])) listener();
}

const rewriteAddress = () => history.replaceState(null, "", addressOf());

/** Whether a drag or a run of Play is under way. All its views share one step of the history. */
let gliding = false;
let rewrite = 0;

/** Changes the view as a step of its own. @param {Partial<View>} change */
export function changeView(change) {
  if (isChosen(change)) return;
  endGlide();
  history.pushState(null, "", addressOf(change));
  adopt(change);
  showUnused();
}

/** Spells the view another way, which is no step of the history. @param {Partial<View>} change */
export function correctView(change) {
  adopt(change);
  rewriteAddress();
}

/** Changes the view as part of a drag or a run, which lasts until endGlide or another change. @param {Partial<View>} change */
export function glideView(change) {
  if (isChosen(change)) return;
  if (gliding) adopt(change);
  else changeView(change);
  gliding = true;
  // Browsers refuse to rewrite the address as often as a slider moves.
  clearTimeout(rewrite);
  rewrite = setTimeout(rewriteAddress, 150);
}

export function endGlide() {
  clearTimeout(rewrite);
  if (gliding) rewriteAddress();
  gliding = false;
}

addEventListener("popstate", () => {
  clearTimeout(rewrite);
  gliding = false;
  adopt(fromAddress());
  showUnused();
});
addEventListener("boards", showTitle);
showTitle();
showUnused();

/** Lets a menu choose a part of the view, by default the one of the same name. @param {string} id */
export function bindMenu(id, key = id) {
  const menu = byId(id, HTMLSelectElement);
  menu.onchange = () => changeView({ [key]: menu.value || null });
}

export const nothingOpen = { country: null, compare: null, diff: null, against: null, changes: null, revisions: null };

/**
 * A link, for an arrow list, that opens a country or an ingestion in place. In a new tab it keeps the rest of the view.
 * @param {"country" | "diff"} kind
 * @param {string} key
 * @param {import("./dom.js").Child[]} children
 */
export function linkTo(kind, key, ...children) {
  const change = { ...nothingOpen, [kind]: key };
  const link = withAttributes(el("a", ...children), { href: addressOf(change), "data-key": key, tabindex: -1 });
  linked.set(link, change);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    changeView(change);
  };
  return link;
}
