// Sends a form's writes so that a lost reply never makes two of one.
//
// A write is noted in the browser's storage before it goes, and the note stays until the node says what became of it.
// Meanwhile the form's next write, edited or not, goes under the same id, of which the node takes only one.

import { explain, ingest, leavesDoubt, mayPass, nodeTime, problemOf } from "../connection/api.js";
import { keptText } from "../connection/storage.js";
import { unitOf } from "../page/boards.js";
import { count } from "../page/words.js";
import { reportCompared, reportEffect } from "./effect.js";

/**
 * @typedef {object} Write
 * @property {string} subject a file's name, or "the figure for Peru"; it stays the same when an option is edited
 * @property {Blob} body
 * @property {import("../connection/api.js").Query} options
 * @property {boolean} [overrule] whether it may replace figures that came after its first try
 */

/**
 * @typedef {object} Unanswered
 * @property {string} id
 * @property {string[]} subjects of all that went under the id
 * @property {string} since the node's time at the first try
 * @property {boolean} [seen] whether the user has had word of it, so that it holds up no other subject
 */

/**
 * What came of a write.
 * @typedef {object} Outcome
 * @property {"stored" | "held" | "unanswered" | "refused"} kind held is a release that the node had already
 * @property {import("../page/dom.js").Tone} tone
 * @property {string} text of a stored write, only what there is to add to "Stored"
 * @property {import("../page/dom.js").Child} [details]
 * @property {string} [id] of the user's own write, if it is stored or may be
 * @property {Receipt} [receipt]
 * @property {Problem} [problem]
 * @property {{label: string, write: Write}} [offer] a way on
 */

const idLetters = "234567abcdefghijklmnopqrstuvwxyz";

/** An id in the node's own form, which sorts by time: microseconds in 11 letters, and 9 random ones. */
function newId() {
  const time = [...(nodeTime().getTime() * 1000).toString(32).padStart(11, "0")].map((digit) => parseInt(digit, 32));
  return [...time, ...crypto.getRandomValues(new Uint8Array(9))].map((n) => idLetters[n % 32]).join("");
}

/** @param {Unanswered} unanswered */
export const subjectOf = ({ subjects }) => subjects.join(" or ");

/** @param {Write} write @returns {Write} */
export const forced = (write) => ({ ...write, options: { ...write.options, force: "true" } });

export class Sender {
  #note;

  /** @param {string} form */
  constructor(form) {
    this.#note = keptText("localStorage", `gdprank-unanswered-${form}`);
  }

  /** @returns {Unanswered | undefined} */
  get unanswered() {
    const text = this.#note.get();
    return text ? JSON.parse(text) : undefined;
  }

  set unanswered(write) {
    this.#note.set(write ? JSON.stringify(write) : "");
  }

  /** The unanswered write whose id a write of this subject takes over. @param {string} subject */
  earlier(subject) {
    const { unanswered } = this;
    return unanswered?.seen && !unanswered.subjects.includes(subject) ? undefined : unanswered;
  }

  /** What must be said in place of "nothing is stored", or "" if that is true. @param {string} subject */
  caveat(subject) {
    const earlier = this.earlier(subject);
    return earlier ? `An earlier try to store ${subjectOf(earlier)} went unanswered, and may have arrived.` : "";
  }

  /** Takes note that the user has had word of a write. @param {string} id */
  markSeen(id) {
    const { unanswered } = this;
    if (unanswered?.id === id) this.unanswered = { ...unanswered, seen: true };
  }

  /**
   * The outcome for a release that the node holds. It is the user's to undo only if an unanswered try stored it.
   * @param {string} id
   * @param {number} [withdrawn] how many of its figures are
   * @returns {Outcome}
   */
  held(id, withdrawn = 0) {
    if (id !== this.unanswered?.id) {
      const text = `The node already holds this release, as the ingestion ${id}. There is nothing to store.`;
      if (withdrawn === 0) return { kind: "held", tone: "", text };
      const remark = `${count(withdrawn, "figure stays", "figures stay")} withdrawn. To restore one, send it as a single figure, with its year and source.`;
      return { kind: "held", tone: "warn", text: `${text} ${remark}` };
    }
    this.unanswered = undefined;
    return { kind: "held", tone: "good", id, text: "The earlier try had arrived, so this release is stored, once." };
  }

  /**
   * @param {Write} write
   * @returns {Promise<Outcome>}
   */
  async send(write) {
    const { subject, body, options, overrule } = write;
    const earlier = this.earlier(subject);
    const retry = earlier?.subjects.includes(subject);
    const id = earlier?.id ?? newId();
    const since = earlier && retry ? earlier.since : nodeTime().toISOString();
    this.unanswered = { id, subjects: [...new Set([...(earlier?.subjects ?? []), subject])], since };
    try {
      const { receipt, repeated } = await ingest(id, body, { ...options, unless_changed_since: retry && !overrule ? since : null });
      this.unanswered = undefined;
      const { superseded, accepted } = receipt;
      const remarks = [
        earlier && repeated && "The earlier try had arrived, so it counts once.",
        earlier && !repeated && !retry && `The earlier try to store ${subjectOf(earlier)} never arrived.`,
        superseded > 0 && `${accepted === 1 ? "It loses" : `${count(superseded, "figure loses", "figures lose")}`} to what the cluster holds, such as a later release.`,
      ];
      const text = remarks.filter(Boolean).join(" ");
      return { kind: "stored", tone: superseded > 0 ? "warn" : "good", text, id, receipt, details: reportEffect(receipt, unitOf(options.board)) };
    } catch (error) {
      if (leavesDoubt(error)) {
        const text = `${explain(error)} It may or may not be stored. Trying again is safe: it counts once.`;
        // After several tries, the id does not tell which of them arrived.
        return { kind: "unanswered", tone: "warn", text, id: earlier ? undefined : id, offer: { label: "Try again", write } };
      }
      this.unanswered = earlier;
      return this.#refused(write, error, earlier);
    }
  }

  /**
   * @param {Write} write
   * @param {unknown} error
   * @param {Unanswered | undefined} earlier
   * @returns {Outcome}
   */
  #refused(write, error, earlier) {
    const problem = problemOf(error);
    if (problem?.held_as) return this.held(problem.held_as);
    const refusal = /** @type {const} */ ({ kind: "refused", tone: "warn", details: reportCompared(problem?.compared, unitOf(write.options.board)) });
    if (earlier && problem?.status === 409) {
      this.unanswered = undefined;
      const text = `The earlier try to store ${subjectOf(earlier)} did arrive, and stands. This one differs from it, and is not stored yet.`;
      return { ...refusal, text, id: earlier.id, offer: { label: "Store this too", write } };
    }
    if (earlier && problem?.status === 410) {
      this.unanswered = undefined;
      const text = `The earlier try to store ${subjectOf(earlier)} did arrive, and has been undone since. This one is not stored yet.`;
      return { ...refusal, text, offer: { label: "Store it now", write } };
    }
    if (problem?.status === 412) {
      const text = "It would replace figures that came in after your first try, and that may be corrections.";
      return { ...refusal, text, offer: { label: "Store anyway", write: { ...write, overrule: true } } };
    }
    const text = `${explain(error)} ${this.caveat(write.subject)}`.trim();
    if (problem?.needs?.includes("force")) return { ...refusal, text, problem, offer: { label: "Store anyway", write: forced(write) } };
    return { ...refusal, tone: "bad", text, problem, offer: mayPass(error) ? { label: "Try again", write } : undefined };
  }
}
