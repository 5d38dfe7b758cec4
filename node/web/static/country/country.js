// One country: its summary, its history beside that of others, and the revisions of one year.

import { mayPass, read } from "../connection/api.js";
import { withdrawButton } from "../ingestions/undo.js";
import { arrowList } from "../page/arrows.js";
import { Unit } from "../page/boards.js";
import { byId, el, fill, fillMenu, table } from "../page/dom.js";
import { mostRows, watchPanel } from "../page/panel.js";
import { bindMenu, comparedCountries, correctView, filterKeys, filterQuery, view, watchView } from "../page/view.js";
import { knownOn, list, moment, sourceOf } from "../page/words.js";
import { focusRanking } from "../ranking/ranking.js";
import { showHistory } from "./history.js";
import { likeForLike, rankedRow, summarize } from "./summary.js";

const redraw = arrowList("revisions", "button");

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

/** @type {(open: string, limit: number) => Promise<import("../page/panel.js").Content>} */
async function readOpenCountry(open, limit) {
  const [history, ...compared] = await Promise.all([readCountry(open), ...comparedCountries().map(readCompared)]);
  const unknown = list(compared.map((other) => typeof other === "string" && `“${other}”`));
  // An address may name one country twice, by its code and by its name.
  const countries = [history, ...compared.filter((other) => typeof other !== "string")]
    .filter(({ country }, i, all) => all.findIndex((other) => other.country === country) === i);
  if (view.latest && !view.year) await rankByLastKnown(countries);
  const row = rankedRow(history, view.year);
  const year = view.revisions ?? yearOption(row);
  const [country, like] = await Promise.all([
    history.members ? history : readCountry(open, { year, limit }), // a group has no revisions
    row && likeForLike(history, row, (before) => readCountry(open, { year: before, limit: mostRows })),
  ]);
  function draw() {
    fill("country-summary", summarize(history, view, like));
    byId("country-history").hidden = !country.years.length && !country.revisions?.length;
    fill("not-compared", unknown && `Left out, since this view has no such country or sum: ${unknown}.`);
    showHistory(history, countries, Number(year));
    byId("country-revisions").hidden = country.members !== undefined;
    showRevisions(country, year);
  }
  return { name: country.name, hasMore: !!country.next, draw };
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

/** @type {(revision: Revision, revisions: Revision[], hidden: boolean | undefined) => HTMLElement} */
function standing(revision, revisions, hidden) {
  const [winner, rival] = revisions;
  if (revision.retracted) return el("span.quiet", "Undone");
  if (revision !== winner) return el("span.quiet", `Superseded ${ruleFor(revision, revisions)[0]}`);
  if (hidden) return el("span.warn", "Gave way to a figure with a year");
  return el("span", el("b.good", "Stands"), `: ${rival && !rival.retracted ? ruleFor(rival, revisions)[1] : "there is no other"}`);
}

/** @type {(country: Country, year: string) => void} */
function showRevisions(country, year) {
  const { name, title, board, years, revisions = [] } = country;
  const options = [...new Set([...years.map(yearOption), year])].sort().reverse();
  fillMenu("revised-year", options.map((value) => (value === "none" ? ["no year", value] : value)), year);
  fill("revised-country", view.compare && `for ${name}`);

  const hidden = year === "none" && years.at(-1)?.hidden;
  const drawn = table(`Revisions of ${name}, the winner first`, revisions, (revision) => {
    const { retracted, value, projected, stamp } = revision;
    const withdrawal = !retracted && !view.knownAt && withdrawButton(revision, board, "revisions"); // a past view is for reading
    return [
      [title, el(retracted ? "s" : "span", new Unit(country).exact(value), projected && el("small", "projection")), "amount slim"],
      ["Source and release", sourceOf(revision), "text"],
      ["Received", moment(stamp), "date roomy"],
      ["State", el("span.standing", standing(revision, revisions, hidden), withdrawal)],
    ];
  });
  redraw(() => fill("revisions", drawn));
}

export const loadCountry = watchPanel("country", ["compare", "revisions", "year", "latest", ...filterKeys], readOpenCountry);
watchView(["country"], () => fill("compare-failure"));
watchView(["knownAt"], () => fill("country-past", view.knownAt && `A past view: the figures as known on ${knownOn(view.knownAt)}.`));

byId("country").addEventListener("close", () => {
  if (document.activeElement?.matches("body, #country:not([open]) *")) focusRanking(); // the link that opened it has left the ranking
});
// A withdrawal may leave the year with no figure. The list must not then go to another year, under the same pointer.
byId("revisions").onclick = ({ target }) => target instanceof HTMLButtonElement && correctView({ revisions: byId("revised-year", HTMLSelectElement).value });
bindMenu("revised-year", "revisions");
