// What a ranking's chart says, worked out once for the bars, the table and the citation.

import { defaultBoard, seriesOf, Unit } from "../page/boards.js";
import { count, day, describeUnits, joined, list, listSome, ordinal, originOf, sentence, sourcesOf, within } from "../page/words.js";

/** @typedef {import("../page/view.js").View} View */

/**
 * @typedef {object} Mark one bar
 * @property {Row} row
 * @property {number} size what the bar measures: the value, or its change if the rows are in order of that
 * @property {boolean} older whether its figure is of an earlier year than the reference year or, without one, the newest in the chart
 * @property {string} label its size in words
 * @property {string} move the places gained or lost, as "▲ 3", or ""
 * @property {string} detail its source where the chart has several, and its place in the earlier year
 */

/**
 * @typedef {object} Chart
 * @property {Ranking} ranking
 * @property {View} asked the view that the ranking answers, which on a slow link is not yet the one chosen
 * @property {Unit} unit
 * @property {string} title
 * @property {string} subtitle
 * @property {Mark[]} marks
 * @property {Record<string, string | false>} legend what each kind of mark in the chart means
 * @property {string} sources
 * @property {string} note what the ranking rests on, where a reader could be misled
 * @property {string | false} notice why it shows none of the moves that were asked for
 */

/** @type {(reply: Ranking, asked: View) => Chart} */
export function chartOf(reply, asked) {
  const notice = reply.compared === 0 && `There are no moves since ${reply.since} to show: no country has both a figure for that year and a later one.`;
  const ranking = notice ? { ...reply, since: undefined } : reply;
  const rows = ranking.ranking;
  const unit = new Unit(ranking);
  const newest = ranking.reference_year ?? newestYear(rows);
  const severalSources = new Set(rows.map((row) => row.source)).size > 1; // the line below the chart names a single one
  const marks = rows.map((row) => {
    const { value, year, projected, previous } = row;
    const byChange = asked.sort === "change" && ranking.since;
    return {
      row,
      size: byChange ? (previous?.change ?? 0) : value,
      label: joined([byChange && changeOf(row, unit), unit.short(value)], " to "),
      older: !projected && year !== null && year < newest,
      move: moveOf(row),
      detail: joined([remarkOn(row), detailOf(row, severalSources, ranking.since, unit)], " · "),
    };
  });
  return {
    ranking,
    asked,
    unit,
    title: titleOf(ranking, asked),
    subtitle: subtitleOf(ranking, asked),
    marks,
    legend: {
      older: marks.some(({ older }) => older) && `From a year before ${newest}`,
      projected: rows.some(({ projected }) => projected) && "Projection",
      "plain.moved": marks.some(({ move }) => move) && `▲ ▼ Places gained or lost since ${ranking.since}`,
      "plain.spliced": rows.some(({ previous }) => previous?.spliced) && `† Its figure for ${ranking.since} is not known to be from the same publisher`,
    },
    sources: sourcesOf([...rows, ...splicedSources(rows)]),
    note: noteOf(ranking, asked),
    notice,
  };
}

/** The newest year of an actual figure, or 0. @param {Row[]} rows */
export const newestYear = (rows) => Math.max(0, ...rows.map((row) => (row.projected ? 0 : (row.year ?? 0))));

/** 141st of 141. @param {Previous} previous */
export const earlierRank = ({ rank, of }) => `${ordinal(rank)} of ${of}`;

/** +4.1% since the earlier year, unless that has no meaning. @type {(row: Row, unit: Unit) => string} */
export const changeOf = ({ previous, value }, unit) => (previous?.change === undefined ? "" : unit.change(previous.value, value));

/** The other publishers that the moves rest on. @param {Row[]} rows */
function splicedSources(rows) {
  return rows.flatMap(({ previous }) => (previous?.spliced && rows.every((row) => row.source !== previous.source) ? previous : []));
}

/** @param {Row} row */
function moveOf({ previous }) {
  if (!previous) return "";
  const places = previous.move;
  const move = places === 0 ? "=" : `${places > 0 ? "▲" : "▼"} ${Math.abs(places)}`;
  return previous.spliced ? `${move}†` : move;
}

/** What sets a row apart from the others, or "". @param {Row} row */
export const remarkOn = ({ part_of_name: whole, unit }) => joined([whole && `Part of ${whole}`, unit && `In ${unit}`], " · ");

/** @type {(row: Row, withSource: boolean, since: number | undefined, unit: Unit) => string | false | null} */
function detailOf(row, withSource, since, unit) {
  if (!since) return withSource && row.source;
  const { previous } = row;
  const when = previous?.projected ? `${since}, projected` : since;
  const lack = row.year && row.year <= since ? `No figure after ${since}` : `No figure for ${since}`;
  const earlier = previous ? `${earlierRank(previous)} in ${when}: ${unit.short(previous.value)}` : lack;
  return joined([(withSource || previous?.spliced) && originOf(previous ?? row), earlier], " · ");
}

/** Whom each order puts first, and whom in reverse. A change is in percent or, between rates, in points. @type {Record<string, string[]>} */
const superlatives = {
  rise: ["rose most", "fell most"],
  fall: ["fell most", "rose most"],
  percent: ["grew most", "grew least"],
  points: ["gained most points", "gained fewest points"],
};

/** @type {(ranking: Ranking, asked: View) => string} */
function titleOf({ board, title, year, since, change_in: changeIn, ranking: rows }, { group, sort, reverse, all }) {
  const shownYear = year ?? (rows.every((row) => row.year === rows[0]?.year) && rows[0]?.year);
  const projected = rows.filter((row) => row.projected).length;
  const forecast = projected ? ` (${projected < rows.length ? "partly " : ""}projected)` : "";
  const when = shownYear ? `, ${shownYear}${forecast}` : forecast;
  if (since && sort) {
    const period = shownYear ? `from ${since} to ${shownYear}` : `since ${since}`;
    const order = sort === "change" ? changeIn : sort;
    return `${title}${within(group)}: who ${superlatives[order]?.[Number(reverse)]} ${period}${forecast}`;
  }
  if (board !== defaultBoard) return `${title}${within(group) || " by country"}${reverse ? ", lowest first" : ""}${when}`;
  return `The ${group ? "" : "world’s "}${all ? "economies by size" : reverse ? "smallest economies" : "largest economies"}${within(group)}${when}`;
}

/** @type {(ranking: Ranking, asked: View) => string} */
function subtitleOf(ranking, { source, sort, reverse, least }) {
  const { board, year, countries, sparse, since, stale } = ranking;
  if (countries === 0 && stale) return "No country here has a figure that is recent enough.";
  if (countries === 0) return `No country has a figure ${source ? `from ${source} ` : ""}${year ? `for ${year}` : "here"}.`;
  const series =
    board === defaultBoard
      ? "Gross domestic product in current US dollars, not adjusted for inflation or for the cost of living"
      : seriesOf(ranking);
  const field = `${sparse ? "only " : ""}${count(countries, "country", "countries")}${least ? ` of at least ${count(Number(least), "person", "people")}` : ""}`;
  const part = ranking.ranking.length === countries ? "" : since && sort ? "ten of " : `the ${reverse ? "bottom" : "top"} ten of `;
  const whose = source ? ` from ${source}` : "";
  return `${series}. ${sentence(part + field + whichFigures(ranking, whose))}`;
}

/** @type {(ranking: Ranking, whose: string) => string} */
function whichFigures({ year, reference_year: reference, years, countries }, whose) {
  const each = countries > 1 ? "each " : "";
  if (year) return ` with a figure${whose} for that year`;
  if (!reference) return `, ${each}by its latest figure${whose}`;
  if (years.every((used) => used.year === reference)) return `, ${each}by its figure for ${reference}${whose}`;
  return `${whose && ` with a figure${whose}`}. The reference year is ${reference}`;
}

/** @type {(ranking: Ranking, asked: View) => string} */
function noteOf(ranking, asked) {
  const { year, since, compared = 0, countries, sources, mixed, sparse, absent, stale, unplaced, group, members_as_of: membersAsOf } = ranking;
  const leftOut = stale ? `Left out for lack of a recent figure: ${listSome(stale.map((old) => `${old.name} (${old.year})`), 3, ", ")}.` : "";
  if (countries === 0) return leftOut;
  const uneven = ranking.ranking.some(({ previous }) => previous && Math.max(previous.of, countries) > compared);
  return joined([
    leftOut,
    unplaced && `Left out for lack of a known population or income group: ${listSome(unplaced, 3, ", ")}.`,
    sparse && `Few countries have a figure for ${year}, so these ranks say little about the rest.`,
    absent && `${list(absent)}, in the latest top ten, ${absent.length > 1 ? "have" : "has"} no figure for ${year}.`,
    describeUnits(ranking),
    mixed && describeMix(sources),
    membersAsOf && `The countries${within(group)} are those of ${day(membersAsOf)}, whatever the year.`,
    uneven && `Places gained or lost are counted among the ${count(compared, "country", "countries")} with a figure for ${since} and a later one.`,
    year && asked.since && asked.since >= year && `Moves are shown for the years after ${asked.since}.`,
  ]);
}

/** @param {SourceCount[]} sources */
function describeMix(sources) {
  if (sources.every(({ source }) => !source)) return "The ranking mixes ingestions that name no source, and their methods may differ.";
  const publishers = [...Map.groupBy(sources, (used) => originOf(used) ?? "no stated source")];
  const counts = publishers.map(([name, used]) => `${name} for ${count(used.reduce((sum, { countries }) => sum + countries, 0), "country", "countries")}`);
  return `The ranking mixes publishers, whose methods differ: ${listSome(counts, 4, ", ")}.`;
}
