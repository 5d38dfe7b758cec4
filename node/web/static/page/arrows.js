// Makes a long list one stop for the Tab key, with the arrow keys to move within it.

import { byId, focus } from "./dom.js";

/**
 * Returns the function through which to change the list. It keeps the focus with its item or, if that one leaves, gives
 * it to the one in its place.
 * @param {string} id of the list, which takes the focus if it runs empty
 * @param {string} selector finds the items, each with a data-key and a tabindex of -1
 * @returns {(draw: () => void) => void}
 */
export function arrowList(id, selector) {
  const list = byId(id);
  const items = () => /** @type {HTMLElement[]} */ ([...list.querySelectorAll(selector)]);
  /** The item that Tab stops at. @type {HTMLElement | undefined} */
  let stop;

  /** @param {HTMLElement} [item] */
  function stopAt(item) {
    if (stop) stop.tabIndex = -1;
    if (item) item.tabIndex = 0;
    stop = item;
  }

  /** Up and down keep to links or to buttons. Left and right go between the two within a row. @type {(from: HTMLElement, key: string) => HTMLElement | undefined} */
  function neighbour(from, key) {
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const line = items().filter((item) => (sideways ? item.closest("tr, li")?.contains(from) : from === list || item.tagName === from.tagName));
    const place = line.indexOf(from);
    return line[sideways ? place + sideways : ({ ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: line.length - 1 }[key] ?? -1)];
  }

  list.addEventListener("focusin", ({ target }) => stopAt(items().find((item) => item === target) ?? stop));
  list.onkeydown = (event) => {
    const next = neighbour(/** @type {HTMLElement} */ (event.target), event.key);
    if (!next || event.altKey) return; // Alt and an arrow is the browser's Back
    event.preventDefault();
    next.focus();
  };

  return (draw) => {
    const place = items().findIndex((item) => item === document.activeElement);
    const key = stop?.dataset.key;
    stopAt(); // so that an unchanged list is equal to a new one
    draw();
    const drawn = items();
    if (place < 0) return stopAt(drawn[0]);
    stopAt(drawn.find((item) => item.dataset.key === key) ?? drawn[place] ?? drawn.at(-1));
    focus(stop ?? list);
  };
}
