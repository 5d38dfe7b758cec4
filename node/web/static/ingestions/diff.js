// What one ingestion changed, against all that stood before it or against another release.

import { read } from "../connection/api.js";
import { ArrowList } from "../page/arrows.js";
import { unitOf } from "../page/boards.js";
import { byId, el, fill, fillMenu, press, table } from "../page/dom.js";
import { Panel } from "../page/panel.js";
import { changeView, nameView, nothingOpen, view, watchView } from "../page/view.js";
import { count, day, listSome, moment, nameOf } from "../page/words.js";
import { inYear, reportMoves } from "../write/report.js";
import { describeIngestion, withdrawButton } from "./undo.js";

const mostReleases = 1000;
const dialog = byId("diff", HTMLDialogElement);
const against = byId("against", HTMLSelectElement);
const yearMenu = byId("diff-year", HTMLSelectElement);
const list = byId("differences");
const buttons = new ArrowList(list, "button");
export const diffPanel = new Panel(dialog, byId("diff-body"), readOpenDiff);

/** @typedef {{name: string, count: number, offset: number}} Kind of change. The node lists the kinds in turn, so each starts at an offset. */
/** @typedef {(changes: Difference[]) => string} Warn says why the dropped ones among them need not be wrong, or gives "" */

/**
 * Against another release, a figure that this one lacks was dropped, and may be false. Against all that stood, such
 * figures are merely the rest of the board, and are left out.
 * @type {(diff: Diff) => Kind[]}
 */
function kindsOf({ against: other, revised, superseded, added, dropped }) {
  const kinds = [
    { name: "revised", count: revised - superseded, offset: 0 },
    { name: "added", count: added, offset: revised },
  ];
  if (other !== null) kinds.push({ name: "dropped", count: dropped, offset: revised + added });
  if (superseded > 0) kinds.push({ name: "superseded", count: superseded, offset: revised - superseded });
  return kinds;
}

async function readOpenDiff() {
  if (view.diff === null) return undefined;
  const path = `ingestions/${encodeURIComponent(view.diff)}`;
  const query = { against: view.against, year: view.revisions === "none" ? null : view.revisions, limit: diffPanel.limit };
  /** @type {[Ingestion, Diff]} */
  const [ingestion, diff] = await Promise.all([read(path), read(`${path}/diff`, query)]);
  const kinds = kindsOf(diff);
  const stocked = kinds.filter((kind) => kind.count > 0);
  const listed = stocked.find((kind) => kind.name === view.changes) ?? stocked[0];
  /** @type {[Diff, {ingestions: Ingestion[]}, Ingestion | undefined]} */
  const [{ changes }, { ingestions }, other] = await Promise.all([
    listed?.offset ? read(`${path}/diff`, { ...query, next: listed.offset }) : diff,
    read("ingestions", { board: diff.board, limit: mostReleases }),
    diff.against === null ? undefined : read(`ingestions/${encodeURIComponent(diff.against)}`),
  ]);
  /** @type {Warn} */
  const warn = (some) => (other ? warnOfDropped(other, ingestion, diff, some.filter(({ to }) => to === null)) : "");
  return () => {
    showHead(ingestion, diff, ingestions);
    showCounts(kinds, listed, diff.unchanged);
    showChanges(diff, changes, listed?.count ?? 0, warn);
  };
}

/**
 * A warning against withdrawing figures of old because later lacks them, or "" if that may be a good reason.
 * @type {(old: Ingestion, later: Ingestion, diff: Diff, dropped: Difference[]) => string}
 */
function warnOfDropped(old, later, diff, dropped) {
  if (dropped.length === 0) return "";
  const why = diff.dropped_from?.[0]?.why_not;
  if (why) return `“${nameOf(later)}” does not seem to be a later release of “${nameOf(old)}”: ${why}. Its lacking a figure is no cause to withdraw it.`;
  const years = dropped.filter(({ uncovered }) => uncovered).map(({ year }) => String(year ?? "“no year”"));
  if (years.length === 0) return "";
  return `“${nameOf(later)}” does not cover ${listSome([...new Set(years)].sort(), 4, ", ")}. Its lacking a figure there is no cause to withdraw it.`;
}

/** @type {(ingestion: Ingestion) => [string, string]} */
function releaseChoice(ingestion) {
  const { id, as_of: published, stamp } = ingestion;
  return [id, `${nameOf(ingestion)}, ${published ? `published ${day(published)}` : `received ${moment(stamp ?? "")}`}`];
}

/** @type {(ingestion: Ingestion, diff: Diff, others: Ingestion[]) => void} */
function showHead(ingestion, diff, others) {
  const { id, retracted, withdrawn, first_year: first, last_year: last } = ingestion;
  nameView(id, nameOf(ingestion));
  fill("diff-name", nameOf(ingestion));
  const undone = retracted ? "It has been undone." : withdrawn && `${count(withdrawn, "figure has", "figures have")} been withdrawn.`;
  fill("diff-summary", describeIngestion(ingestion), " ", undone || "", el("small", {}, "Id ", el("code", {}, id)));

  const releases = others.filter((other) => other.id !== id && other.accepted > 1);
  fillMenu(against, [["", "All that stood before it"], ...releases.map(releaseChoice)], diff.against);
  const years = first && last ? Array.from({ length: last - first + 1 }, (_, i) => String(last - i)) : [];
  fillMenu(yearMenu, [["", "All years"], ...years], diff.year);
  byId("diff-warning").hidden = diff.superseded === 0;
  fill("diff-moves", reportMoves(diff.moves));
  byId("diff-body").hidden = false;
}

/** @type {(kinds: Kind[], listed: Kind | undefined, unchanged: number) => void} */
function showCounts(kinds, listed, unchanged) {
  const bold = (/** @type {number} */ n) => el("b", {}, n.toLocaleString("en"));
  const switches = kinds.map((kind) => {
    const choice = el("button", { "data-key": kind.name }, bold(kind.count), ` ${kind.name}`);
    choice.disabled = kind.count === 0;
    choice.onclick = () => changeView({ changes: kind.name });
    press(choice, kind === listed);
    return choice;
  });
  fill("diff-counts", ...switches, el("span", {}, bold(unchanged), " unchanged"));
}

/**
 * Of a page that may run on into the next kind, it lists the total of this one.
 * @type {(diff: Diff, found: Difference[], total: number, warn: Warn) => void}
 */
function showChanges(diff, found, total, warn) {
  const unit = unitOf(diff.board);
  const changes = found.slice(0, total);
  /** @type {(value: number | null, other: number | null, undone: boolean | undefined) => import("../page/dom.js").Child} */
  const amount = (value, other, undone) =>
    value === null ? el("span", { class: "quiet" }, "none") : el(undone ? "s" : "span", {}, unit.shortBeside(value, other));
  /** It withdraws this ingestion's figure or, where that has none, the one that it dropped. @param {Difference} change */
  const withdrawal = (change) => {
    const own = change.to !== null;
    if (own ? change.to_undone : change.from_undone) return el("span", { class: "quiet" }, "Undone");
    const figure = { ...change, ingestion: own ? diff.id : (change.from_ingestion ?? ""), value: change.to ?? change.from ?? 0 };
    return withdrawButton(figure, diff.board, list, warn([change]));
  };
  const drawn = table("The changes, the largest first", changes, [
    ["Country", ({ name, year }) => el("span", {}, name, el("small", { class: "cramped" }, inYear(year)))],
    ["Year", ({ year }) => inYear(year), "roomy"],
    ["From", (change) => amount(change.from, change.to, change.from_undone), "amount"],
    ["To", (change) => amount(change.to, change.from, change.to_undone), "amount"],
    ["Change", ({ from, to }) => (from === null ? "added" : to === null ? "dropped" : unit.change(from, to)), "number roomy"],
    ["", withdrawal, "number slim"],
  ]);
  fill("dropped-warning", warn(changes));
  buttons.redraw(() => fill(list, changes.length > 0 ? drawn : ""));
  byId("more-differences").hidden = changes.length === total || diffPanel.isFull;
  byId("rest-of-differences").hidden = changes.length === total || !diffPanel.isFull;
}

watchView(["diff"], () => (view.diff === null ? dialog.close() : diffPanel.open(view.diff)));
watchView(["diff", "against", "changes", "revisions"], () => diffPanel.loadChoice());

dialog.onclose = () => {
  if (!dialog.open && view.diff !== null) changeView(nothingOpen);
};
against.onchange = () => changeView({ against: against.value || null });
yearMenu.onchange = () => changeView({ revisions: yearMenu.value || null });
byId("more-differences").onclick = () => diffPanel.loadMore();
