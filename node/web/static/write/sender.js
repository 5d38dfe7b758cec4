// Sends writes, each under an id of its own, and says what came of them. One that goes unanswered waits at the top of
// the page, even after a reload, until the node is found to hold it, or the user sends it again under that id or discards it.

import { change, explain, findIngestion, leavesDoubt, mayPass, nodeTime, problemOf } from "../connection/api.js";
import { confirmUndo } from "../ingestions/undo.js";
import { unitOf } from "../page/boards.js";
import { button, byId, el, fill, focus, say, withAttributes } from "../page/dom.js";
import { contentOf, count, isUndone } from "../page/words.js";
import { forget, keep, keptAttempts } from "./kept.js";
import { named, reportEffect, reportRefusal } from "./report.js";

/**
 * @typedef {object} Write
 * @property {string} subject a file's name, or a figure as it was typed
 * @property {Blob} body
 * @property {import("../connection/api.js").Query} options
 */

/** @typedef {Write & {id: string, since: string | null}} Attempt since is the node's time at the first try */

/**
 * What came of a write.
 * @typedef {object} Outcome
 * @property {"stored" | "held" | "unanswered" | "refused"} kind held is a release that the node had already
 * @property {import("../page/dom.js").Tone} tone
 * @property {string} text
 * @property {import("../page/dom.js").Child} [details]
 * @property {string} [id] of the user's own write, if it is stored or may be
 * @property {Problem} [problem]
 * @property {{label: string, write: Write}} [offer] a way on
 */

/** @type {Notice[]} */
const notices = [];

export const refreshNotices = () => Promise.all(notices.map((notice) => notice.refresh()));

/** Says what came of a write, and keeps that true when the write is undone or turns out to have arrived. */
export class Notice {
  #text = withAttributes(el("p"), { role: "status" });
  #withdrawn = el("div.warn.withdrawn");
  #details = el("div");
  #choices = el("div.choices");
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
    if (this.#box.matches(":focus-within")) focus(this.#box);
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
    const { kind, tone, text, details, id } = outcome;
    this.clear();
    this.#outcome = outcome;
    say(this.#text, tone, text);
    fill(this.#details, details);
    const dismiss = button(kind === "unanswered" ? "Discard" : "Dismiss", "link dismiss", async () => {
      if (id) await forget(id);
      this.clear();
    });
    fill(this.#choices, offer && button(offer[0], "offer", offer[1]), dismiss);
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
    fill(this.#withdrawn, ingestion.withdrawn && `${count(ingestion.withdrawn, "figure has", "figures have")} been withdrawn since.`);
    if (!this.#choices.querySelector(".undo")) this.#choices.prepend(button("Undo", "link undo", () => confirmUndo(ingestion, this.#box)));
  }
}

/** An id that sorts by time, as the node's own do. */
const newId = () => [Date.now(), ...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");

/** @type {<W extends Write>(write: W) => W} */
export const forced = (write) => ({ ...write, options: { ...write.options, force: "true" } });

/**
 * The outcome for a release that the node holds.
 * @param {string} id
 * @param {number} [withdrawn] how many of its figures are
 * @returns {Outcome}
 */
export function held(id, withdrawn) {
  const remark = withdrawn ? ` ${count(withdrawn, "figure stays", "figures stay")} withdrawn. To restore one, send it as a single figure, with its year and source.` : "";
  const text = `The node already holds this release. There is nothing to store.${remark}`;
  return { kind: "held", tone: withdrawn ? "warn" : "", text, details: el("p.quiet", "It came as ", named(id), ".") };
}

/** @type {(write: Write, id: string, since: string | null) => Promise<Outcome>} */
async function put(write, id, since) {
  const { subject, body, options } = write;
  const unit = unitOf(options.board);
  try {
    /** @type {Receipt} */
    const receipt = await change("PUT", id, { ...options, unless_changed_since: since }, body);
    const { superseded, accepted } = receipt;
    const loss = superseded ? ` ${count(superseded, "figure loses", "figures lose")} to what the cluster holds, such as a later release.` : "";
    const text = `Stored ${count(accepted, "figure")} from ${subject}.${loss}`;
    return { kind: "stored", tone: loss ? "warn" : "good", text, id, details: reportEffect(receipt, unit) };
  } catch (error) {
    const problem = problemOf(error);
    if (problem?.held_as) return held(problem.held_as);
    const kind = leavesDoubt(error) ? "unanswered" : "refused";
    const refusal = /** @type {const} */ ({ kind, text: explain(error), problem, details: reportRefusal(problem, unit) });
    if (problem?.needs?.includes("force")) return { ...refusal, tone: "warn", offer: { label: "Store anyway", write: forced(write) } };
    return { ...refusal, tone: "bad", offer: mayPass(error) ? { label: "Try again", write } : undefined };
  }
}

/** Sends a new write. If it goes unanswered, its form has no more to say of it. @param {Write} write */
export async function send(write) {
  const attempt = { ...write, id: newId(), since: nodeTime().toISOString() };
  await keep(attempt);
  const outcome = await put(write, attempt.id, null);
  if (outcome.kind === "unanswered") showUnanswered(attempt);
  else await forget(attempt.id);
  return outcome;
}

/** @param {Attempt} attempt */
function showUnanswered(attempt) {
  const { id, subject } = attempt;
  const notice = new Notice(byId("unanswered").appendChild(withAttributes(el("div.notice"), { tabindex: -1 })));
  const text = `The node did not answer when you sent ${subject}, so it may or may not be stored. With “Send again” it counts once.`;
  const unsettled = /** @type {const} */ ({ kind: "unanswered", tone: "warn", text, id });

  /** @param {Attempt} again */
  async function sendAgain(again) {
    notice.showProgress("Sending…");
    const outcome = await put(again, id, again.since);
    if (outcome.kind === "stored" || outcome.kind === "held") {
      await forget(id);
      return notice.show(outcome);
    }
    const overtaken = outcome.problem?.status === 412;
    const why = overtaken ? "It would replace figures that came in after your first try, and that may be corrections." : outcome.text;
    const next = { ...again, ...outcome.offer?.write, since: overtaken ? null : again.since };
    const label = overtaken || outcome.offer?.label === "Store anyway" ? "Store anyway" : "Send again";
    notice.show({ ...unsettled, details: el("div", el("p", why), outcome.details) }, [label, () => sendAgain(next)]);
  }

  notice.show(unsettled, ["Send again", () => sendAgain(attempt)]);
}

keptAttempts().then((attempts) => attempts?.forEach(showUnanswered));
