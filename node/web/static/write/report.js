// What the node says of a write or an undo, laid out for a person to check: how a file is read, and what changes.

import { reword } from "../connection/advice.js";
import { findIngestion } from "../connection/api.js";
import { Unit } from "../page/boards.js";
import { el, fill, table } from "../page/dom.js";
import { count, day, joined, list, ordinal, sourceOf, span, yearOf } from "../page/words.js";

/** @type {(receipt: Receipt, board: Board) => HTMLElement} */
export function reportReading({ read, skipped, projected, preview = [] }, board) {
  const { aggregates, blank, other_series: others, invalid } = skipped;
  const facts = Object.entries({
    Board: board.title,
    ...(read && readingFacts(read)),
    Projections: projected > 0 && count(projected, "figure"),
    "Left out": list([
      aggregates > 0 && count(aggregates, "regional or group total"),
      blank > 0 && count(blank, "blank"),
      others > 0 && count(others, "figure of another series", "figures of other series"),
      invalid > 0 && count(invalid, "bad row"),
    ]),
    Notes: read?.notes?.map(reword).join(" "),
  }).flatMap(([name, fact]) => (fact ? [el("dt", name), el("dd", fact)] : []));
  const largest = table("The file’s top ten", preview, (row) => [
    ["Country", row.name],
    [board.title, new Unit(board).short(row.value), "amount"],
    ["Year", yearOf(row)],
  ]);
  return el("div.pair", el("div", el("h3", "How it is read"), el("dl", ...facts)), el("div.compact", el("h3", "Its own top ten"), largest));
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
    Years: years ? joined([years, column(read.year_column)], ", from ") : "none",
    Unit: read.unit,
    Source: read.source ?? "not stated",
    Published: read.as_of ? day(read.as_of) : "not stated",
  };
}

/** @param {BadRow[]} rows */
export function reportBadRows(rows = []) {
  const drawn = table("Bad rows", rows, ({ line, value, message }) => [
    ["Line", String(line), "number slim"],
    ["Value", value, "text"],
    ["Fault", reword(message), "text"],
  ]);
  return drawn && el("div.compact", el("h3", "Bad rows"), drawn);
}

/** Names ingestions by their ids, and by their files as soon as the node has answered. @param {...string} ids */
export function named(...ids) {
  const place = el("span", list(ids));
  const name = async (/** @type {string} */ id) => (await findIngestion(id))?.note ?? `the ingestion ${id}`;
  Promise.all(ids.map(name)).then((names) => fill(place, list(names)));
  return place;
}

/** The release or the figures that a refusal rests on. @type {(problem: Problem | undefined, unit: Unit) => HTMLElement | undefined} */
export function reportRefusal(problem, unit) {
  const { compared = [], retracted_as: retracted } = problem ?? {};
  if (retracted) return el("p.quiet", "It came before as ", named(retracted), ".");
  const drawn = table("Your figures beside those that the node holds", compared, ({ name, year, sent, held, held_year: heldYear }) => [
    ["Country", name],
    ["Year", yearOf({ year })],
    ["Yours", unit.short(sent), "amount"],
    ["Held", el("span", unit.short(held), heldYear !== year && el("small", yearOf({ year: heldYear }))), "amount"],
  ]);
  const ingestions = new Set(compared.map((row) => row.ingestion));
  return drawn && el("div.compared.compact", drawn, el("p.quiet", "The held figures are from ", named(...ingestions), "."));
}

/** @param {Move} move */
function describeMove({ name, from, to }) {
  if (!to) return `${name} leaves the ranking`;
  return from ? `${name} ${ordinal(from)} to ${ordinal(to)}` : `${name} enters ${ordinal(to)}`;
}

/** Into an empty ranking every country enters, which is no news. @param {Move[]} moves */
export const reportMoves = (moves) =>
  moves.some((move) => move.from) && el("p.moves", el("b", "In the top ten: "), `${moves.map(describeMove).join("; ")}.`);

/** A row of a table of changes. @type {(change: Change, unit: Unit) => import("../page/dom.js").Cell[]} */
export function changeCells(change, unit) {
  const { name, from, to } = change;
  /** @type {(value: number | null, other: number | null, undone: boolean | undefined) => HTMLElement} */
  const amount = (value, other, undone) => (value === null ? el("span.quiet", "none") : el(undone ? "s" : "span", unit.shortBeside(value, other)));
  return [
    ["Country", el("span", name, el("small.cramped", yearOf(change)))],
    ["Year", yearOf(change), "roomy"],
    ["From", amount(from, to, change.from_undone), "amount"],
    ["To", amount(to, from, change.to_undone), "amount"],
    ["Change", from === null ? "added" : to === null ? "dropped" : unit.change(from, to), "number roomy"],
  ];
}

/** The moves in the top ten, the corrections that it replaces, and the largest changes. @type {(receipt: Receipt, unit: Unit) => HTMLElement} */
export function reportEffect({ replaced, changes, corrections, moves = [], dry_run: preview }, unit) {
  /** @type {(caption: string, listed: Change[]) => HTMLElement} */
  const tableOf = (caption, listed) => el("div.compact", table(caption, listed, (change) => changeCells(change, unit)));
  const verb = preview ? "would replace" : "replaced";
  const warning = corrections && `It ${verb} ${count(corrections.length, "correction")} sent apart from any table:`;
  const which = replaced > changes.length ? ". The largest changes:" : ":";
  return el(
    "div.effect",
    reportMoves(moves),
    preview && replaced > 0 && moves.length === 0 && el("p", "The order of the top ten would stay as it is."),
    corrections && el("div.corrections", el("p.warn", warning), tableOf("The corrections", corrections)),
    replaced > 0 && el("div", el("p.replaced", `It ${verb} ${count(replaced, "figure")}${which}`), tableOf("The largest changes", changes)),
  );
}

/** The copies that an undo took with it, and what now stands in its place. @type {(undone: Undone, unit: Unit) => import("../page/dom.js").Child[]} */
export function reportUndone({ twins, in_place: successors = [], vacant = 0, moves = [], stands }, unit) {
  const standing = successors.map((successor) => {
    const { ingestion, source, figures, same } = successor;
    const what = stands ? unit.exact(stands.value) : count(figures, "figure");
    const origin = source ? `, from ${sourceOf(successor)}` : "";
    const alike = same === figures ? ". That is the same as what was undone, and it still counts" : same > 0 ? `, ${count(same, "figure")} with the same value` : "";
    return el(same === figures ? "p.warn" : "p", `In its place: ${what} of `, named(ingestion), `${origin}${alike}.`);
  });
  return [
    twins && el("p", "Also undone: the same release as ", named(...twins), "."),
    ...standing,
    vacant > 0 && el("p", `Nothing takes the place of ${count(vacant, "figure")}.`),
    reportMoves(moves),
  ];
}
