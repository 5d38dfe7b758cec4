// A write beside what the node holds: the figures that it disagrees with, and what it changes.

import { el, table } from "../page/dom.js";
import { count, list, ordinal, sourceOf } from "../page/words.js";

/** @typedef {import("../page/boards.js").Unit} Unit */

/** @param {number | null} year */
const inYear = (year) => (year === null ? "no year" : String(year));

/** The figures of a refusal, side by side. @type {(compared: Comparison[] | undefined, unit: Unit) => HTMLElement | ""} */
export function reportCompared(compared, unit) {
  if (!compared?.length) return "";
  const ids = [...new Set(compared.map((row) => row.ingestion))];
  /** @param {Comparison} row */
  const held = (row) => el("span", {}, unit.short(row.held), row.held_year === row.year ? "" : el("small", {}, inYear(row.held_year)));
  return el(
    "div",
    { class: "compared compact scrolling" },
    table("Your figures beside those that the node holds", compared, [
      ["Country", (row) => row.name],
      ["Year", (row) => inYear(row.year)],
      ["Yours", (row) => unit.short(row.sent), "amount"],
      ["Held", held, "amount"],
    ]),
    el("p", { class: "quiet" }, `The held figures are from the ${ids.length > 1 ? "ingestions" : "ingestion"} ${list(ids)}.`),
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
  el("div", { class: "compact scrolling" }, table(caption, changes, [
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
    const origin = `of the ingestion ${ingestion}${source ? `, from ${sourceOf(successor)}` : ""}`;
    if (same === figures) return el("p", { class: "warn" }, `In its place: ${what} ${origin}. That is the same as what was undone, and it still counts.`);
    return el("p", {}, `In its place: ${what} ${origin}${same > 0 ? `, ${same.toLocaleString("en")} with the same value` : ""}.`);
  });
  return [
    twins ? el("p", {}, `Also undone: the same release under ${list(twins)}.`) : "",
    ...standing,
    vacant ? el("p", {}, `Nothing takes the place of ${count(vacant, "figure")}.`) : "",
    reportMoves(moves),
  ];
}
