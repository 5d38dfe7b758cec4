// What the reader has chosen to see. The address keeps it, and the browser's history has a step for each choice.

import { addressOf, fromAddress, unusedOptions } from "./address.js";
import { boardOf } from "./boards.js";
import { el, fill } from "./dom.js";
import { list } from "./words.js";

/** @typedef {import("./address.js").View} View */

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
  return [lead && which, board && boardOf(board).title, source, group, ...when].filter(Boolean).join(", ");
}

function showTitle() {
  const { table, country, compare, diff, revisions } = view;
  const open = country ?? diff;
  const parts = open
    ? [names.get(open) ?? open, compare && `beside ${compare}`, country ? describeRanking(view, false) : "changes", revisions && `revisions of ${revisions}`]
    : [describeRanking(view), table && "table"];
  document.title = `${parts.filter(Boolean).join(", ")} · gdprank`;
}

/** Puts the name of the open country or ingestion in the title. @type {(key: string, name: string) => void} */
export function nameView(key, name) {
  names.set(key, name);
  showTitle();
}

/** Tells of options in the address that the page does not use. A dialog covers the page, so it tells too. @param {string[]} options */
function showUnused(options) {
  const quoted = list(options.map((option) => `“${option}”`));
  const text = `This page does not use ${quoted} in its address, and shows the figures without ${options.length > 1 ? "them" : "it"}.`;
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

/** @param {View} next */
function adopt(next) {
  const last = view;
  view = next;
  showTitle();
  for (const link of document.querySelectorAll("a[data-key]")) link.setAttribute("href", addressOf({ ...view, ...linked.get(link) }));
  for (const { keys, listener } of watchers) if (keys.some((key) => last[key] !== next[key])) listener();
}

/** Whether a drag or a run of Play is under way. All its views share one step of the history. */
let gliding = false;
let rewrite = 0;

/** Changes the view as a step of its own. @param {Partial<View>} change */
export function changeView(change) {
  const next = { ...view, ...change };
  if (addressOf(next) === addressOf(view)) return;
  endGlide();
  history.pushState(null, "", addressOf(next));
  showUnused([]);
  adopt(next);
}

/** Spells the view another way, which is no step of the history. @param {Partial<View>} change */
export function correctView(change) {
  const next = { ...view, ...change };
  history.replaceState(null, "", addressOf(next));
  adopt(next);
}

/** Changes the view as part of a drag or a run, which lasts until endGlide or another change. @param {Partial<View>} change */
export function glideView(change) {
  const next = { ...view, ...change };
  if (addressOf(next) === addressOf(view)) return;
  if (!gliding) history.pushState(null, "", addressOf(next));
  gliding = true;
  showUnused([]);
  // Browsers refuse to rewrite the address as often as a slider moves.
  clearTimeout(rewrite);
  rewrite = setTimeout(() => history.replaceState(null, "", addressOf(view)), 150);
  adopt(next);
}

export function endGlide() {
  clearTimeout(rewrite);
  if (gliding) history.replaceState(null, "", addressOf(view));
  gliding = false;
}

addEventListener("popstate", () => {
  clearTimeout(rewrite);
  gliding = false;
  showUnused(unusedOptions());
  adopt(fromAddress());
});
addEventListener("boards", showTitle);
showTitle();
showUnused(unusedOptions());

/**
 * A link, for an ArrowList, that changes the view in place. In a new tab it keeps the rest of the view.
 * @param {string} key
 * @param {Partial<View>} change
 * @param {import("./dom.js").Child[]} children
 */
function viewLink(key, change, children) {
  const link = el("a", { href: addressOf({ ...view, ...change }), "data-key": key, tabindex: -1 }, ...children);
  linked.set(link, change);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    changeView(change);
  };
  return link;
}

export const nothingOpen = { country: null, compare: null, diff: null, against: null, changes: null, revisions: null };

/** @type {(country: string, ...children: import("./dom.js").Child[]) => HTMLAnchorElement} */
export const countryLink = (country, ...children) => viewLink(country, { ...nothingOpen, country }, children);

/** @type {(id: string, ...children: import("./dom.js").Child[]) => HTMLAnchorElement} */
export const diffLink = (id, ...children) => viewLink(`diff/${id}`, { ...nothingOpen, diff: id }, children);
