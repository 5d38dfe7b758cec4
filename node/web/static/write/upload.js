// Takes a file through a dry run, the questions that it leaves open, and the write.

import { questionsFor, remedies } from "../connection/advice.js";
import { dryRun, explain, mayPass, problemOf } from "../connection/api.js";
import { boardOf, offeredTitles, unitOf } from "../page/boards.js";
import { whileBusy } from "../page/dialogs.js";
import { byId, el, fill, say } from "../page/dom.js";
import { view } from "../page/view.js";
import { count } from "../page/words.js";
import { chooseBoard } from "../ranking/choices.js";
import { watchFiles } from "./drop.js";
import { Notice } from "./notice.js";
import {
  answerBoard, ask, askFirst, chosenOptions, dropQuestion, faultInOptions, offerBoards, offerColumns, resetOptions, watchOptions,
} from "./options.js";
import { reportBadRows, reportEffect, reportReading, reportRefusal } from "./report.js";
import { forced, held, send } from "./sender.js";

/** @typedef {import("./sender.js").Write} Write */

const maxBody = 32 << 20;
const dialog = byId("upload", HTMLDialogElement);
const store = byId("store", HTMLButtonElement);
const verdict = byId("upload-verdict");
const report = byId("upload-report");
const notice = new Notice(byId("upload-outcome"));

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
  store.hidden = store.disabled = false;
}

/** @param {import("../page/dom.js").Tone} tone @param {...(string | false | undefined)} sentences */
function tell(tone, ...sentences) {
  say(verdict, tone, sentences.filter(Boolean).join(" "));
  fill("upload-close", store.hidden ? "Close" : "Cancel");
}

/** @param {File[]} files */
async function open([first, ...others]) {
  if (!first) return;
  invalidate();
  const opened = edition;
  file = undefined;
  resetOptions(first.name, boardOf(view.board).id);
  const rest = others.length > 0 ? el("small", {}, `The first of ${others.length + 1} files: drop the others in turn.`) : "";
  fill("upload-name", first.name, " ", rest);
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

/** @type {(write: Write, change?: Write["options"]) => Promise<Receipt | undefined>} */
const dryRunForced = (write, change) => dryRun(write.body, { ...forced(write).options, ...change }).catch(() => undefined);

async function check() {
  if (!file) return;
  if (faultInOptions()) return tell("warn", faultInOptions());
  invalidate();
  verdict.classList.add("busy");
  const checked = edition;
  const write = { ...file, options: chosenOptions() };
  try {
    const receipt = await dryRun(write.body, write.options);
    const ifForced = receipt.unchanged && (await dryRunForced(write));
    if (checked !== edition) return;
    if (!receipt.unchanged) return showPreview(write, receipt);
    showOutcome(write, held(receipt.id, receipt.withdrawn));
    if (ifForced && !ifForced.unchanged) {
      offerForced(write, ifForced);
      tell("warn", "The node holds these figures already, with another date or order. If you store them again, undoing either undoes both.");
    }
  } catch (error) {
    const { needs, boards = [] } = problemOf(error) ?? {};
    const ifForced = needs?.includes("force") ? await dryRunForced(write) : undefined;
    for (const board of boards.filter((id) => boardOf(id).title === id)) {
      offeredTitles.set(board, (await dryRunForced(write, { board }))?.read?.series?.replace(`${board}; `, ""));
    }
    if (checked === edition) showRefusal(write, error, ifForced);
  }
}

/** What it would change, and how it is read. @type {(write: Write, receipt: Receipt) => HTMLElement[]} */
const reportDryRun = ({ options }, receipt) => [reportEffect(receipt, unitOf(options.board)), reportReading(receipt, boardOf(options.board))];

/** @type {(write: Write, receipt: Receipt) => void} */
function offerForced(write, receipt) {
  report.append(el("h3", {}, "If you store it anyway"), ...reportDryRun(write, receipt));
  offer("Store anyway", () => sendFile(forced(write)));
}

const sourceInvitation = "It names no source. Give one under Source if you can: without one, its figures cannot be chosen by publisher afterwards.";

/** @param {Receipt} receipt of a dry run */
const lacksSource = ({ read, preview = [] }) => !read?.source && preview.every((row) => row.source === null);

/** @type {(write: Write, receipt: Receipt) => void} */
function showPreview(write, receipt) {
  const { accepted, superseded, read, preview = [] } = receipt;
  const yearless = preview.some((row) => row.year === null);
  if (receipt.skipped.other_series > 0) ask("board");
  if (yearless) ask("year");
  if (read ? !read.source : lacksSource(receipt)) ask("source");
  if (read && !read.as_of) ask("as_of");
  dropQuestion("skip_invalid");
  tell(
    yearless || superseded > 0 ? "warn" : "good",
    `${count(accepted, "figure")} found. Nothing is stored yet.`,
    yearless && "It names no year: give one, or its figures are stored without.",
    superseded > 0 && `${count(superseded, "figure")} would lose to what the cluster holds, such as a later release.`,
    lacksSource(receipt) && sourceInvitation,
  );
  fill(report, ...reportDryRun(write, receipt), reportBadRows(receipt.errors));
  offer(`Store ${count(accepted, "figure")}`, () => sendFile(write));
}

/**
 * @param {Write} write
 * @param {unknown} error
 * @param {Receipt | undefined} ifForced what storing it anyway would do
 */
function showRefusal(write, error, ifForced) {
  const problem = problemOf(error);
  const options = remedies(problem?.needs);
  const [fitting, alsoFitting] = problem?.boards ?? [];
  if (problem?.boards) offerBoards(problem.boards);
  if (problem?.columns) offerColumns(problem.columns);
  if (!options.includes("skip_invalid")) dropQuestion("skip_invalid");
  askFirst(options);
  const unnamed = ifForced && lacksSource(ifForced);
  if (unnamed) ask("source");
  const tone = options.length > 0 || ifForced ? "warn" : "bad";
  tell(tone, explain(error), questionsFor(options), unnamed && sourceInvitation);
  fill(report, reportRefusal(problem, unitOf(write.options.board)), reportBadRows(problem?.errors));
  if (ifForced) {
    offerForced(write, ifForced);
  } else if (fitting && !alsoFitting) {
    offer(`Read it as ${boardOf(fitting).title}`, () => answerBoard(fitting));
  } else if (mayPass(error)) {
    offer("Try again", check);
  }
}

/** @param {Write} write */
async function sendFile(write) {
  tell("busy", "Storing…");
  verdict.scrollIntoView({ block: "nearest" });
  notice.clear();
  showOutcome(write, await whileBusy(dialog, send(write)));
}

/** @type {(write: Write, outcome: import("./sender.js").Outcome) => void} */
function showOutcome(write, outcome) {
  const { kind, tone, text, details = "", offer: next } = outcome;
  if (kind === "unanswered") return dialog.close();
  if (kind === "stored") {
    dialog.close();
    const { id } = boardOf(write.options.board);
    if (id !== boardOf(view.board).id) chooseBoard(id);
    notice.show(outcome);
    byId("upload-outcome").focus({ preventScroll: true });
    return scrollTo({ top: 0 });
  }
  invalidate();
  store.hidden = kind === "held";
  tell(tone, text);
  fill(report, details);
  if (next) offer(next.label, () => sendFile(next.write));
  verdict.scrollIntoView({ block: "nearest" });
}

watchOptions(() => file && invalidate(), check);
watchFiles(open);
