// A wide dialog that shows the country or the ingestion that the view has open.

import { explain, mayPass } from "../connection/api.js";
import { byId, fill } from "./dom.js";
import { changeView, nameView, nothingOpen, view, watchView } from "./view.js";

const retryTime = 2000;
const firstRows = 20;

/** The longest list that the node gives. */
export const mostRows = 1000;

/**
 * @typedef {object} Content
 * @property {string} name
 * @property {boolean} hasMore whether its list goes on beyond the limit
 * @property {() => void} draw
 */

/**
 * Opens, loads and closes a dialog as the view changes, and returns the function that loads it again.
 * The dialog is "stale" while its content is not yet what the reader chose, and "blank" while there is none.
 * @param {"country" | "diff"} id of the dialog, and the part of the view that it shows. Its parts add "-name", "-summary", "-more" and "-rest".
 * @param {(keyof typeof view)[]} keys the other parts of the view that its content depends on
 * @param {(open: string, limit: number) => Promise<Content>} read
 */
export function watchPanel(id, keys, read) {
  const dialog = byId(id, HTMLDialogElement);
  let limit = firstRows;
  /** Counts the loads, so that a late reply cannot replace a newer one. */
  let loads = 0;

  /** @param {string} text */
  function tell(text) {
    fill(`${id}-summary`, text);
    dialog.classList.add("blank");
  }

  async function load() {
    const open = view[id];
    const own = ++loads;
    if (!open) return;
    try {
      const { name, hasMore, draw } = await read(open, limit);
      if (own !== loads) return;
      nameView(open, name);
      fill(`${id}-name`, name);
      byId(`${id}-more`).hidden = !hasMore || limit === mostRows;
      byId(`${id}-rest`).hidden = !hasMore || limit < mostRows;
      dialog.classList.remove("blank");
      draw();
    } catch (error) {
      if (own !== loads) return;
      tell(explain(error));
      if (mayPass(error)) setTimeout(() => own === loads && load(), retryTime);
    }
    dialog.classList.remove("stale");
  }

  function loadChoice(rows = firstRows) {
    limit = Math.min(mostRows, rows);
    dialog.classList.add("stale");
    load();
  }

  watchView([id], () => {
    if (!view[id]) return dialog.close();
    fill(`${id}-name`, view[id]);
    tell("Loading…");
    dialog.showModal();
  });
  watchView([id, ...keys], loadChoice);
  byId(`${id}-more`).onclick = () => loadChoice(4 * limit);
  dialog.onclose = () => {
    if (!dialog.open && view[id]) changeView(nothingOpen); // the event comes late, maybe after another opening
  };
  return load;
}
