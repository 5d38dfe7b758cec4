// Says what came of a write, and keeps that true when the write is undone or turns out to have arrived.

import { findIngestion } from "../connection/api.js";
import { confirmUndo } from "../ingestions/undo.js";
import { button, el, fill, say } from "../page/dom.js";
import { contentOf, count, isUndone } from "../page/words.js";
import { forget } from "./kept.js";

/** @typedef {import("./sender.js").Outcome} Outcome */

/** @type {Notice[]} */
const notices = [];

export const refreshNotices = () => Promise.all(notices.map((notice) => notice.refresh()));

export class Notice {
  #text = el("p", { role: "status" });
  #withdrawn = el("div", { class: "warn withdrawn" });
  #details = el("div");
  #choices = el("div", { class: "choices" });
  #box;
  /** @type {Outcome | undefined} */
  #outcome;

  /** @param {HTMLElement} box */
  constructor(box) {
    this.#box = box;
    box.append(this.#text, this.#withdrawn, this.#details, this.#choices);
    notices.push(this);
  }

  /** The box takes the focus from a button that goes. */
  clear() {
    if (this.#box.matches(":focus-within")) this.#box.focus({ preventScroll: true });
    this.#outcome = undefined;
    for (const part of this.#box.children) fill(part);
  }

  /** @param {string} text */
  showProgress(text) {
    this.clear();
    say(this.#text, "busy", text);
  }

  /**
   * @param {Outcome} outcome
   * @param {[label: string, action: () => void]} [offer]
   */
  show(outcome, offer) {
    const { kind, tone, text, details = "", id } = outcome;
    this.clear();
    this.#outcome = outcome;
    say(this.#text, tone, text);
    fill(this.#details, details);
    const dismiss = button(kind === "unanswered" ? "Discard" : "Dismiss", "link dismiss", async () => {
      if (id) await forget(id);
      this.clear();
    });
    fill(this.#choices, offer ? button(offer[0], "offer", offer[1]) : "", dismiss);
    this.refresh();
  }

  withdrawOffer() {
    this.#choices.querySelector(".offer")?.remove();
  }

  /** Asks the node how the write stands now. */
  async refresh() {
    const outcome = this.#outcome;
    const ingestion = outcome?.id && (await findIngestion(outcome.id));
    if (!ingestion || outcome !== this.#outcome) return;
    if (outcome.kind === "unanswered") {
      forget(ingestion.id);
      return this.show({ kind: "stored", tone: "good", id: ingestion.id, text: `The node did not answer, but it did store ${contentOf(ingestion)}.` });
    }
    if (isUndone(ingestion)) return this.show({ kind: "stored", tone: "", text: `Undone: ${contentOf(ingestion)}.` });
    fill(this.#withdrawn, ingestion.withdrawn ? `${count(ingestion.withdrawn, "figure has", "figures have")} been withdrawn since.` : "");
    if (!this.#choices.querySelector(".undo")) this.#choices.prepend(button("Undo", "link undo", () => confirmUndo(ingestion, this.#box)));
  }
}
