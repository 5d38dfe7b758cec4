// Keeps a dialog from offering a choice that cannot be honoured.

import { focus } from "./dom.js";

/**
 * Holds a dialog open, with its controls off, while a request that cannot be called back is under way.
 * @template T
 * @param {HTMLDialogElement} dialog its content is in one fieldset
 * @param {Promise<T>} request
 */
export async function whileBusy(dialog, request) {
  const focused = document.activeElement;
  const controls = /** @type {HTMLFieldSetElement} */ (dialog.firstElementChild);
  const reopen = () => dialog.showModal();
  controls.disabled = true;
  dialog.ariaBusy = "true";
  dialog.setAttribute("closedby", "none");
  dialog.addEventListener("close", reopen); // a browser that does not know closedby lets Escape close the dialog
  try {
    return await request;
  } finally {
    dialog.removeEventListener("close", reopen);
    dialog.removeAttribute("closedby");
    dialog.ariaBusy = null;
    controls.disabled = false;
    focus(focused);
  }
}

/** What the first click of a double click was on, and what that said. @type {[Element | null, string | undefined]} */
let firstClick = [null, ""];

// The second click of a double click must not act on whatever the first one put under the pointer.
document.addEventListener(
  "click",
  (event) => {
    const control = /** @type {Element} */ (event.target).closest("a, button");
    if (event.detail === 1) firstClick = [control, control?.textContent];
    if (event.detail < 2 || !control) return;
    if (control === firstClick[0] && (control.textContent === firstClick[1] || !control.closest("dialog"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
