// The fields of the upload dialog. Each is hidden until the file leaves its question open.

import { boardOf, boards, defaultBoard } from "../page/boards.js";
import { byId, fillMenu, valuesOf } from "../page/dom.js";

const typingTime = 400;
const longestNote = 125; // letters of up to four bytes, for a limit of 500
const form = byId("upload-options", HTMLFormElement);
const more = byId("all-options");
const labels = [...form.querySelectorAll("label")];
const boardMenu = byId("upload-board", HTMLSelectElement);
let typing = 0;

/** @param {HTMLLabelElement} label */
const nameOf = (label) => label.control?.getAttribute("name") ?? "";

export const chosenOptions = () => valuesOf(form);

/** What is wrong with an answer, or "". */
export const faultInOptions = () => form.querySelector(":invalid")?.getAttribute("data-rule") ?? "";

/**
 * Shows the fields of these options, and returns the first that is new. A field stays, so that an answer can be changed.
 * @param {string[]} names
 */
export function ask(...names) {
  const fresh = labels.filter((label) => label.hidden && names.includes(nameOf(label)));
  for (const label of fresh) label.hidden = false;
  return fresh[0]?.control;
}

/** Like ask, and goes to the first new field, unless the reader is in another: a reply may come between two keys. @param {string[]} names */
export function askFirst(names) {
  const first = ask(...names);
  const answering = labels.some((label) => !label.hidden && label.control === document.activeElement);
  if (!answering) first?.focus({ preventScroll: true });
}

/** Hides a field that would do nothing, unless it has an answer. @param {string} name */
export function dropQuestion(name) {
  for (const label of labels) if (nameOf(label) === name && !chosenOptions()[name]) label.hidden = true;
}

/** @param {string[]} columns */
export const offerColumns = (columns) => fillMenu(byId("upload-column", HTMLSelectElement), [["", "Choose…"], ...columns], "");

/** Lists first the boards that would take the file. @param {string[]} fitting */
export function offerBoards(fitting, chosen = boardMenu.value) {
  const ids = new Set([...fitting, ...boards.map(({ id }) => id)]);
  const label = (/** @type {string} */ id) => `${boardOf(id).title}${fitting.includes(id) ? " (suggested)" : ""}`;
  fillMenu(boardMenu, [...ids].map((id) => [id, label(id)]), chosen);
}

/** Answers as the reader would have in the menu. @param {string} id */
export function answerBoard(id) {
  boardMenu.value = id;
  boardMenu.focus({ preventScroll: true });
  boardMenu.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @type {(fileName: string, board: string) => void} */
export function resetOptions(fileName, board) {
  clearTimeout(typing);
  form.reset();
  offerColumns([]);
  for (const label of labels) label.hidden = true;
  more.hidden = false;
  byId("upload-note", HTMLInputElement).value = [...fileName].slice(0, longestNote).join("");
  offerBoards([], board);
  if (board !== defaultBoard) ask("board");
}

/**
 * @param {() => void} onEdit called at once
 * @param {() => void} onRest called when the typing pauses
 */
export function watchOptions(onEdit, onRest) {
  form.addEventListener("input", (event) => {
    onEdit();
    clearTimeout(typing);
    typing = setTimeout(onRest, event instanceof InputEvent ? typingTime : 0);
  });
}

form.addEventListener("submit", (event) => event.preventDefault());
more.onclick = () => {
  ask("board", "unit", "year", "as_of", "source", "note")?.focus();
  more.hidden = true;
};
