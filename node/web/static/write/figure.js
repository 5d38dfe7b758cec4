// The form that sends one figure, to the board in view.

import { rewordForFigure } from "../connection/advice.js";
import { findIngestion } from "../connection/api.js";
import { boardOf, defaultBoard, seriesOf } from "../page/boards.js";
import { byId, fill, valuesOf } from "../page/dom.js";
import { view, watchView } from "../page/view.js";
import { contentOf } from "../page/words.js";
import { Notice, send } from "./sender.js";

const form = byId("figure", HTMLFormElement);
const valueField = byId("figure-value", HTMLInputElement);
const notice = new Notice(byId("figure-outcome"));

/** @param {boolean} on */
function setSending(on) {
  byId("send").ariaDisabled = String(on); // unlike disabled, these keep the focus
  for (const input of form.querySelectorAll("input")) input.readOnly = on;
}

/**
 * @param {import("./sender.js").Write} write
 * @param {string} typed the value as it was typed
 */
async function sendFigure(write, typed) {
  setSending(true);
  notice.showProgress("Sending…");
  const outcome = await send(write);
  const { kind, id, problem, offer } = outcome;
  const stored = id && (await findIngestion(id)); // what the node understood, which shows a forgotten "trillion"
  if (stored) outcome.text = outcome.text.replace(`1 figure from ${write.subject}`, () => contentOf(stored));
  if (problem) outcome.text = rewordForFigure(problem, typed);
  if (kind !== "refused") form.reset();
  setSending(false);
  if (kind === "unanswered") return notice.clear();
  notice.show(outcome, offer && [offer.label, () => sendFigure(offer.write, typed)]);
  byId("figure-outcome").scrollIntoView({ block: "nearest" });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (valueField.readOnly) return; // it is being sent
  const { year, ...figure } = valuesOf(form);
  const body = new Blob([JSON.stringify({ ...figure, year: year && Number(year) })]);
  sendFigure({ subject: `“${figure.country}, ${figure.value}”`, body, options: { board: view.board } }, figure.value ?? "");
});

// An offer is to send what the form held to the board in view, so an edit or another board ends it.
form.addEventListener("input", () => notice.withdrawOffer());
watchView(["board"], () => notice.withdrawOffer());

function labelValue() {
  const board = boardOf(view.board);
  fill("figure-series", seriesOf(board));
  valueField.placeholder = board.id === defaultBoard ? "4.46 trillion" : "";
}

watchView(["board"], labelValue);
addEventListener("boards", labelValue);
