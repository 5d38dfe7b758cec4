// One country: its summary, its history beside that of others, and the revisions of one year.

import { read } from "../connection/api.js";
import { withdrawButton } from "../ingestions/undo.js";
import { filterKeys, filterQuery } from "../page/address.js";
import { ArrowList } from "../page/arrows.js";
import { Unit } from "../page/boards.js";
import { byId, el, fill, fillMenu, table } from "../page/dom.js";
import { Panel } from "../page/panel.js";
import { changeView, comparedCountries, nameView, nothingOpen, view, watchView } from "../page/view.js";
import { knownOn, moment, sourceOf } from "../page/words.js";
import { focusRanking } from "../ranking/ranking.js";
import { showHistory } from "./history.js";
import { likeForLike, rankedRow, summarize } from "./summary.js";

const mostRevisions = 1000;
const dialog = byId("country", HTMLDialogElement);
const select = byId("revised-year", HTMLSelectElement);
const buttons = new ArrowList(byId("revisions"), "button");
export const countryPanel = new Panel({ dialog, summary: byId("country-summary"), body: byId("country-history") }, readOpenCountry);

/** @param {Row | undefined} row */
const yearOption = (row) => String(row?.year ?? "none");

/** @type {(country: string, query?: import("../connection/api.js").Query) => Promise<Country>} */
const readCountry = (country, query) => read(`countries/${encodeURIComponent(country)}`, { ...filterQuery(view), ...query });

/** A country's row in the ranking of year=latest, which its own reply does not give. @param {string} country */
async function readLastKnown(country) {
  /** @type {Ranking} */
  const { ranking } = await read("ranking", { ...filterQuery(view), year: "latest", top: "all" });
  return ranking.find((row) => row.country === country) ?? null;
}

async function readOpenCountry() {
  const open = view.country;
  if (open === null) return undefined;
  const [history, ...compared] = await Promise.all([readCountry(open), ...comparedCountries().map((other) => readCountry(other))]);
  // An address may name one country twice, by its code and by its name.
  const others = compared.filter(({ country }, i) => country !== history.country && compared.findIndex((other) => other.country === country) === i);
  if (view.latest && view.year === null) history.current = await readLastKnown(history.country);
  const row = rankedRow(history, view.year);
  const year = view.revisions ?? yearOption(row);
  const [country, like] = await Promise.all([
    readCountry(open, { year, limit: countryPanel.limit }),
    row && likeForLike(history, row, (before) => readCountry(open, { year: before, limit: mostRevisions })),
  ]);
  return () => {
    nameView(open, country.name);
    fill(byId("country-name"), country.name);
    fill(byId("country-summary"), summarize(history, view, like));
    byId("country-history").hidden = country.years.length + (country.revisions?.length ?? 0) === 0;
    showHistory(country, others, Number(year));
    showRevisions(country, year);
  };
}

/** @type {(country: Country, year: string) => void} */
function showRevisions(country, year) {
  const { name, title, years, revisions = [], next } = country;
  const unit = new Unit(country);
  const options = [...new Set([...years.map(yearOption), year])].sort().reverse();
  fillMenu(select, options.map((value) => [value, value === "none" ? "no year" : value]), year);
  fill(byId("revised-country"), view.compare ? `for ${name}` : "");

  const hidden = year === "none" && years.at(-1)?.hidden;
  /** @param {Revision} revision */
  const standing = (revision) => {
    if (revision.retracted) return el("span", { class: "quiet" }, "Undone");
    if (revision !== revisions[0]) return el("span", { class: "quiet" }, "Superseded");
    return hidden ? el("span", { class: "warn" }, "Gave way to a figure with a year") : el("b", { class: "good" }, "Stands");
  };
  /** A past view is for reading. @param {Revision} revision */
  const withdrawal = (revision) => (revision.retracted || view.knownAt ? "" : withdrawButton(revision, unit, byId("revisions")));
  const drawn = table(`Revisions of ${name}, the winner first`, revisions, [
    [title, (r) => el(r.retracted ? "s" : "span", {}, unit.exact(r.value), r.projected ? el("small", {}, "projection") : ""), "amount slim"],
    ["Source and release", sourceOf, "text"],
    ["Received", (r) => moment(r.stamp), "date roomy"],
    ["State", (r) => el("span", { class: "standing" }, standing(r), withdrawal(r))],
  ]);
  buttons.redraw(() => fill(byId("revisions"), drawn));
  byId("more-revisions").hidden = !next || countryPanel.isFull;
}

watchView(["country"], () => {
  if (view.country === null) return dialog.close();
  fill(byId("country-name"), view.country);
  fill(byId("country-summary"), "Loading…");
  fill(byId("compare-failure"));
  byId("country-history").hidden = true;
  if (!dialog.open) dialog.showModal();
});
watchView(["country", "compare", "revisions", "year", "latest", ...filterKeys], () => {
  fill(byId("country-past"), view.knownAt ? `A past view: the figures as known on ${knownOn(view.knownAt)}.` : "");
  countryPanel.loadChoice();
});

dialog.onclose = () => {
  if (dialog.open) return; // the event comes late, maybe after another opening
  if (view.country !== null) changeView(nothingOpen);
  const focused = document.activeElement;
  if (focused === document.body || dialog.contains(focused)) focusRanking(); // the link that opened it has left the ranking
};
select.onchange = () => changeView({ revisions: select.value });
byId("more-revisions").onclick = () => countryPanel.loadMore();
