// Asks before an ingestion is undone or one of its figures withdrawn, does it, and says what came of it.

import { change, explain, findIngestion, leavesDoubt, read } from "../connection/api.js";
import { boardOf, unitOf } from "../page/boards.js";
import { whileBusy } from "../page/dialogs.js";
import { button, byId, el, fill, focus, say } from "../page/dom.js";
import { contentOf, moment, sourceOf } from "../page/words.js";
import { reportUndone } from "../write/report.js";

/** @typedef {import("../page/dom.js").Place} Place */

const dialog = byId("undo", HTMLDialogElement);
const progress = byId("undo-progress");

const undoing = { verb: "Undo", noun: "ingestion", underWay: "Undoing…", done: "undone" };
const withdrawing = { verb: "Withdraw", noun: "figure", underWay: "Withdrawing…", done: "withdrawn" };

/**
 * @param {typeof undoing} words
 * @param {string} path of the ingestion or the figure
 * @param {string | undefined} board
 * @param {Place} heir takes the focus from the button that asked, which the act removes
 * @param {string | null} [warning]
 */
function ask(words, path, board, heir, warning) {
  fill("undo-warning", warning);
  fill("undo-title", `${words.verb} this ${words.noun}?`);
  fill("retract", `${words.verb} it`);
  fill("keep", "Keep it");
  say(progress, "", "");
  fill("undo-outcome");
  byId("retract").hidden = false;
  dialog.onclose = null;
  byId("retract").onclick = async () => {
    say(progress, "busy", words.underWay);
    try {
      const undone = await whileBusy(dialog, change("DELETE", path));
      fill("undo-title", `This ${words.noun} is ${words.done}`);
      say(progress, "", "");
      fill("undo-outcome", ...reportUndone(undone, unitOf(board)));
      byId("retract").hidden = true;
      fill("keep", "Close");
      byId("keep").focus();
      dialog.onclose = () => focus(heir);
    } catch (error) {
      if (!leavesDoubt(error)) return say(progress, "bad", explain(error));
      say(progress, "warn", `${explain(error)} It may or may not be ${words.done}. Trying again is safe.`);
      fill("keep", "Close"); // keeping it can no longer be promised
    }
  };
  dialog.showModal();
}

/** What an ingestion holds, whose it is and when it came. @param {Ingestion} ingestion */
export function describeIngestion(ingestion) {
  const { board, first, stamp } = ingestion;
  return `${contentOf(ingestion)}: ${boardOf(board).title}${first ? `, source ${sourceOf(first)}` : ""}${stamp ? `, received ${moment(stamp)}` : ""}.`;
}

/** Its file's name, above its description. @param {Ingestion} ingestion */
const introduce = (ingestion) => [ingestion.note && el("b", ingestion.note, el("br")), describeIngestion(ingestion)];

/**
 * Says whose a figure is, and which would be left, as soon as the node has answered.
 * @type {(figure: Pick<Figure, "ingestion" | "country" | "year">, board: string) => HTMLElement}
 */
function introduceFigure({ ingestion: id, country, year }, board) {
  const whose = el("span", `${id}.`);
  const rest = el("p.runner-up");
  findIngestion(id).then((ingestion) => ingestion && fill(whose, ...introduce(ingestion)));
  read(`countries/${country}`, { board, year: year ?? "none" }).then((/** @type {Country} */ { revisions = [] }) => {
    const next = revisions.find(({ ingestion, retracted }) => ingestion !== id && !retracted);
    if (!next) return fill(rest, "No other figure would take its place.");
    fill(rest, `${next === revisions[0] ? "This stands, and stays" : "The runner-up"}: ${unitOf(board).exact(next.value)}, source ${sourceOf(next)}.`);
  }, (error) => fill(rest, explain(error)));
  return el("div", whose, rest);
}

/** @type {(ingestion: Ingestion, heir: Place) => void} */
export function confirmUndo(ingestion, heir) {
  fill("undo-what", ...introduce(ingestion));
  ask(undoing, ingestion.id, ingestion.board, heir);
}

/**
 * A button, for an arrow list, that withdraws one figure.
 * @param {Pick<Figure, "ingestion" | "country" | "name" | "year" | "value">} figure
 * @param {string} board
 * @param {Place} heir
 * @param {string | null} [warning] why the reader may be mistaken
 */
export function withdrawButton(figure, board, heir, warning) {
  const { ingestion, country, name, year, value } = figure;
  const what = `${name}, ${unitOf(board).exact(value)} (${year ?? "no year"})`;
  const path = `${ingestion}/figures/${country}/${year ?? "none"}`;
  const confirm = () => {
    byId("undo-what").replaceChildren(el("b", what), ", of this ingestion:", introduceFigure(figure, board));
    ask(withdrawing, path, board, heir, warning);
  };
  return button("Withdraw", "link write", confirm, { tabindex: -1, "data-key": path, title: warning ?? "", "aria-label": `Withdraw ${what}` });
}
