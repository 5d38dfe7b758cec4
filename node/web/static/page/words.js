// Dates, counts and figures as a reader would write them.

import { unitOf } from "./boards.js";

/** @typedef {{source: string | null, as_of?: string | null}} Origin */

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const lists = new Intl.ListFormat("en-GB");

/** @type {(options: Intl.DateTimeFormatOptions) => (time: string) => string} */
function dateWriter(options) {
  const { format } = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", ...options });
  return (time) => format(new Date(time));
}

/** A date of publication, which is the same day in every time zone. */
export const day = dateWriter({ timeZone: "UTC" });

/** A stamp, in the reader's time zone. */
export const moment = dateWriter({ timeStyle: "short" });

const instant = dateWriter({ timeStyle: "short", timeZone: "UTC" });

/** The time of a past view, the same for every reader. A day or a month stays as it was given. @param {string} time */
export const knownOn = (time) => (time.includes("T") && Date.parse(time) ? `${instant(time)} UTC` : time);

/** @type {(n: number, one: string, many?: string) => string} */
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

/** @type {Partial<Record<Intl.LDMLPluralRule, string>>} */
const suffixes = { one: "st", two: "nd", few: "rd" };

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${suffixes[ordinals.select(rank)] ?? "th"}`;

/** Joins the parts that are there. @type {(parts: (string | number | false | null | undefined)[], separator?: string) => string} */
export const joined = (parts, separator = " ") => parts.filter(Boolean).join(separator);

/** A, B and C, of the items that are there. @param {(string | import("./dom.js").Nothing)[]} items */
export const list = (items) => lists.format(/** @type {string[]} */ (items.filter(Boolean)));

/** The first few, and how many others there are. @type {(items: string[], most: number, separator: string) => string} */
export function listSome(items, most, separator) {
  const named = items.slice(0, most).join(separator);
  return items.length > most ? list([named, count(items.length - most, "other")]) : named;
}

/** " in Africa", " in the G7", " in the low income group", or "" for the world. @param {string | null | undefined} group */
export function within(group) {
  if (group?.endsWith(" income")) return ` in the ${group.toLowerCase()} group`;
  return group ? ` in ${/^(G\d+|EU|Euro area|OECD|BRICS|Americas)$/.test(group) ? "the " : ""}${group}` : "";
}

/** A part of a total, as 17.5%. @param {number | undefined} share */
export const percent = (share) => share?.toLocaleString("en", { style: "percent", maximumSignificantDigits: 3 });

/** 1960 to 2023, or "" for no year. @type {(first: number | null | undefined, last: number | null | undefined) => string} */
export const span = (first, last) => (first ? [...new Set([first, last])].join(" to ") : "");

/** @param {{year: number | null, projected?: boolean}} figure */
export const yearOf = ({ year, projected }) => `${year ?? "no year"}${projected ? ", projected" : ""}`;

/** A warning, unless all figures are in one unit. @param {{units?: string[]}} reply */
export const describeUnits = ({ units }) => units && `The figures are in different units, and cannot be compared: ${list(units)}.`;

/** Whose series a figure belongs to. @param {{publisher?: string | null, source: string | null}} figure */
export const originOf = ({ publisher, source }) => publisher ?? source;

/** "9 figures", or of one "Peru, $268.00 billion (2023)". @param {Ingestion} ingestion */
export const contentOf = ({ accepted, first, board }) =>
  accepted === 1 && first ? `${first.name}, ${unitOf(board).short(first.value)} (${yearOf(first)})` : count(accepted, "figure");

/** Whether it was retracted, or all its figures were withdrawn. @param {Ingestion} ingestion */
export const isUndone = ({ retracted, withdrawn = 0, accepted }) => retracted || withdrawn >= accepted;

/** Its file's name, if it has one. @param {Ingestion} ingestion */
export const nameOf = (ingestion) => ingestion.note ?? contentOf(ingestion);

/** World Development Indicators (24 Oct 2024). @param {Origin} figure */
export const sourceOf = ({ source, as_of }) => `${source ?? "not stated"}${as_of ? ` (${day(as_of)})` : ""}`;

/** The source line of a chart. @param {Origin[]} figures */
export const sourcesOf = (figures) => listSome([...new Set(figures.map(sourceOf))], 4, "; ") || "none";

/** Makes a sentence of a message from the node, which starts in lower case and has no full stop. @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
