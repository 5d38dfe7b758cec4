// A field that finds a country by its name, any name that the node knows for it, or its code.

import { explain, problemOf, read } from "../connection/api.js";
import { graceTime } from "../connection/connection.js";
import { byId, el, fill } from "./dom.js";
import { view } from "./view.js";

/** The countries of the board in view, which every such field suggests. @type {Row[]} */
let suggested = [];

async function suggest() {
  /** @type {Ranking | undefined} */
  const all = await read("ranking", { board: view.board, top: "all" }).catch(() => undefined); // a name can be typed all the same
  suggested = all?.ranking.toSorted((a, b) => a.name.localeCompare(b.name)) ?? [];
  fill(byId("country-names"), ...suggested.map(({ name }) => el("option", { value: name })));
}

/** Resolves to a country's code. The start of a name will do if no other has it. @param {string} text */
async function find(text) {
  try {
    /** @type {Country} */
    const { country } = await read(`countries/${encodeURIComponent(text)}`);
    return country;
  } catch (error) {
    const [only, other] = suggested.filter(({ name }) => name.toLowerCase().startsWith(text.toLowerCase()));
    if (only && !other && problemOf(error)?.status === 404) return only.country;
    throw error;
  }
}

/**
 * @param {string} id of a form with one field. The element whose id adds "-failure" says why nothing was found,
 *   and the one that adds "-waiting" that the node is slow.
 * @param {(country: string) => void} onFound
 */
export function watchSearch(id, onFound) {
  const form = byId(id, HTMLFormElement);
  const field = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const failure = byId(`${id}-failure`);
  const waiting = byId(`${id}-waiting`);
  /** Counts the searches that have ended, so that a late reply cannot act on one that the reader has left. */
  let ended = 0;
  let grace = 0;

  function endSearch() {
    ended++;
    clearTimeout(grace);
    fill(waiting);
    fill(failure);
  }

  field.onfocus = suggest;
  field.oninput = (event) => {
    endSearch();
    const typed = event instanceof InputEvent && event.inputType !== "insertReplacementText";
    if (!typed) form.requestSubmit(); // a suggestion was chosen
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = field.value.trim();
    if (!/\p{L}/u.test(text)) return;
    endSearch();
    const search = ended;
    grace = setTimeout(() => fill(waiting, `Waiting for the node to find “${text}”…`), graceTime);
    try {
      const country = await find(text);
      if (search !== ended) return;
      endSearch();
      form.reset();
      onFound(country);
    } catch (error) {
      if (search !== ended) return;
      endSearch();
      fill(failure, explain(error));
    }
  };
}
