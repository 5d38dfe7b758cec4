// What a ranking's chart says, worked out once for the page, the picture and the citation.

import { defaultBoard, seriesOf, Unit } from "../page/boards.js";
import { count, day, list, listSome, originOf, sourcesOf, within } from "../page/words.js";
import { earlierRank, newestYear, remarkOnCounts, spliceKey, whyNoMoves } from "./moves.js";

/** @typedef {import("../page/address.js").View} View */

/**
 * @typedef {object} Mark one bar
 * @property {Row} row
 * @property {number} start where the bar begins, as a share of the chart's width
 * @property {number} length as such a share
 * @property {boolean} older whether its figure is of an earlier year than the reference year or, without one, the newest in the chart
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
 * @property {number} zero where the axis stands, as a share of the chart's width
 * @property {[kind: string, meaning: string][]} keys
 * @property {string} sources
 * @property {string} note what the ranking rests on, where a reader could be misled
 * @property {string} notice why it shows none of the moves that were asked for, or ""
 */

/** @type {(reply: Ranking, asked: View) => Chart} */
export function chartOf(reply, asked) {
  const notice = whyNoMoves(reply);
  const ranking = notice ? { ...reply, since: undefined } : reply;
  const rows = ranking.ranking;
  const unit = new Unit(ranking);
  const newest = ranking.reference_year ?? newestYear(rows);
  const values = rows.map((row) => row.value);
  const low = Math.min(0, ...values);
  const span = Math.max(0, ...values) - low || 1;
  const severalSources = new Set(rows.map((row) => row.source)).size > 1; // the line below the chart names a single one
  const marks = rows.map((row) => ({
    row,
    start: (Math.min(0, row.value) - low) / span,
    length: Math.abs(row.value) / span,
    older: !row.projected && row.year !== null && row.year < newest,
    move: moveOf(row),
    detail: detailOf(row, severalSources, ranking.since, unit),
  }));
  return {
    ranking,
    asked,
    unit,
    title: titleOf(ranking, asked),
    subtitle: subtitleOf(ranking, asked),
    marks,
    zero: -low / span,
    keys: keysOf(marks, newest, ranking.since),
    sources: sourcesOf([...rows, ...splicedSources(rows)]),
    note: noteOf(ranking, asked),
    notice,
  };
}

/** The other publishers that the moves rest on. @param {Row[]} rows */
function splicedSources(rows) {
  const earlier = rows.flatMap(({ previous }) => (previous?.spliced ? [previous.source] : []));
  return earlier.filter((source) => rows.every((row) => row.source !== source)).map((source) => ({ source, as_of: null }));
}

/** @param {Row} row */
function moveOf({ previous }) {
  if (!previous) return "";
  const places = previous.move;
  const move = places === 0 ? "=" : `${places > 0 ? "▲" : "▼"} ${Math.abs(places)}`;
  return previous.spliced ? `${move}†` : move;
}

/** @type {(row: Row, withSource: boolean, since: number | undefined, unit: Unit) => string} */
function detailOf(row, withSource, since, unit) {
  if (!since) return (withSource && row.source) || "";
  const { previous } = row;
  const when = previous?.projected ? `${since}, projected` : since;
  const lack = row.year !== null && row.year <= since ? `No figure after ${since}` : `No figure for ${since}`;
  const earlier = previous ? `${earlierRank(previous)} in ${when}: ${unit.short(previous.value)}` : lack;
  return [withSource && originOf(row), earlier].filter(Boolean).join(" · ");
}

/** @type {(marks: Mark[], newest: number, since: number | undefined) => Chart["keys"]} */
function keysOf(marks, newest, since) {
  /** @type {Chart["keys"]} */
  const keys = [];
  if (marks.some(({ older }) => older)) keys.push(["older", `From a year before ${newest}`]);
  if (marks.some(({ row }) => row.projected)) keys.push(["projected", "Projection"]);
  if (marks.some(({ move }) => move)) keys.push(["plain", `▲ ▼ Places gained or lost since ${since}`]);
  const splice = spliceKey(marks.map(({ row }) => row), since);
  if (splice) keys.push(["plain", splice]);
  return keys;
}

/** @type {(ranking: Ranking, asked: View) => string} */
function titleOf({ board, title, year, reference_year: reference, since, ranking: rows }, { group, sort, all }) {
  const shownYear = year ?? [reference, newestYear(rows)].find((candidate) => rows.length > 0 && rows.every((row) => row.year === candidate));
  const when = shownYear ? `, ${shownYear}` : "";
  if (since && sort) {
    const period = shownYear ? `from ${since} to ${shownYear}` : `since ${since}`;
    return `${title}${within(group)}: who ${sort === "rise" ? "rose" : "fell"} most ${period}`;
  }
  if (board !== defaultBoard) return `${title}${within(group) || " by country"}${when}`;
  return `The ${group ? "" : "world’s "}${all ? "economies by size" : "largest economies"}${within(group)}${when}`;
}

/** @type {(ranking: Ranking, asked: View) => string} */
function subtitleOf(ranking, { source, sort }) {
  const { board, year, countries, sparse, since, stale } = ranking;
  if (countries === 0 && stale) return "No country here has a figure that is recent enough.";
  if (countries === 0) return `No country has a figure ${source ? `from ${source} ` : ""}${year ? `for ${year}` : "here"}.`;
  const series =
    board === defaultBoard
      ? "Gross domestic product in current US dollars, not adjusted for inflation or for the cost of living"
      : seriesOf(ranking);
  const field = `${sparse ? "only " : ""}${count(countries, "country", "countries")}`;
  const part = ranking.ranking.length === countries ? "" : since && sort ? "ten of " : "the top ten of ";
  const whose = source ? ` from ${source}` : "";
  const scope = `${part}${field}${whichFigures(ranking, whose)}`;
  return `${series}. ${scope.charAt(0).toUpperCase()}${scope.slice(1)}.`;
}

/** @type {(ranking: Ranking, whose: string) => string} */
function whichFigures({ year, reference_year: reference, years, countries }, whose) {
  const each = countries > 1 ? "each " : "";
  if (year !== null) return ` with a figure${whose} for that year`;
  if (!reference) return `, ${each}by its latest figure${whose}`;
  if (years.every((used) => used.year === reference)) return `, ${each}by its figure for ${reference}${whose}`;
  return `${whose && ` with a figure${whose}`}. The reference year is ${reference}`;
}

/** @type {(ranking: Ranking, asked: View) => string} */
function noteOf(ranking, asked) {
  const { year, countries, sources, mixed, sparse, absent, stale, group, members_as_of: membersAsOf } = ranking;
  const leftOut = stale ? `Left out for lack of a recent figure: ${listSome(stale.map((old) => `${old.name} (${old.year})`), 3, ", ")}.` : "";
  if (countries === 0) return leftOut;
  return [
    leftOut,
    sparse && `Few countries have a figure for ${year}, so these ranks say little about the rest.`,
    absent && `${list(absent)}, in the latest top ten, ${absent.length > 1 ? "have" : "has"} no figure for ${year}.`,
    mixed && describeMix(sources),
    ...describeOverlaps(ranking.ranking),
    membersAsOf && `The countries${within(group ?? null)} are those of ${day(membersAsOf)}, whatever the year.`,
    remarkOnCounts(ranking),
    year && asked.since && asked.since >= year && `Moves are shown for the years after ${asked.since}.`,
  ].filter(Boolean).join(" ");
}

/** A sentence for each state whose figure covers other rows. @param {Row[]} rows */
function describeOverlaps(rows) {
  const parts = Map.groupBy(rows.filter((row) => row.part_of), (row) => row.part_of);
  return [...parts].map(([code, those]) => {
    const whole = rows.find((row) => row.country === code)?.name ?? `the state ${code}`;
    return `The figure for ${whole} also covers ${listSome(those.map((row) => row.name), 3, ", ")}.`;
  });
}

/** @param {SourceCount[]} sources */
function describeMix(sources) {
  if (sources.every(({ source }) => source === null)) return "The ranking mixes ingestions that name no source, and their methods may differ.";
  return `The ranking mixes publishers, whose methods differ: ${publishersOf(sources)}.`;
}

/** World Bank for 190 countries, IMF for 6. @param {SourceCount[]} sources */
function publishersOf(sources) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { publisher, source, countries } of sources) {
    const name = publisher ?? source ?? "no stated source";
    counts.set(name, (counts.get(name) ?? 0) + countries);
  }
  return listSome([...counts].map(([name, n]) => `${name} for ${count(n, "country", "countries")}`), 4, ", ");
}
