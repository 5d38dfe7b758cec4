// Asks before an ingestion is undone or one of its figures withdrawn, does it, and says what came of it.

import { explain, findIngestion, leavesDoubt, retract, withdraw } from "../connection/api.js";
import { boardOf, unitOf } from "../page/boards.js";
import { whileBusy } from "../page/dialogs.js";
import { byId, el, fill, say } from "../page/dom.js";
import { contentOf, day, moment, sourceOf } from "../page/words.js";
import { reportUndone } from "../write/effect.js";

const dialog = byId("undo", HTMLDialogElement);
const progress = byId("undo-progress");

const undoing = {
  title: "Undo this ingestion?",
  effect: "Every node drops it for good, with any copy of the same release, and each country falls back to its best remaining figure. To have the figures back, send them again.",
  button: "Undo it",
  underWay: "Undoing…",
  done: "undone",
  doneTitle: "This ingestion is undone",
};

/** @type {typeof undoing} */
const withdrawing = {
  title: "Withdraw this figure?",
  effect: "Every node drops it for good, and the best remaining figure for that country and year takes its place. The rest of its ingestion stands.",
  button: "Withdraw it",
  underWay: "Withdrawing…",
  done: "withdrawn",
  doneTitle: "This figure is withdrawn",
};

/**
 * @param {typeof undoing} words
 * @param {() => Promise<Undone>} act
 * @param {import("../page/boards.js").Unit} unit
 * @param {HTMLElement} heir takes the focus from the button that asked, which the act removes
 * @param {string} warning
 */
function ask(words, act, unit, heir, warning = "") {
  fill(byId("undo-warning"), warning);
  fill(byId("undo-title"), words.title);
  fill(byId("undo-effect"), words.effect);
  fill(byId("retract"), words.button);
  fill(byId("keep"), "Keep it");
  say(progress, "", "");
  fill(byId("undo-outcome"));
  byId("retract").hidden = false;
  dialog.onclose = null;
  byId("retract").onclick = async () => {
    say(progress, "busy", words.underWay);
    try {
      const undone = await whileBusy(dialog, act());
      fill(byId("undo-title"), words.doneTitle);
      for (const id of ["undo-warning", "undo-effect"]) fill(byId(id));
      say(progress, "", "");
      fill(byId("undo-outcome"), ...reportUndone(undone, unit));
      byId("retract").hidden = true;
      fill(byId("keep"), "Close");
      byId("keep").focus();
      dialog.onclose = () => heir.focus({ preventScroll: true });
    } catch (error) {
      if (!leavesDoubt(error)) return say(progress, "bad", explain(error));
      say(progress, "warn", `${explain(error)} It may or may not be ${words.done}. Trying again is safe.`);
      fill(byId("keep"), "Close"); // keeping it can no longer be promised
    }
  };
  dialog.showModal();
}

/** What an ingestion holds, whose it is and when it came. @param {Ingestion} ingestion */
export function describeIngestion(ingestion) {
  const { board, first, stamp, as_of: published } = ingestion;
  const origin = first?.source ? ` from ${sourceOf(first)}` : `, with no stated source${published ? `, published ${day(published)}` : ""}`;
  return `${contentOf(ingestion)}: ${boardOf(board).title}${origin}${stamp ? `, received ${moment(stamp)}` : ""}.`;
}

/** Its file's name, above its description. @param {Ingestion} ingestion */
const introduce = (ingestion) => [ingestion.note ? el("b", {}, ingestion.note, el("br")) : "", describeIngestion(ingestion)];

/** Names an ingestion by its id, and in full as soon as the node has answered. @param {string} id */
function introduceById(id) {
  const place = el("span", {}, `${id}.`);
  findIngestion(id).then((ingestion) => ingestion && fill(place, ...introduce(ingestion)));
  return place;
}

/** @type {(ingestion: Ingestion, heir: HTMLElement) => void} */
export function confirmUndo(ingestion, heir) {
  fill(byId("undo-what"), ...introduce(ingestion));
  ask(undoing, () => retract(ingestion.id), unitOf(ingestion.board), heir);
}

/**
 * A button, for an ArrowList, that withdraws one figure.
 * @param {Pick<Figure, "ingestion" | "country" | "name" | "year" | "value">} figure
 * @param {import("../page/boards.js").Unit} unit
 * @param {HTMLElement} heir
 * @param {string} warning why the reader may be mistaken
 */
export function withdrawButton({ ingestion, country, name, year, value }, unit, heir, warning = "") {
  const what = `${name}, ${unit.exact(value)} (${year ?? "no year"})`;
  const key = `${ingestion}/${country}/${year}`;
  const button = el("button", { class: "link write", tabindex: -1, "data-key": key, title: warning, "aria-label": `Withdraw ${what}` }, "Withdraw");
  button.onclick = () => {
    byId("undo-what").replaceChildren(el("b", {}, what), ", of this ingestion:", el("br"), introduceById(ingestion));
    ask(withdrawing, () => withdraw(ingestion, country, year), unit, heir, warning);
  };
  return button;
}
