// Keeps the bearer token for the life of the tab, and asks for it.

import { byId } from "./dom.js";

const dialog = byId("unlock", HTMLDialogElement);
const input = byId("token", HTMLInputElement);

/** @type {Storage | undefined} */
let storage;
try {
  storage = sessionStorage;
} catch {
  // A browser that blocks storage asks again after a reload.
}
const key = "gdprank-token";
let token = storage?.getItem(key) ?? "";

/** The Authorization header, or "" without a token. A header is bytes, so other characters go as UTF-8. */
export const authorization = () => token && `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;

/** @type {Promise<boolean> | undefined} */
let answer;

/**
 * Asks once, however many requests were refused, and resolves to whether a token was given.
 * @param {boolean} optional whether the page is of any use without one
 */
export function askForToken(optional) {
  answer ??= new Promise((resolve) => {
    byId("token-refused").textContent = token && "The node refused that token.";
    byId("no-token").hidden = !optional;
    dialog.returnValue = "";
    dialog.showModal();
    dialog.onclose = () => {
      const given = dialog.returnValue === "given";
      if (given) {
        token = input.value.trim();
        storage?.setItem(key, token);
      }
      input.value = "";
      byId("forget-token").hidden = !token;
      answer = undefined;
      resolve(given);
    };
  });
  return answer;
}

byId("no-token").onclick = () => dialog.close();
byId("forget-token").hidden = !token;
byId("forget-token").onclick = () => {
  storage?.removeItem(key);
  location.reload();
};
