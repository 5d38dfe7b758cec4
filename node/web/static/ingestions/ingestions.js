// The recent ingestions. Each opens its diff, and can be undone.

import { read } from "../connection/api.js";
import { arrowList } from "../page/arrows.js";
import { boardOf } from "../page/boards.js";
import { button, byId, el, fill, table } from "../page/dom.js";
import { mostRows } from "../page/panel.js";
import { linkTo } from "../page/view.js";
import { contentOf, count, isUndone, joined, moment, nameOf, sourceOf, span } from "../page/words.js";
import { confirmUndo } from "./undo.js";

const redraw = arrowList("ingestions", "a, button");
let limit = 6;

/** @param {Ingestion} ingestion */
function undoButton(ingestion) {
  if (isUndone(ingestion)) return el("span.quiet", "Undone");
  const attributes = { tabindex: -1, "data-key": `undo/${ingestion.id}`, "aria-label": `Undo ${nameOf(ingestion)}` };
  return button("Undo", "link", () => confirmUndo(ingestion, "ingestions"), attributes);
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
  return el("span", linkTo("diff", id, el(undone ? "s" : "span", nameOf(ingestion))), el("small", joined(facts, " · ")));
}

export async function loadIngestions() {
  /** @type {{ingestions: Ingestion[], next?: string}} */
  const { ingestions, next } = await read("ingestions", { limit });
  byId("older-ingestions").hidden = !next || limit >= mostRows;
  const list = table("Recent ingestions", ingestions, (ingestion) => {
    const { id, stamp, first } = ingestion;
    return [
      ["Received", stamp && moment(stamp), "date roomy"],
      ["Content", content(ingestion), "text"],
      ["Source and release", el("span", first && sourceOf(first), el("small", el("code", id))), "text"],
      ["Undo", undoButton(ingestion), "number slim"],
    ];
  });
  redraw(() => fill("ingestions", list ?? el("p.quiet", "None yet.")));
}

byId("older-ingestions").onclick = () => {
  limit = Math.min(mostRows, 4 * limit);
  loadIngestions().catch(() => {}); // the button stays, and the banner tells of a lost connection
};
