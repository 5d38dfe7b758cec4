// The recent ingestions, and their undo.

import { explain, read, retract } from "./api.js";
import { byId, el, fill, table } from "./dom.js";
import { count, describe, moment, sourceOf } from "./words.js";

const mostIngestions = 1000;
const dialog = byId("undo", HTMLDialogElement);
let limit = 6;

/** @param {Ingestion} ingestion */
const contentOf = ({ accepted, first }) => (accepted === 1 && first ? describe(first) : count(accepted, "figure"));

/** @param {Ingestion} ingestion */
function undoButton(ingestion) {
  if (ingestion.retracted) return el("span", { class: "quiet" }, "Undone");
  const button = el("button", { class: "link", "data-key": ingestion.id, "aria-label": `Undo ${contentOf(ingestion)}` }, "Undo");
  button.onclick = () => confirmUndo(ingestion);
  return button;
}

export async function loadIngestions() {
  /** @type {{ingestions: Ingestion[], next?: string}} */
  const { ingestions, next } = await read("ingestions", { limit });
  byId("older-ingestions").hidden = !next || limit >= mostIngestions;
  fill(byId("ingestions"), ingestions.length === 0 ? el("p", { class: "quiet" }, "None yet.") : table("Recent ingestions", ingestions, [
    ["Received", ({ stamp }) => (stamp ? moment(stamp) : ""), "date roomy"],
    ["Content", (ingestion) => el(ingestion.retracted ? "s" : "span", {}, contentOf(ingestion))],
    ["Source", ({ first }) => (first ? sourceOf(first) : ""), "text"],
    ["Id", ({ id }) => el("code", {}, id), "id slim roomy"],
    ["Undo", undoButton, "number slim"],
  ]));
}

/** @param {Ingestion} ingestion */
function confirmUndo(ingestion) {
  const { id, first, stamp } = ingestion;
  const origin = `${first?.source ? ` from ${sourceOf(first)}` : ""}${stamp ? `, received ${moment(stamp)}` : ""}.`;
  fill(byId("undo-what"), el("b", {}, contentOf(ingestion)), origin);
  fill(byId("undo-failure"));
  byId("retract").onclick = async () => {
    try {
      await retract(id);
      dialog.close();
      byId("ingestions").focus({ preventScroll: true }); // the button that had the focus is about to go
    } catch (error) {
      fill(byId("undo-failure"), explain(error));
    }
  };
  dialog.showModal();
}

byId("older-ingestions").onclick = () => {
  limit = Math.min(mostIngestions, 4 * limit);
  loadIngestions().catch(() => {}); // the button stays, and the banner tells of a lost connection
};
