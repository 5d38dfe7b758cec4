// Keeps the bearer token for the life of the tab, and asks for it.

import { byId } from "../page/dom.js";
import { keptText } from "./storage.js";

const dialog = byId("unlock", HTMLDialogElement);
const input = byId("token", HTMLInputElement);
const forget = byId("forget-token");
const token = keptText("gdprank-token");

/** The token under which this page read what it shows. */
let shownWith = token.get();

/** The Authorization header, or "" without a token. A header is bytes, so other characters go as UTF-8. */
export const authorization = () => token.get() && `Bearer ${String.fromCharCode(...new TextEncoder().encode(token.get()))}`;

/** @param {string} text */
function keep(text) {
  token.set(text);
  shownWith = text;
  forget.hidden = !text;
}

/** @type {Promise<boolean> | undefined} */
let answer;

/**
 * Drops the token that the node refused and asks for another, once however many requests were refused.
 * It resolves to whether one was given.
 * @param {boolean} optional whether the page is of any use without one
 * @param {boolean} readsOnly whether the token is good for reads, and so is kept meanwhile
 */
export function askForToken(optional, readsOnly) {
  answer ??= new Promise((resolve) => {
    byId("token-refused").textContent = token.get() && (readsOnly ? "That token may only read. Give one that may write." : "The node refused that token.");
    if (!readsOnly) keep("");
    byId("no-token").hidden = !optional;
    dialog.returnValue = "";
    dialog.showModal();
    dialog.onclose = () => {
      const given = dialog.returnValue === "given";
      if (given) keep(input.value.trim());
      input.value = "";
      answer = undefined;
      resolve(given);
    };
  });
  return answer;
}

byId("no-token").onclick = () => dialog.close();
forget.hidden = !shownWith;
forget.onclick = () => {
  keep("");
  location.reload();
};

// Back can bring a page out of the browser's cache, with all that it read under a token that is now forgotten.
addEventListener("pageshow", () => {
  if (shownWith !== token.get()) location.reload();
});
