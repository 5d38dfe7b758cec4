// What the reader has chosen to see. The address keeps it.

import { queryString } from "./api.js";
import { el } from "./dom.js";

/**
 * @typedef {object} View
 * @property {number | null} year null for each country's latest figure
 * @property {boolean} all every country, not the top ten
 * @property {boolean} table
 * @property {string | null} country the one that is open
 * @property {string | null} revisions the year whose revisions the open country shows, or "none"
 */

/** @param {string | null} text */
const isYear = (text) => /^\d{4}$/.test(text ?? "") && Number(text) >= 1800 && Number(text) <= 2200;

/** @returns {View} */
function fromAddress() {
  const query = new URLSearchParams(location.search);
  const [year, revisions] = [query.get("year"), query.get("revisions")];
  return {
    year: isYear(year) ? Number(year) : null,
    all: query.get("top") === "all",
    table: query.get("tab") === "table",
    country: query.get("country") || null,
    revisions: revisions === "none" || isYear(revisions) ? revisions : null,
  };
}

/** @param {View} view */
const addressOf = ({ year, all, table, country, revisions }) =>
  `./${queryString({ year, top: all ? "all" : null, tab: table ? "table" : null, country, revisions })}`;

export let view = fromAddress();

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

/** @param {View} next */
function adopt(next) {
  const last = view;
  view = next;
  for (const { keys, listener } of watchers) if (keys.some((key) => last[key] !== next[key])) listener();
}

let rewrite = 0;

/** Opening or closing a country is a step in the browser's history; other changes are not. @param {Partial<View>} change */
export function changeView(change) {
  const next = { ...view, ...change };
  clearTimeout(rewrite);
  if (next.country !== view.country) {
    history.replaceState(null, "", addressOf(view));
    history.pushState(null, "", addressOf(next));
  } else {
    // Browsers refuse to rewrite the address as often as a slider moves.
    rewrite = setTimeout(() => history.replaceState(null, "", addressOf(view)), 150);
  }
  adopt(next);
}

addEventListener("popstate", () => adopt(fromAddress()));

/**
 * A link that opens a country in place, and that still works in a new tab.
 * @param {string} country
 * @param {...import("./dom.js").Child} children
 */
export function countryLink(country, ...children) {
  const link = el("a", { href: `./${queryString({ country })}`, "data-key": country }, ...children);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    changeView({ country, revisions: null });
  };
  return link;
}
