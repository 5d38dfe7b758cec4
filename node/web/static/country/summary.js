// The sentences about one country: its figure, its rank, its change on the year, and where its source changes.

import { Unit } from "../page/boards.js";
import { count, describeUnits, joined, list, listSome, ordinal, originOf, percent, span, within, yearOf } from "../page/words.js";

/**
 * The country's row in the ranking of a year, or in the default one if it has none there.
 * A former state, or a country whose figures are too old, is in no default ranking, and gets its last actual year.
 * @param {Country} country
 * @param {number | null} year
 */
export const rankedRow = ({ years, current }, year) =>
  years.find((row) => year && row.year === year) ??
  current ??
  years.findLast((row) => row.year && !row.projected) ??
  years.findLast((row) => row.year);

/** @type {(rows: Row[], row: Row) => Row | undefined} */
const yearBefore = (rows, row) => rows.find(({ year }) => row.year && year === row.year - 1);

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
  if (country.members) return undefined;
  const { revisions = [] } = await readRevisions(before.year);
  const kept = revisions.filter((revision) => !revision.retracted && originOf(revision) === origin);
  return kept.find((revision) => revision.ingestion === row.ingestion) ?? (origin ? kept[0] : undefined);
}

/** @type {(country: Country, row: Row, like: Figure | undefined) => string} */
function growth(country, row, like) {
  const standing = yearBefore(country.years, row);
  if (!standing || standing.members !== row.members) return "";
  const origin = row.source && standing.source ? "source" : "ingestion";
  if (!like) return `The figure for ${standing.year} is from another ${origin}, so the change on the year is unknown.`;
  const prices = country.unit.startsWith("current") ? " in current dollars" : "";
  const whose = like === standing ? "" : `, by the figures of one ${row.source ? "source" : "ingestion"} for both years`;
  return `${row.value < like.value ? "Down" : "Up"} ${new Unit(country).distance(like.value, row.value)} on ${like.year}${prices}${whose}.`;
}

/**
 * @param {Country} country
 * @param {import("../page/view.js").View} view
 * @param {Figure | undefined} like what likeForLike found
 */
export function summarize(country, { year, latest, group, source, least }, like) {
  const row = rankedRow(country, year);
  const whose = source ? ` from ${source}` : "";
  if (!row) return `The cluster holds no figure${whose} for this country on the board “${country.title}”.`;
  const inYear = year && row.year === year;
  const when = row.year ? `in ${yearOf(row)}` : "for no stated year";
  const field = inYear || !country.current
    ? ` of ${count(row.of ?? 0, "country", "countries")}${within(group)} with a figure${whose} for that year`
    : `${within(group)} by ${latest ? "each country’s last known figure" : "the latest figures"}${whose}`;
  const place = row.members ? `the sum of ${row.members} of its ${country.members} members` : `which ranks ${ordinal(row.rank)}${field}${least ? ", whatever their population" : ""}`;
  const share = country.years.find((other) => other.year === row.year)?.share;
  return joined([
    year && !inYear && `It has no figure for ${year}.`,
    !inYear && !country.current && !country.members && "It is not in the latest ranking, for lack of a recent figure.",
    `${new Unit(country).short(row.value)} ${when}, ${place}.`,
    share && `That is ${percent(share)} of the total of the countries ranked for that year.`,
    describeUnits(country) || growth(country, row, like),
  ]);
}

/** The key to the marks in the chart, or "" if each line is from one source. @param {import("./line.js").Line[]} lines */
export function describeSplices(lines) {
  const causes = Map.groupBy(lines.filter(({ points }) => points.some((point) => point.spliced)), ({ points }) => {
    const sizes = points.map((point) => point.members ?? 0);
    if (sizes[0]) return `a member’s figures begin, end or change source. It sums ${span(Math.min(...sizes), Math.max(...sizes))} of the members`;
    const starts = points.filter((point, i) => i === 0 || point.spliced);
    const stretches = starts.map((point) => `${originOf(point) ?? "an ingestion that names no source"} from ${point.year}`);
    return `its source changes: ${listSome(stretches, 5, "; ")}`;
  });
  return [...causes].map(([cause, those]) => `For ${list(those.map(({ name }) => name))}, the line breaks where ${cause}.`).join(" ");
}
