// What one ingestion changed, against all that stood before it or against another release.

import { read } from "../connection/api.js";
import { arrowList } from "../page/arrows.js";
import { unitOf } from "../page/boards.js";
import { byId, el, fill, fillMenu, table, withAttributes } from "../page/dom.js";
import { mostRows, watchPanel } from "../page/panel.js";
import { bindMenu, changeView, view } from "../page/view.js";
import { count, day, listSome, moment, nameOf } from "../page/words.js";
import { changeCells, reportMoves } from "../write/report.js";
import { describeIngestion, withdrawButton } from "./undo.js";

const redraw = arrowList("differences", "button");

/** @typedef {{name: string, count: number, offset: number}} Kind of change. The node lists the kinds in turn, so each starts at an offset. */
/** @typedef {(changes: Difference[]) => string | null} Warn says why the dropped ones among them need not be wrong, if there is a reason */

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
  if (other) kinds.push({ name: "dropped", count: dropped, offset: revised + added });
  if (superseded > 0) kinds.push({ name: "superseded", count: superseded, offset: revised - superseded });
  return kinds;
}

/** @type {(open: string, limit: number) => Promise<import("../page/panel.js").Content>} */
async function readOpenDiff(open, limit) {
  const path = `ingestions/${encodeURIComponent(open)}`;
  const query = { against: view.against, year: view.revisions === "none" ? null : view.revisions, limit };
  /** @type {[Ingestion, Diff]} */
  const [ingestion, diff] = await Promise.all([read(path), read(`${path}/diff`, query)]);
  const kinds = kindsOf(diff);
  const stocked = kinds.filter((kind) => kind.count > 0);
  const listed = stocked.find((kind) => kind.name === view.changes) ?? stocked[0];
  /** @type {[Diff, {ingestions: Ingestion[]}, Ingestion | null]} */
  const [{ changes }, { ingestions }, other] = await Promise.all([
    listed?.offset ? read(`${path}/diff`, { ...query, next: listed.offset }) : diff,
    read("ingestions", { board: diff.board, limit: mostRows }),
    diff.against && read(`ingestions/${encodeURIComponent(diff.against)}`),
  ]);
  const total = listed?.count ?? 0;
  const own = changes.slice(0, total); // a page may run on into the next kind
  function draw() {
    showHead(ingestion, diff, ingestions);
    showCounts(kinds, listed, diff.unchanged);
    showChanges(diff, own, (some) => other && warnOfDropped(other, ingestion, diff, some.filter(({ to }) => to === null)));
  }
  return { name: nameOf(ingestion), hasMore: own.length < total, draw };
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
  return [`${nameOf(ingestion)}, ${published ? `published ${day(published)}` : `received ${moment(stamp ?? "")}`}`, id];
}

/** @type {(ingestion: Ingestion, diff: Diff, others: Ingestion[]) => void} */
function showHead(ingestion, diff, others) {
  const { id, retracted, withdrawn, first_year: first, last_year: last } = ingestion;
  const undone = retracted ? "It has been undone." : withdrawn && `${count(withdrawn, "figure has", "figures have")} been withdrawn.`;
  fill("diff-summary", describeIngestion(ingestion), " ", undone, el("small", "Id ", el("code", id)));

  const releases = others.filter((other) => other.id !== id && other.accepted > 1);
  fillMenu("against", [["All that stood before it", ""], ...releases.map(releaseChoice)], diff.against);
  const years = first && last ? Array.from({ length: last - first + 1 }, (_, i) => String(last - i)) : [];
  fillMenu("diff-year", [["All years", ""], ...years], diff.year);
  byId("diff-warning").hidden = !diff.superseded;
  fill("diff-moves", reportMoves(diff.moves));
}

/** @type {(kinds: Kind[], listed: Kind | undefined, unchanged: number) => void} */
function showCounts(kinds, listed, unchanged) {
  const bold = (/** @type {number} */ n) => el("b", n.toLocaleString("en"));
  const switches = kinds.map((kind) => {
    const choice = withAttributes(el("button", bold(kind.count), ` ${kind.name}`), { "data-key": kind.name, "aria-pressed": String(kind === listed) });
    choice.toggleAttribute("disabled", kind.count === 0);
    choice.onclick = () => changeView({ changes: kind.name });
    return choice;
  });
  fill("diff-counts", ...switches, el("span", bold(unchanged), " unchanged"));
}

/** @type {(diff: Diff, changes: Difference[], warn: Warn) => void} */
function showChanges({ id, board }, changes, warn) {
  /** It withdraws this ingestion's figure or, where that has none, the one that it dropped. @param {Difference} change */
  const withdrawal = (change) => {
    const own = change.to !== null;
    if (own ? change.to_undone : change.from_undone) return el("span.quiet", "Undone");
    const figure = { ...change, ingestion: own ? id : (change.from_ingestion ?? ""), value: change.to ?? change.from ?? 0 };
    return withdrawButton(figure, board, "differences", warn([change]));
  };
  const drawn = table("The changes, the largest first", changes, (change) => [...changeCells(change, unitOf(board)), ["", withdrawal(change), "number slim"]]);
  fill("dropped-warning", warn(changes));
  redraw(() => fill("differences", drawn));
}

export const loadDiff = watchPanel("diff", ["against", "changes", "revisions"], readOpenDiff);
bindMenu("against");
bindMenu("diff-year", "revisions");
