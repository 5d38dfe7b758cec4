// The recent ingestions. Each opens its diff, and can be undone.

import { read } from "../connection/api.js";
import { ArrowList } from "../page/arrows.js";
import { boardOf } from "../page/boards.js";
import { button, byId, el, fill, table } from "../page/dom.js";
import { diffLink } from "../page/view.js";
import { contentOf, count, isUndone, moment, nameOf, sourceOf, span } from "../page/words.js";
import { confirmUndo } from "./undo.js";

const mostIngestions = 1000;
const place = byId("ingestions");
const buttons = new ArrowList(place, "a, button");
let limit = 6;

/** @param {Ingestion} ingestion */
function undoButton(ingestion) {
  if (isUndone(ingestion)) return el("span", { class: "quiet" }, "Undone");
  const attributes = { tabindex: -1, "data-key": ingestion.id, "aria-label": `Undo ${nameOf(ingestion)}` };
  return button("Undo", "link", () => confirmUndo(ingestion, place), attributes);
}

/** Its name, and below that what the name leaves unsaid. @param {Ingestion} ingestion */
function content(ingestion) {
  const { id, board, note, accepted, withdrawn } = ingestion;
  const undone = isUndone(ingestion);
  const facts = [
    boardOf(board).title,
    note && contentOf(ingestion),
    accepted > 1 && span(ingestion.first_year, ingestion.last_year),
    withdrawn && !undone && `${count(withdrawn, "figure")} withdrawn`,
  ];
  return el("span", {}, diffLink(id, el(undone ? "s" : "span", {}, nameOf(ingestion))), el("small", {}, facts.filter(Boolean).join(" · ")));
}

export async function loadIngestions() {
  /** @type {{ingestions: Ingestion[], next?: string}} */
  const { ingestions, next } = await read("ingestions", { limit });
  byId("older-ingestions").hidden = !next || limit >= mostIngestions;
  const list = table("Recent ingestions", ingestions, [
    ["Received", ({ stamp }) => (stamp ? moment(stamp) : ""), "date roomy"],
    ["Content", content, "text"],
    ["Source and release", ({ first, id }) => el("span", {}, first ? sourceOf(first) : "", el("small", {}, el("code", {}, id))), "text"],
    ["Undo", undoButton, "number slim"],
  ]);
  buttons.redraw(() => fill(place, ingestions.length === 0 ? el("p", { class: "quiet" }, "None yet.") : list));
}

byId("older-ingestions").onclick = () => {
  limit = Math.min(mostIngestions, 4 * limit);
  loadIngestions().catch(() => {}); // the button stays, and the banner tells of a lost connection
};
