// The sentences about one country: its figure, its rank, its change on the year, and where its source changes.

import { Unit } from "../page/boards.js";
import { count, list, ordinal, originOf, within, yearOf } from "../page/words.js";

/**
 * The country's row in the ranking of a year, or in the default one if it has none there.
 * A former state, or a country whose figures are too old, is in no default ranking, and gets its last actual year.
 * @param {Country} country
 * @param {number | null} year
 */
export const rankedRow = ({ years, current }, year) =>
  years.find((row) => year !== null && row.year === year) ??
  current ??
  years.findLast((row) => row.year !== null && !row.projected) ??
  years.findLast((row) => row.year !== null);

/** @type {(rows: Row[], row: Row) => Row | undefined} */
const yearBefore = (rows, row) => rows.find(({ year }) => row.year !== null && year === row.year - 1);

/**
 * The year before from the same release as a row, or else from the same publisher, even if another's figure stands.
 * Between publishers, a change would mostly measure how they differ.
 * @param {Country} country
 * @param {Row} row
 * @param {(year: number | null) => Promise<Country>} readRevisions
 * @returns {Promise<Figure | undefined>}
 */
export async function likeForLike(country, row, readRevisions) {
  const before = yearBefore(country.years, row);
  const origin = originOf(row);
  const spliced = country.years.some((other) => other.year === row.year && other.spliced); // the current row does not say
  if (!before || !spliced) return before;
  const { revisions = [] } = await readRevisions(before.year);
  const kept = revisions.filter((revision) => !revision.retracted && originOf(revision) === origin);
  return kept.find((revision) => revision.ingestion === row.ingestion) ?? (origin === null ? undefined : kept[0]);
}

/** @type {(country: Country, row: Row, like: Figure | undefined) => string} */
function growth(country, row, like) {
  const standing = yearBefore(country.years, row);
  if (!standing) return "";
  const origin = row.source && standing.source ? "source" : "ingestion";
  if (!like) return `The figure for ${standing.year} is from another ${origin}, so the change on the year is unknown.`;
  const prices = country.unit.startsWith("current") ? " in current dollars" : "";
  const whose = like === standing ? "" : `, by the figures of one ${row.source ? "source" : "ingestion"} for both years`;
  return `${row.value < like.value ? "Down" : "Up"} ${new Unit(country).distance(like.value, row.value)} on ${like.year}${prices}${whose}.`;
}

/**
 * @param {Country} country
 * @param {import("../page/address.js").View} view
 * @param {Figure | undefined} like what likeForLike found
 */
export function summarize(country, { year, latest, group, source }, like) {
  const row = rankedRow(country, year);
  const whose = source ? ` from ${source}` : "";
  if (!row) return `The cluster holds no figure${whose} for this country on the board “${country.title}”.`;
  const inYear = year !== null && row.year === year;
  const when = row.year === null ? "for no stated year" : `in ${yearOf(row)}`;
  const field = inYear || !country.current
    ? ` of ${count(row.of ?? 0, "country", "countries")}${within(group)} with a figure${whose} for that year`
    : `${within(group)} by ${latest ? "each country’s last known figure" : "the latest figures"}${whose}`;
  return [
    year !== null && !inYear && `It has no figure for ${year}.`,
    !inYear && !country.current && "It is not in the latest ranking, for lack of a recent figure.",
    `${new Unit(country).short(row.value)} ${when}, which ranks ${ordinal(row.rank)}${field}.`,
    growth(country, row, like),
  ].filter(Boolean).join(" ");
}

const mostSplices = 5;

/** Whose figures a stretch of a line has. @type {(start: Row, startBefore: Row | undefined) => string} */
function nameStretch(start, startBefore) {
  const followsUnnamed = startBefore !== undefined && startBefore.source === null;
  return originOf(start) ?? `${followsUnnamed ? "another" : "an"} ingestion that names no source`;
}

/** The key to the marks in the chart, or "" if each line is from one source. @param {import("./line.js").Line[]} lines */
export function describeSplices(lines) {
  const spliced = lines.flatMap(({ name, points }) => {
    const starts = points.filter((point, i) => i === 0 || point.spliced);
    const named = starts.map((point, i) => `${nameStretch(point, starts[i - 1])} from ${point.year}`).slice(-mostSplices);
    return starts.length > 1 ? [{ name, sources: `${starts.length > mostSplices ? "… " : ""}${named.join("; ")}` }] : [];
  });
  const allNamed = lines.every(({ points }) => points.every(({ source }) => source !== null));
  const alike = [...Map.groupBy(spliced, ({ sources }) => sources)];
  return alike.map(([sources, those]) => {
    const whose = lines.length > 1 ? `For ${list(those.map(({ name }) => name))}, the` : "The";
    return `${whose} line breaks where its ${allNamed ? "source" : "source or ingestion"} changes: ${sources}.`;
  }).join(" ");
}
