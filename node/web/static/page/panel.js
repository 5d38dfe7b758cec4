// Loads the content of a wide dialog, and says so while that content is not yet what the reader chose.

import { explain, mayPass } from "../connection/api.js";
import { graceTime } from "../connection/connection.js";
import { fill } from "./dom.js";

const retryTime = 2000;
const [firstRows, mostRows] = [20, 1000];

export class Panel {
  /** How many rows its list asks for. */
  limit = firstRows;
  #dialog;
  #body;
  #read;
  /** Counts the loads, so that a late reply cannot replace a newer one. */
  #loads = 0;
  #grace = 0;

  /**
   * @param {HTMLDialogElement} dialog the element whose id adds "-name" is its heading, and the one that adds "-summary" tells of a failure
   * @param {HTMLElement} body is hidden while there is nothing to show
   * @param {() => Promise<(() => void) | undefined>} read asks the node, and resolves to what draws the answer, if the dialog is open
   */
  constructor(dialog, body, read) {
    this.#dialog = dialog;
    this.#body = body;
    this.#read = read;
  }

  /** @param {string} name stands in until it is loaded */
  open(name) {
    fill(`${this.#dialog.id}-name`, name);
    this.#tell("Loading…");
    this.#dialog.showModal();
  }

  /** @param {string} text */
  #tell(text) {
    fill(`${this.#dialog.id}-summary`, text);
    this.#body.hidden = true;
  }

  /** Whether its list can grow no longer. */
  get isFull() {
    return this.limit >= mostRows;
  }

  /** Loads it for a new choice. */
  loadChoice(limit = firstRows) {
    this.limit = limit;
    this.#grace ||= setTimeout(() => this.#dialog.classList.add("stale"), graceTime);
    this.load();
  }

  loadMore() {
    this.loadChoice(Math.min(mostRows, 4 * this.limit));
  }

  async load() {
    const load = ++this.#loads;
    try {
      const draw = await this.#read();
      if (load !== this.#loads) return;
      draw?.();
    } catch (error) {
      if (load !== this.#loads) return;
      this.#tell(explain(error));
      if (mayPass(error)) setTimeout(() => load === this.#loads && this.load(), retryTime);
    }
    clearTimeout(this.#grace);
    this.#grace = 0;
    this.#dialog.classList.remove("stale");
  }
}
