// Takes a chosen or dropped file through a dry run, the questions that it leaves open, and the write.

import { dryRun, explain, mayPass, problemOf } from "../connection/api.js";
import { boardOf, boards, defaultBoard, offeredTitles, unitOf } from "../page/boards.js";
import { whileBusy } from "../page/dialogs.js";
import { byId, el, fill, fillMenu, focus, say, valuesOf } from "../page/dom.js";
import { view } from "../page/view.js";
import { count, joined } from "../page/words.js";
import { chooseBoard } from "../ranking/choices.js";
import { reportBadRows, reportEffect, reportReading, reportRefusal } from "./report.js";
import { forced, held, Notice, send } from "./sender.js";

/** @typedef {import("./sender.js").Write} Write */

const maxBody = 32 << 20;
const longestNote = 125; // letters of up to four bytes, for a limit of 500
const typingTime = 400;
const dialog = byId("upload", HTMLDialogElement);
const form = byId("upload-options", HTMLFormElement);
const boardMenu = byId("upload-board", HTMLSelectElement);
const store = byId("store", HTMLButtonElement);
const verdict = byId("upload-verdict");
const report = byId("upload-report");
const notice = new Notice(byId("upload-outcome"));

/** The file's name and its bytes, read once, so that what is stored is what was checked. @type {Omit<Write, "options"> | undefined} */
let file;
/** Counts the changes of the file and its options. The reply to a dry run of an earlier one is out of date. */
let edition = 0;
let typing = 0;

/** The labels of some options' fields. Each is hidden until the file leaves its question open. @param {string[]} names */
const labelsOf = (names) => [...form.querySelectorAll("label")].filter((label) => names.includes(label.control?.getAttribute("name") ?? ""));

/**
 * Shows the fields of these options, and returns the first that is new. A field stays, so that an answer can be changed.
 * @param {string[]} names
 */
function ask(...names) {
  const fresh = labelsOf(names).filter((label) => label.hidden);
  for (const label of fresh) label.hidden = false;
  return fresh[0]?.control;
}

/** Hides the field that leaves out bad rows, which would do nothing, unless it is ticked. */
function dropSkipping() {
  byId("skipping").hidden ||= !valuesOf(form).skip_invalid;
}

/** @param {string[]} columns */
const offerColumns = (columns) => fillMenu("upload-column", [["Choose…", ""], ...columns], "");

/** Lists first the boards that would take the file. @param {string[]} fitting */
function offerBoards(fitting, chosen = boardMenu.value) {
  const ids = new Set([...fitting, ...boards.map(({ id }) => id)]);
  fillMenu("upload-board", [...ids].map((id) => [`${boardOf(id).title}${fitting.includes(id) ? " (suggested)" : ""}`, id]), chosen);
}

/** Without an action, the button is off. @type {(label: string, action?: () => void) => void} */
function offer(label, action) {
  fill(store, label);
  store.className = label === "Store anyway" ? "danger" : "primary";
  store.onclick = action ?? null;
  store.disabled = !action;
  store.hidden = false;
}

/** Withdraws the last dry run's verdict. */
function invalidate() {
  edition++;
  offer("Store");
}

/** @param {import("../page/dom.js").Tone} tone @param {...(string | false | undefined)} sentences */
function tell(tone, ...sentences) {
  say(verdict, tone, joined(sentences));
  fill("upload-close", store.hidden ? "Close" : "Cancel");
}

/** @param {string} fileName */
function resetOptions(fileName) {
  clearTimeout(typing);
  form.reset();
  for (const label of form.querySelectorAll("label")) label.hidden = true;
  byId("all-options").hidden = false;
  byId("upload-note", HTMLInputElement).value = [...fileName].slice(0, longestNote).join("");
  offerColumns([]);
  offerBoards([], boardOf(view.board).id);
  if (boardMenu.value !== defaultBoard) ask("board");
}

/** @param {Iterable<File>} files */
async function open([first, ...others]) {
  if (!first) return;
  invalidate();
  const opened = edition;
  file = undefined;
  resetOptions(first.name);
  fill("upload-name", first.name, " ", others.length > 0 && el("small", `The first of ${others.length + 1} files: drop the others in turn.`));
  fill(report);
  tell("busy", "Reading…");
  dialog.showModal();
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
  const rule = form.querySelector(":invalid")?.getAttribute("data-rule");
  if (rule) return tell("warn", rule);
  invalidate();
  verdict.classList.add("busy");
  const checked = edition;
  const write = { ...file, options: valuesOf(form) };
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
    const { needs, boards: fitting = [] } = problemOf(error) ?? {};
    const ifForced = needs?.includes("force") ? await dryRunForced(write) : undefined;
    for (const board of fitting.filter((id) => boardOf(id).title === id)) {
      offeredTitles.set(board, (await dryRunForced(write, { board }))?.read?.series?.replace(`${board}; `, ""));
    }
    if (checked === edition) showRefusal(write, error, ifForced);
  }
}

/** What it would change, and how it is read. @type {(write: Write, receipt: Receipt) => HTMLElement[]} */
const reportDryRun = ({ options }, receipt) => [reportEffect(receipt, unitOf(options.board)), reportReading(receipt, boardOf(options.board))];

/** @type {(write: Write, receipt: Receipt) => void} */
function offerForced(write, receipt) {
  report.append(el("h3", "If you store it anyway"), ...reportDryRun(write, receipt));
  offer("Store anyway", () => sendFile(forced(write)));
}

const sourceInvitation = "It names no source. Give one under Source if you can: without one, its figures cannot be chosen by publisher afterwards.";

/** @param {Receipt} receipt of a dry run */
const lacksSource = ({ read, preview = [] }) => !read?.source && preview.every((row) => !row.source);

/** @type {(write: Write, receipt: Receipt) => void} */
function showPreview(write, receipt) {
  const { accepted, superseded, read, preview = [] } = receipt;
  const yearless = preview.some((row) => !row.year);
  if (receipt.skipped.other_series > 0) ask("board");
  if (yearless) ask("year");
  if (read ? !read.source : lacksSource(receipt)) ask("source");
  if (read && !read.as_of) ask("as_of");
  dropSkipping();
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
  const { needs = [], boards: fitting = [], columns, errors } = problem ?? {};
  const [only, another] = fitting;
  if (only) offerBoards(fitting);
  if (columns) offerColumns(columns);
  if (!needs.includes("skip_invalid")) dropSkipping();
  const answering = form.querySelector("label:not([hidden]) :focus"); // a reply may come between two keys
  const first = ask(...needs);
  if (!answering) focus(first);
  const questions = labelsOf(needs).map((label) => label.dataset.question);
  const unnamed = ifForced && lacksSource(ifForced);
  if (unnamed) ask("source");
  const tone = questions.length > 0 || ifForced ? "warn" : "bad";
  tell(tone, explain(error), ...questions, unnamed && sourceInvitation);
  fill(report, reportRefusal(problem, unitOf(write.options.board)), reportBadRows(errors));
  if (ifForced) {
    offerForced(write, ifForced);
  } else if (only && !another) {
    offer(`Read it as ${boardOf(only).title}`, () => {
      boardMenu.value = only;
      focus(boardMenu);
      check();
    });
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
  const { kind, tone, text, details, offer: next } = outcome;
  if (kind === "unanswered") return dialog.close();
  if (kind === "stored") {
    dialog.close();
    const { id } = boardOf(write.options.board);
    if (id !== boardOf(view.board).id) chooseBoard(id);
    notice.show(outcome);
    focus("upload-outcome");
    return scrollTo({ top: 0 });
  }
  invalidate();
  store.hidden = kind === "held";
  tell(tone, text);
  fill(report, details);
  if (next) offer(next.label, () => sendFile(next.write));
  verdict.scrollIntoView({ block: "nearest" });
}

form.oninput = (/** @type {Event} */ event) => {
  if (file) invalidate();
  clearTimeout(typing);
  typing = setTimeout(check, event instanceof InputEvent ? typingTime : 0);
};
form.onsubmit = (/** @type {Event} */ event) => event.preventDefault();
byId("all-options").onclick = () => {
  ask("board", "unit", "year", "as_of", "source", "note")?.focus();
  byId("all-options").hidden = true;
};

const picker = byId("file", HTMLInputElement);
byId("choose").onclick = () => picker.click();
picker.onchange = () => {
  open(picker.files ?? []);
  picker.value = ""; // or choosing the same file again would be no change
};

// A file may be dropped anywhere on the page.
document.ondragover = document.ondragleave = document.ondrop = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  fill("token-refused", "Give the token first, and then drop the file.");
  const welcome = !document.querySelector("dialog[aria-busy], #unlock[open], body.mirror");
  document.body.classList.toggle("dropping", welcome && event.type === "dragover");
  if (welcome && event.type === "drop") open(event.dataTransfer.files);
};
