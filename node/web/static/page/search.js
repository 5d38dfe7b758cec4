// A field that finds a country by its name, any name that the node knows for it, or its code.

import { explain, read, statusOf } from "../connection/api.js";
import { graceTime } from "../connection/connection.js";
import { boardOf, groups } from "./boards.js";
import { button, byId, el, fill } from "./dom.js";
import { view } from "./view.js";

/** The countries of the board in view, and the groups if it sums them, which every such field suggests. @type {Promise<{country: string, name: string}[]>} */
let suggested = Promise.resolve([]);

async function suggest() {
  /** @type {Ranking | undefined} */
  const all = await read("ranking", { board: view.board, year: "latest", top: "all" }).catch(() => undefined); // a name can be typed all the same
  const sums = boardOf(view.board).sums ? groups.map(({ name }) => ({ country: name, name })) : [];
  const rows = [...(all?.ranking ?? []).sort((a, b) => a.name.localeCompare(b.name)), ...sums];
  fill("country-names", ...rows.map(({ name }) => new Option("", name)));
  return rows;
}

/**
 * The country that the node knows by a text, or else those with a word that starts so. Three letters are more often the
 * start of a name than a code, unless they are capitals: "Chi" is not the Channel Islands.
 * @type {(text: string) => Promise<{country: string, name: string}[]>}
 */
async function find(text) {
  const matches = (await suggested).filter(({ name }) => ` ${name}`.toLowerCase().includes(` ${text.toLowerCase()}`));
  if (matches.length > 0 && text.length === 3 && text !== text.toUpperCase()) return matches;
  try {
    return [await read(`countries/${encodeURIComponent(text)}`)];
  } catch (error) {
    if (matches.length > 0 && statusOf(error) === 404) return matches;
    throw error;
  }
}

/**
 * @param {string} id of a form with one field. The element whose id adds "-failure" says why nothing was found, or lists several matches,
 *   and the one that adds "-waiting" that the node is slow.
 * @param {(country: string) => void} onFound
 */
export function watchSearch(id, onFound) {
  const form = byId(id, HTMLFormElement);
  const field = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  /** Counts the searches that have ended, so that a late reply cannot act on one that the reader has left. */
  let ended = 0;
  let grace = 0;

  /** @param {import("./dom.js").Child} [remark] */
  function endSearch(remark) {
    ended++;
    clearTimeout(grace);
    fill(`${id}-waiting`);
    fill(`${id}-failure`, remark);
  }

  /** @param {string} country */
  function choose(country) {
    endSearch();
    form.reset();
    field.focus();
    onFound(country);
  }

  field.onfocus = () => (suggested = suggest());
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
    grace = setTimeout(() => fill(`${id}-waiting`, `Waiting for the node to find “${text}”…`), graceTime);
    const found = await find(text).catch(explain);
    if (search !== ended) return;
    if (typeof found === "string") return endSearch(found);
    if (found.length === 1 && found[0]) return choose(found[0].country);
    endSearch(el("span.choices.quiet", "Which one?", ...found.map(({ country, name }) => button(name, "link", () => choose(country)))));
  };
}
