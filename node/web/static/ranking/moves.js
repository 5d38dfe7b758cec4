// What can be said of the moves since an earlier year, and when nothing can.

import { count, ordinal } from "../page/words.js";

/** The newest year of an actual figure, or 0. @param {Row[]} rows */
export const newestYear = (rows) => Math.max(0, ...rows.map((row) => (row.projected ? 0 : (row.year ?? 0))));

/**
 * The year that a ranking's moves lead to, or 0 if it has none. The rows in view may all be old ones, so the year
 * that most countries have counts too.
 * @param {Ranking} ranking
 */
export const endYear = ({ year, ranking: rows, years }) => year ?? Math.max(newestYear(rows), years[0]?.year ?? 0);

/** Whether its moves would be counted from a year that is not before its own. @param {Ranking} ranking */
export function looksBackwards(ranking) {
  const end = endYear(ranking);
  return ranking.since !== undefined && end > 0 && ranking.since >= end;
}

/** @type {(ranking: Ranking) => Ranking} */
export function withoutMoves(ranking) {
  const rows = ranking.ranking.map((row) => ({ ...row, previous: undefined }));
  return { ...ranking, since: undefined, ranking: rows };
}

/** 141st of 141. @param {Previous} previous */
export const earlierRank = ({ rank, of }) => `${ordinal(rank)} of ${of}`;

/** A warning if the two years' counts of countries differ by over a tenth, or "". @param {Ranking} ranking */
export function remarkOnCounts({ since, countries, ranking: rows }) {
  const earlier = rows.find((row) => row.previous)?.previous?.of;
  if (!earlier || 10 * Math.abs(countries - earlier) <= earlier) return "";
  const caveat = countries > earlier ? "a fall may only mean that more" : "a rise may only mean that fewer";
  return `The ranking of ${since} has ${count(earlier, "country", "countries")} and this one ${countries}, so ${caveat} countries have a figure.`;
}

/** What † means among these rows, or "" if none has it. @type {(rows: Row[], since: number | undefined) => string} */
export function spliceKey(rows, since) {
  const sources = rows.flatMap(({ source, previous }) => (previous?.spliced ? [source, previous.source] : []));
  if (sources.length === 0) return "";
  const lead = `† Its figure for ${since} is from another`;
  if (sources.every((source) => source === null)) return `${lead} ingestion, and neither names a source`;
  return sources.includes(null) ? `${lead} publisher or ingestion` : `${lead} publisher`;
}
