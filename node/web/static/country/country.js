// One country: its summary, its history beside that of others, and the revisions of one year.

import { mayPass, read } from "../connection/api.js";
import { withdrawButton } from "../ingestions/undo.js";
import { filterKeys, filterQuery } from "../page/address.js";
import { ArrowList } from "../page/arrows.js";
import { Unit } from "../page/boards.js";
import { byId, el, fill, fillMenu, table } from "../page/dom.js";
import { Panel } from "../page/panel.js";
import { changeView, comparedCountries, correctView, nameView, nothingOpen, view, watchView } from "../page/view.js";
import { knownOn, list, moment, sourceOf } from "../page/words.js";
import { focusRanking } from "../ranking/ranking.js";
import { showHistory } from "./history.js";
import { likeForLike, rankedRow, summarize } from "./summary.js";

const mostRevisions = 1000;
const dialog = byId("country", HTMLDialogElement);
const select = byId("revised-year", HTMLSelectElement);
const buttons = new ArrowList(byId("revisions"), "button");
export const countryPanel = new Panel(dialog, byId("country-history"), readOpenCountry);

/** @param {Row | undefined} row */
const yearOption = (row) => String(row?.year ?? "none");

/** @type {(country: string, query?: import("../connection/api.js").Query) => Promise<Country>} */
const readCountry = (country, query) => read(`countries/${encodeURIComponent(country)}`, { ...filterQuery(view), ...query });

/** Gives each country its row in the ranking of year=latest, which its own reply lacks. @param {Country[]} countries */
async function rankByLastKnown(countries) {
  /** @type {Ranking} */
  const { ranking } = await read("ranking", { ...filterQuery(view), year: "latest", top: "all" });
  for (const one of countries) {
    const row = ranking.find(({ country }) => country === one.country);
    if (row) one.current = { ...row, of: ranking.length };
  }
}

/** A country that is not found gives its name back, so that the others are still shown. @param {string} name */
const readCompared = (name) => readCountry(name).catch((error) => (mayPass(error) ? Promise.reject(error) : name));

async function readOpenCountry() {
  const open = view.country;
  if (open === null) return undefined;
  const [history, ...compared] = await Promise.all([readCountry(open), ...comparedCountries().map(readCompared)]);
  const unknown = compared.filter((other) => typeof other === "string").map((name) => `“${name}”`);
  // An address may name one country twice, by its code and by its name.
  const countries = [history, ...compared.filter((other) => typeof other !== "string")]
    .filter(({ country }, i, all) => all.findIndex((other) => other.country === country) === i);
  if (view.latest && view.year === null) await rankByLastKnown(countries);
  const row = rankedRow(history, view.year);
  const year = view.revisions ?? yearOption(row);
  const [country, like] = await Promise.all([
    history.members ? history : readCountry(open, { year, limit: countryPanel.limit }), // a group has no revisions
    row && likeForLike(history, row, (before) => readCountry(open, { year: before, limit: mostRevisions })),
  ]);
  return () => {
    nameView(open, country.name);
    fill("country-name", country.name);
    fill("country-summary", summarize(history, view, like));
    byId("country-history").hidden = country.years.length + (country.revisions?.length ?? 0) === 0;
    fill("not-compared", unknown.length > 0 ? `Left out, since this view has no such country or sum: ${list(unknown)}.` : "");
    showHistory(history, countries.slice(1), Number(year));
    byId("country-revisions").hidden = country.members !== undefined;
    showRevisions(country, year);
  };
}

/**
 * The rule by which a figure lost, in words for it and for the winner. The revisions come best first.
 * @type {(loser: Revision, revisions: Revision[]) => [lost: string, won: string]}
 */
function ruleFor(loser, revisions) {
  const better = revisions.slice(0, revisions.indexOf(loser));
  if (loser.projected && !better[0]?.projected) return ["by an actual figure", "an actual figure beats a projection"];
  const isNewer = (/** @type {Revision} */ { as_of: date, projected }) => projected === loser.projected && date && loser.as_of && date > loser.as_of;
  return better.some(isNewer) ? ["by a newer release", "it is the newest release"] : ["by a later write", "it was written last"];
}

/** @type {(country: Country, year: string) => void} */
function showRevisions(country, year) {
  const { name, title, years, revisions = [], next } = country;
  const unit = new Unit(country);
  const options = [...new Set([...years.map(yearOption), year])].sort().reverse();
  fillMenu(select, options.map((value) => [value, value === "none" ? "no year" : value]), year);
  fill("revised-country", view.compare ? `for ${name}` : "");

  const hidden = year === "none" && years.at(-1)?.hidden;
  /** @param {Revision} revision */
  const standing = (revision) => {
    if (revision.retracted) return el("span", { class: "quiet" }, "Undone");
    if (revision !== revisions[0]) return el("span", { class: "quiet" }, `Superseded ${ruleFor(revision, revisions)[0]}`);
    if (hidden) return el("span", { class: "warn" }, "Gave way to a figure with a year");
    const rival = revisions[1];
    return el("span", {}, el("b", { class: "good" }, "Stands"), `: ${rival && !rival.retracted ? ruleFor(rival, revisions)[1] : "there is no other"}`);
  };
  /** A past view is for reading. @param {Revision} revision */
  const withdrawal = (revision) => (revision.retracted || view.knownAt ? "" : withdrawButton(revision, country.board, byId("revisions")));
  const drawn = table(`Revisions of ${name}, the winner first`, revisions, [
    [title, (r) => el(r.retracted ? "s" : "span", {}, unit.exact(r.value), r.projected ? el("small", {}, "projection") : ""), "amount slim"],
    ["Source and release", sourceOf, "text"],
    ["Received", (r) => moment(r.stamp), "date roomy"],
    ["State", (r) => el("span", { class: "standing" }, standing(r), withdrawal(r))],
  ]);
  buttons.redraw(() => fill("revisions", drawn));
  byId("more-revisions").hidden = !next || countryPanel.isFull;
}

watchView(["country"], () => {
  if (view.country === null) return dialog.close();
  countryPanel.open(view.country);
  fill("compare-failure");
});
watchView(["country", "compare", "revisions", "year", "latest", ...filterKeys], () => {
  fill("country-past", view.knownAt ? `A past view: the figures as known on ${knownOn(view.knownAt)}.` : "");
  countryPanel.loadChoice();
});

dialog.onclose = () => {
  if (dialog.open) return; // the event comes late, maybe after another opening
  if (view.country !== null) changeView(nothingOpen);
  const focused = document.activeElement;
  if (focused === document.body || dialog.contains(focused)) focusRanking(); // the link that opened it has left the ranking
};
// A withdrawal may leave the year with no figure. The list must not then go to another year, under the same pointer.
byId("revisions").onclick = ({ target }) => target instanceof HTMLButtonElement && correctView({ revisions: select.value });
select.onchange = () => changeView({ revisions: select.value });
byId("more-revisions").onclick = () => countryPanel.loadMore();
