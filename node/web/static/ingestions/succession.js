// Whether one ingestion is a later release of another. If it is not, what it lacks is no sign that a figure is wrong.
// The command line has the same rule, in cmd/gdprank/internal/succession.

import { listSome, nameOf, originOf } from "../page/words.js";

/** By the dates of publication if both have one and they differ, and otherwise by when they were accepted. @type {(a: Ingestion, b: Ingestion) => boolean} */
function isOlder(a, b) {
  if (a.as_of && b.as_of && a.as_of !== b.as_of) return Date.parse(a.as_of) < Date.parse(b.as_of);
  return Date.parse(a.stamp ?? "") < Date.parse(b.stamp ?? "");
}

/** Why later does not seem to be a later release of old, or "". @type {(old: Ingestion, later: Ingestion) => string} */
function doubtOf(old, later) {
  if (!old.first || !later.first) return "the node does not hold both";
  const [oldOrigin, laterOrigin] = [originOf(old.first), originOf(later.first)];
  if (later.retracted) return "it has been undone";
  if (!oldOrigin && !laterOrigin) return "neither names a source";
  if (!oldOrigin || !laterOrigin) return "only one of them names a source";
  if (oldOrigin !== laterOrigin) return `it is from ${laterOrigin}, and the other from ${oldOrigin}`;
  if (isOlder(later, old)) return "it is the older of the two";
  if (2 * later.accepted < old.accepted) return "it has under half as many figures";
  return "";
}

/** A yearless figure is covered only by a release with no years. @type {(years: number[], year: number | null) => boolean} */
const covers = (years, year) => (year === null ? years.length === 0 : years.includes(year));

/**
 * A warning against withdrawing figures of old because later lacks them, or "" if that may be a good reason.
 * @param {Ingestion} old
 * @param {Ingestion} later
 * @param {number[]} years those for which later has any figure
 * @param {Difference[]} dropped
 */
export function warnOfDropped(old, later, years, dropped) {
  if (dropped.length === 0) return "";
  const doubt = doubtOf(old, later);
  if (doubt) return `“${nameOf(later)}” does not seem to be a later release of “${nameOf(old)}”: ${doubt}. Its lacking a figure is no cause to withdraw it.`;
  const outside = dropped.filter(({ year }) => !covers(years, year));
  if (outside.length === 0) return "";
  const lacking = [...new Set(outside.map(({ year }) => String(year ?? "“no year”")))].sort();
  return `“${nameOf(later)}” does not cover ${listSome(lacking, 4, ", ")}. Its lacking a figure there is no cause to withdraw it.`;
}
