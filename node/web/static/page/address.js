// A view, and how it is written: as the page's address, and as a query to the node.

import { queryString } from "../connection/api.js";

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
export function fromAddress() {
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

/** @param {View} view */
export const filterQuery = ({ board, source, group, knownAt }) => ({ board, source, group, known_at: knownAt });

/** The parts of the view that choose a ranking, and so the ones that rankingQuery reads. @type {(keyof View)[]} */
export const rankingKeys = [...filterKeys, "year", "latest", "since", "sort", "reverse", "least", "all"];

/** @param {View} view */
function rankingOptions(view) {
  const { year, latest, since, sort, reverse, least, all } = view;
  return { ...filterQuery(view), year: year ?? (latest && "latest"), since, sort, reverse, min_population: least, top: all && "all" };
}

/** The slider may go back beyond the year that moves are counted from. No moves are asked for there. @param {View} view */
export const rankingQuery = (view) => rankingOptions(Number(view.since) < (view.year ?? Infinity) ? view : { ...view, since: null, sort: null });

/** Commas and colons need no escape in a query, and read better without. @param {View} view */
export function addressOf(view) {
  const { table, country, compare, diff, against, changes, revisions } = view;
  const query = queryString({ ...rankingOptions(view), tab: table && "table", country, compare, diff, against, changes, revisions });
  return `./${query.replace(/%2C|%3A/g, decodeURIComponent)}`;
}

/** The options of the page's address that its view does not hold, each as name=value: unknown ones, and unfit values. */
export function unusedOptions() {
  const used = new URL(addressOf(fromAddress()), location.href).searchParams;
  const unused = [...new URLSearchParams(location.search)].filter(([name, value]) => used.get(name) !== (value || null));
  return unused.map(([name, value]) => `${name}=${value}`);
}
