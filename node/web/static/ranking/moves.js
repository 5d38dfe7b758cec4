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

/** Why none of the moves that were asked for can be shown, or "". @param {Ranking} ranking */
export function whyNoMoves(ranking) {
  const { since, compared } = ranking;
  if (since === undefined || compared !== 0) return "";
  const end = endYear(ranking);
  const reason = end > 0 && since >= end ? `the latest figures are for ${end}. Choose an earlier year` : "no country has both a figure for that year and a later one";
  return `There are no moves since ${since} to show: ${reason}.`;
}

/** 141st of 141. @param {Previous} previous */
export const earlierRank = ({ rank, of }) => `${ordinal(rank)} of ${of}`;

/** Whom the moves are counted among, if that is not everyone in both years, or "". @param {Ranking} ranking */
export function remarkOnCounts({ since, compared, countries, ranking: rows }) {
  const earlier = rows.find((row) => row.previous)?.previous?.of;
  if (!since || !compared || (compared === countries && compared === earlier)) return "";
  return `Places gained or lost are counted among the ${count(compared, "country", "countries")} with a figure for ${since} and a later one.`;
}

/** What † means among these rows, or "" if none has it. @type {(rows: Row[], since: number | undefined) => string} */
export function spliceKey(rows, since) {
  const sources = rows.flatMap(({ source, previous }) => (previous?.spliced ? [source, previous.source] : []));
  if (sources.length === 0) return "";
  const lead = `† Its figure for ${since} is from another`;
  if (sources.every((source) => source === null)) return `${lead} ingestion, and neither names a source`;
  return sources.includes(null) ? `${lead} publisher or ingestion` : `${lead} publisher`;
}
