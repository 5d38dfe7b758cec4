// Takes a file through a dry run, the questions that it leaves open, and the write.

import { questionsFor, remedies } from "../connection/advice.js";
import { dryRun, explain, mayPass, problemOf } from "../connection/api.js";
import { boardOf, unitOf } from "../page/boards.js";
import { whileBusy } from "../page/dialogs.js";
import { byId, el, fill, say } from "../page/dom.js";
import { view } from "../page/view.js";
import { count } from "../page/words.js";
import { chooseBoard } from "../ranking/choices.js";
import { watchFiles } from "./drop.js";
import { reportCompared, reportEffect } from "./effect.js";
import { Notice } from "./notice.js";
import {
  answerBoard, ask, askFirst, chosenOptions, dropQuestion, faultInOptions, offerBoards, offerColumns, resetOptions, watchOptions,
} from "./options.js";
import { reportBadRows, reportReading } from "./report.js";
import { forced, Sender } from "./sender.js";

/** @typedef {import("./sender.js").Write} Write */

const maxBody = 32 << 20;
const dialog = byId("upload", HTMLDialogElement);
const store = byId("store", HTMLButtonElement);
const verdict = byId("upload-verdict");
const report = byId("upload-report");
const sender = new Sender("file");
export const uploadNotice = new Notice("upload-outcome", sender);

/** The file's name and its bytes, read once, so that what is stored is what was checked. @type {Omit<Write, "options"> | undefined} */
let file;
/** Counts the changes of the file and its options. The reply to a dry run of an earlier one is out of date. */
let edition = 0;

/** Withdraws the last dry run's verdict. */
function invalidate() {
  edition++;
  store.hidden = false;
  store.disabled = true;
  store.className = "primary";
  fill(store, "Store");
}

/** @type {(label: string, action: () => void) => void} */
function offer(label, action) {
  fill(store, label);
  store.className = label === "Store anyway" ? "danger" : "primary";
  store.onclick = action;
  store.disabled = false;
}

/** @param {import("../page/dom.js").Tone} tone @param {...(string | false)} sentences */
function tell(tone, ...sentences) {
  say(verdict, tone, sentences.filter(Boolean).join(" "));
  // Closing calls back no earlier try, and with nothing to store there is nothing to cancel.
  fill(byId("upload-close"), store.hidden || (file && sender.earlier(file.subject)) ? "Close" : "Cancel");
}

/** @param {File[]} files */
async function open([first, ...others]) {
  if (!first) return;
  invalidate();
  const opened = edition;
  file = undefined;
  resetOptions(first.name, boardOf(view.board).id);
  const rest = others.length > 0 ? el("small", {}, `The first of ${others.length + 1} files: drop the others in turn.`) : "";
  fill(byId("upload-name"), first.name, " ", rest);
  fill(report);
  tell("busy", "Reading…");
  if (!dialog.open) dialog.showModal();
  if (first.size > maxBody) return tell("bad", "The file is over 32 MiB. Zip it, or send it in parts.");
  const bytes = await first.arrayBuffer().catch(() => undefined);
  if (edition !== opened) return;
  if (!bytes) return tell("bad", "The browser cannot read it. If it is a folder, drop a file from inside it.");
  file = { subject: first.name, body: new Blob([bytes]) };
  await check();
}

async function check() {
  if (!file) return;
  if (faultInOptions()) return tell("warn", faultInOptions());
  invalidate();
  verdict.classList.add("busy");
  const checked = edition;
  const write = { ...file, options: chosenOptions() };
  try {
    const receipt = await dryRun(write.body, write.options);
    if (checked !== edition) return;
    if (receipt.unchanged) showOutcome(write, sender.held(receipt.id, receipt.withdrawn));
    else showPreview(write, receipt);
  } catch (error) {
    const forcible = problemOf(error)?.needs?.includes("force");
    const ifForced = forcible ? await dryRun(write.body, forced(write).options).catch(() => undefined) : undefined;
    if (checked === edition) showRefusal(write, error, ifForced);
  }
}

/** What it would change, and how it is read. @type {(write: Write, receipt: Receipt) => HTMLElement[]} */
const reportDryRun = ({ options }, receipt) => [reportEffect(receipt, unitOf(options.board)), reportReading(receipt, boardOf(options.board))];

const sourceInvitation = "It names no source. Give one under Source if you can: without one, its figures cannot be chosen by publisher afterwards.";

/** @param {Receipt} receipt of a dry run */
const lacksSource = ({ read, preview = [] }) => !read?.source && preview.every((row) => row.source === null);

/** @type {(write: Write, receipt: Receipt) => void} */
function showPreview(write, receipt) {
  const { accepted, superseded, read, preview = [] } = receipt;
  const yearless = preview.some((row) => row.year === null);
  if (receipt.skipped.other_series > 0) ask("board");
  if (yearless) ask("year");
  if (lacksSource(receipt) || (read && !read.source)) ask("source");
  if (read && !read.as_of) ask("as_of");
  dropQuestion("skip_invalid");
  const caveat = sender.caveat(write.subject);
  tell(
    yearless || superseded > 0 || caveat ? "warn" : "good",
    `${count(accepted, "figure")} found.`,
    caveat ? `${caveat} It will not be stored twice.` : "Nothing is stored yet.",
    yearless && "It names no year: give one, or its figures are stored without.",
    superseded > 0 && `${count(superseded, "figure")} would lose to what the cluster holds, such as a later release.`,
    lacksSource(receipt) && sourceInvitation,
  );
  fill(report, ...reportDryRun(write, receipt), reportBadRows(receipt.errors));
  offer(`Store ${count(accepted, "figure")}`, () => send(write));
}

/**
 * @param {Write} write
 * @param {unknown} error
 * @param {Receipt | undefined} ifForced what storing it anyway would do
 */
function showRefusal(write, error, ifForced) {
  const problem = problemOf(error);
  const options = problem ? remedies(problem) : [];
  const [fitting, ...alsoFitting] = problem?.boards ?? [];
  if (problem?.boards) offerBoards(problem.boards);
  if (problem?.columns) offerColumns(problem.columns);
  if (!options.includes("skip_invalid")) dropQuestion("skip_invalid");
  askFirst(options);
  const unnamed = ifForced !== undefined && lacksSource(ifForced);
  if (unnamed) ask("source");
  const tone = options.length > 0 || ifForced ? "warn" : "bad";
  tell(tone, explain(error), questionsFor(options), sender.caveat(write.subject), unnamed && sourceInvitation);
  fill(report, reportCompared(problem?.compared, unitOf(write.options.board)), reportBadRows(problem?.errors));
  if (ifForced) {
    report.append(el("h3", {}, "If you store it anyway"), ...reportDryRun(write, ifForced));
    offer("Store anyway", () => send(forced(write)));
  } else if (fitting && alsoFitting.length === 0) {
    offer(`Read it as ${boardOf(fitting).title}`, () => answerBoard(fitting));
  } else if (mayPass(error)) {
    offer("Try again", check);
  }
}

/** @param {Write} write */
async function send(write) {
  tell("busy", "Storing…");
  verdict.scrollIntoView({ block: "nearest" });
  uploadNotice.clear();
  showOutcome(write, await whileBusy(dialog, sender.send(write)));
}

/** @type {(write: Write, outcome: import("./sender.js").Outcome) => void} */
function showOutcome(write, outcome) {
  const { receipt, offer: next } = outcome;
  if (receipt) {
    dialog.close();
    const { id } = boardOf(write.options.board);
    if (id !== boardOf(view.board).id) chooseBoard(id);
    uploadNotice.show({ ...outcome, text: `Stored ${count(receipt.accepted, "figure")} from ${write.subject}. ${outcome.text}`.trim() });
    byId("upload-outcome").focus({ preventScroll: true });
    return scrollTo({ top: 0 });
  }
  const lasting = outcome.id !== undefined || outcome.kind === "unanswered"; // it still matters once the dialog is closed
  if (lasting) uploadNotice.show({ ...outcome, text: `${write.subject}: ${outcome.text}` });
  invalidate();
  store.hidden = outcome.kind === "held";
  tell(outcome.tone, outcome.text);
  if (outcome.kind !== "unanswered") fill(report, outcome.details ?? "");
  if (next) offer(next.label, () => send(next.write));
  verdict.scrollIntoView({ block: "nearest" });
}

dialog.onclose = () => uploadNotice.refresh();
watchOptions(() => file && invalidate(), check);
watchFiles(open);
