// Whether one ingestion is a later release of another. If it is not, what it lacks is no sign that a figure is wrong.
// The command line has the same rule, in cmd/gdprank/internal/succession.

import { nameOf, originOf, span } from "../page/words.js";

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

/** @type {(ingestion: Ingestion, year: number | null) => boolean} */
function isOutside({ first_year: first, last_year: last }, year) {
  if (year === null) return first !== null;
  return first === null || last === null || year < first || year > last;
}

/**
 * A warning against withdrawing figures of old because later lacks them, or "" if that may be a good reason.
 * @param {Ingestion} old
 * @param {Ingestion} later
 * @param {Difference[]} dropped
 */
export function warnOfDropped(old, later, dropped) {
  if (dropped.length === 0) return "";
  const doubt = doubtOf(old, later);
  if (doubt) return `“${nameOf(later)}” does not seem to be a later release of “${nameOf(old)}”: ${doubt}. Its lacking a figure is no cause to withdraw it.`;
  if (!dropped.some(({ year }) => isOutside(later, year))) return "";
  const years = span(later.first_year, later.last_year);
  return `“${nameOf(later)}” covers ${years ? `only ${years}` : "no year"}. Its lacking a figure of another year is no cause to withdraw it.`;
}
