// Sends writes, each under an id of its own. One that goes unanswered waits at the top of the page, even after a reload,
// until the node is found to hold it, or the user sends it again under that id or discards it.

import { explain, ingest, leavesDoubt, mayPass, nodeTime, problemOf } from "../connection/api.js";
import { unitOf } from "../page/boards.js";
import { byId, el } from "../page/dom.js";
import { count } from "../page/words.js";
import { forget, keep, keptAttempts } from "./kept.js";
import { Notice } from "./notice.js";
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
  return { kind: "held", tone: withdrawn ? "warn" : "", text, details: el("p", { class: "quiet" }, "It came as ", named(id), ".") };
}

/** @type {(write: Write, id: string, since: string | null) => Promise<Outcome>} */
async function put(write, id, since) {
  const { subject, body, options } = write;
  const unit = unitOf(options.board);
  try {
    const receipt = await ingest(id, body, { ...options, unless_changed_since: since });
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
  const notice = new Notice(byId("unanswered").appendChild(el("div", { class: "notice", tabindex: -1 })));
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
    notice.show({ ...unsettled, details: el("div", {}, el("p", {}, why), outcome.details ?? "") }, [label, () => sendAgain(next)]);
  }

  notice.show(unsettled, ["Send again", () => sendAgain(attempt)]);
}

keptAttempts().then((attempts) => attempts?.forEach(showUnanswered));
