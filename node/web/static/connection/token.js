// Keeps the bearer token for the life of the tab, and asks for it.

import { byId, fill } from "../page/dom.js";
import { tabStorage } from "./storage.js";

const dialog = byId("unlock", HTMLDialogElement);
const input = byId("token", HTMLInputElement);
const forget = byId("forget-token");
/** It is read afresh each time, since another page may have changed it. */
const token = () => tabStorage["gdprank-token"] ?? "";

/** The token under which this page read what it shows. */
let shownWith = token();

/** The Authorization header, or "" without a token. A header is bytes, so other characters go as UTF-8. */
export const authorization = () => token() && `Bearer ${String.fromCharCode(...new TextEncoder().encode(token()))}`;

/** @param {string} text */
function keep(text) {
  if (text) tabStorage["gdprank-token"] = text;
  else delete tabStorage["gdprank-token"];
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
    fill("token-refused", token() && (readsOnly ? "That token may only read. Give one that may write." : "The node refused that token."));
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
  if (shownWith !== token()) location.reload();
});
