// Tells the reader of options in the address that the page does not use. A dialog covers the page, so it tells too.

import { fill } from "./dom.js";
import { list } from "./words.js";

/** @param {string[]} options none takes the notice away */
export function showUnused(options) {
  const quoted = list(options.map((option) => `“${option}”`));
  const text = `This page does not use ${quoted} in its address, and shows the figures without ${options.length > 1 ? "them" : "it"}.`;
  for (const place of document.querySelectorAll(".unused")) fill(place, options.length > 0 ? text : "");
}
