// What the node says of a write or an undo, laid out for a person to check: how a file is read, and what changes.

import { reword } from "../connection/advice.js";
import { findIngestion } from "../connection/api.js";
import { Unit } from "../page/boards.js";
import { el, fill, table } from "../page/dom.js";
import { count, day, list, ordinal, sourceOf, span, yearOf } from "../page/words.js";

/** @type {(receipt: Receipt, board: Board) => HTMLElement} */
export function reportReading({ read, skipped, projected, preview = [] }, board) {
  const unit = new Unit(board);
  const left = /** @type {const} */ ([
    [skipped.aggregates, "regional or group total"],
    [skipped.blank, "blank"],
    [skipped.other_series, "figure of another series", "figures of other series"],
    [skipped.invalid, "bad row"],
  ]);
  const facts = Object.entries({
    Board: board.title,
    ...(read && readingFacts(read)),
    Projections: projected > 0 && count(projected, "figure"),
    "Left out": list(left.filter(([n]) => n > 0).map(([n, one, many]) => count(n, one, many))),
    Notes: read?.notes?.map(reword).join(" "),
  }).flatMap(([name, fact]) => (fact ? [el("dt", {}, name), el("dd", {}, fact)] : []));
  const largest = table("The file’s top ten", preview, [
    ["Country", (row) => row.name],
    [board.title, (row) => unit.short(row.value), "amount"],
    ["Year", yearOf],
  ]);
  return el(
    "div",
    { class: "pair" },
    el("div", {}, el("h3", {}, "How it is read"), el("dl", {}, ...facts)),
    el("div", { class: "compact" }, el("h3", {}, "Its own top ten"), largest),
  );
}

/** @param {Reading} read */
function readingFacts(read) {
  const column = (/** @type {string | undefined} */ name) => name && `the column “${name}”`;
  const years = span(read.first_year, read.last_year);
  return {
    Format: read.format,
    Series: read.series,
    Countries: column(read.country_column),
    Values: read.shape === "wide" ? "a column for each year" : column(read.value_column),
    Years: years ? [years, column(read.year_column)].filter(Boolean).join(", from ") : "none",
    Unit: read.unit,
    Source: read.source ?? "not stated",
    Published: read.as_of ? day(read.as_of) : "not stated",
  };
}

/** @param {BadRow[] | undefined} rows */
export function reportBadRows(rows) {
  if (!rows?.length) return "";
  return el("div", { class: "compact" }, el("h3", {}, "Bad rows"), table("Bad rows", rows, [
    ["Line", (row) => String(row.line), "number slim"],
    ["Value", (row) => row.value, "text"],
    ["Fault", (row) => reword(row.message), "text"],
  ]));
}

/** @param {number | null} year */
export const inYear = (year) => String(year ?? "no year");

/** Names ingestions by their ids, and by their files as soon as the node has answered. @param {...string} ids */
export function named(...ids) {
  const place = el("span", {}, list(ids));
  const name = async (/** @type {string} */ id) => (await findIngestion(id))?.note ?? `the ingestion ${id}`;
  Promise.all(ids.map(name)).then((names) => fill(place, list(names)));
  return place;
}

/** The release or the figures that a refusal rests on. @type {(problem: Problem | undefined, unit: Unit) => HTMLElement | ""} */
export function reportRefusal(problem, unit) {
  const { compared, retracted_as: retracted } = problem ?? {};
  if (retracted) return el("p", { class: "quiet" }, "It came before as ", named(retracted), ".");
  if (!compared?.length) return "";
  /** @param {Comparison} row */
  const held = (row) => el("span", {}, unit.short(row.held), row.held_year === row.year ? "" : el("small", {}, inYear(row.held_year)));
  return el(
    "div",
    { class: "compared compact" },
    table("Your figures beside those that the node holds", compared, [
      ["Country", (row) => row.name],
      ["Year", (row) => inYear(row.year)],
      ["Yours", (row) => unit.short(row.sent), "amount"],
      ["Held", held, "amount"],
    ]),
    el("p", { class: "quiet" }, "The held figures are from ", named(...new Set(compared.map((row) => row.ingestion))), "."),
  );
}

/** @param {Move} move */
function describeMove({ name, from, to }) {
  if (to === null) return `${name} leaves the ranking`;
  if (from === null) return `${name} enters ${ordinal(to)}`;
  return `${name} ${ordinal(from)} to ${ordinal(to)}`;
}

/** Into an empty ranking every country enters, which is no news. @param {Move[]} moves */
export function reportMoves(moves) {
  if (moves.every((move) => move.from === null)) return "";
  return el("p", { class: "moves" }, el("b", {}, "In the top ten: "), `${moves.map(describeMove).join("; ")}.`);
}

/** @type {(caption: string, changes: Change[], unit: Unit) => HTMLElement} */
const tableOfChanges = (caption, changes, unit) =>
  el("div", { class: "compact" }, table(caption, changes, [
    ["Country", (change) => change.name],
    ["Year", (change) => inYear(change.year)],
    ["From", (change) => unit.shortBeside(change.from, change.to), "amount"],
    ["To", (change) => unit.shortBeside(change.to, change.from), "amount"],
    ["Change", (change) => unit.change(change.from, change.to), "number roomy"],
  ]));

/** The moves in the top ten, the corrections that it replaces, and the largest changes. @type {(receipt: Receipt, unit: Unit) => HTMLElement} */
export function reportEffect({ replaced, changes, corrections, moves = [], dry_run: preview }, unit) {
  const report = el("div", { class: "effect" }, reportMoves(moves));
  const verb = preview ? "would replace" : "replaced";
  if (preview && replaced > 0 && moves.length === 0) report.append(el("p", {}, "The order of the top ten would stay as it is."));
  if (corrections) {
    const warning = el("p", { class: "warn" }, `It ${verb} ${count(corrections.length, "correction")} sent apart from any table:`);
    report.append(el("div", { class: "corrections" }, warning, tableOfChanges("The corrections", corrections, unit)));
  }
  if (replaced === 0) return report;
  const which = replaced > changes.length ? ". The largest changes:" : ":";
  report.append(el("p", { class: "replaced" }, `It ${verb} ${count(replaced, "figure")}${which}`), tableOfChanges("The largest changes", changes, unit));
  return report;
}

/** The copies that an undo took with it, and what now stands in its place. @type {(undone: Undone, unit: Unit) => (HTMLElement | "")[]} */
export function reportUndone({ twins, in_place: successors = [], vacant, moves = [], stands }, unit) {
  const standing = successors.map((successor) => {
    const { ingestion, source, figures, same } = successor;
    const what = stands ? unit.exact(stands.value) : count(figures, "figure");
    const origin = source ? `, from ${sourceOf(successor)}` : "";
    const alike = same === figures ? ". That is the same as what was undone, and it still counts" : same > 0 ? `, ${count(same, "figure")} with the same value` : "";
    return el("p", { class: same === figures ? "warn" : "" }, `In its place: ${what} of `, named(ingestion), `${origin}${alike}.`);
  });
  return [
    twins ? el("p", {}, "Also undone: the same release as ", named(...twins), ".") : "",
    ...standing,
    vacant ? el("p", {}, `Nothing takes the place of ${count(vacant, "figure")}.`) : "",
    reportMoves(moves),
  ];
}
