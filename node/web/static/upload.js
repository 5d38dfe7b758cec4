// Takes a file through a dry run, the questions that it leaves open, and the write.

import { explain, ingest, mayPass, newId, Refusal } from "./api.js";
import { byId, el, fill, say } from "./dom.js";
import { reportBadRows, reportReading } from "./report.js";
import { count } from "./words.js";

const maxBody = 32 << 20;
const typingTime = 400;
const dialog = byId("upload", HTMLDialogElement);
const form = byId("upload-options", HTMLFormElement);
const picker = byId("file", HTMLInputElement);
const store = byId("store", HTMLButtonElement);
const verdict = byId("upload-verdict");
const report = byId("upload-report");

/** The file's bytes, read once, so that what is stored is what was checked. @type {Blob | undefined} */
let body;
/** The id of the file with the options as they now are. A reply under another id is out of date. */
let id = "";
let typing = 0;

/**
 * Shows the fields of these options, and returns the first that is new. A field stays, so that an answer can be changed.
 * @param {string[]} names
 */
function ask(...names) {
  const fresh = [...form.querySelectorAll("label")].filter((label) => label.hidden && names.includes(label.control?.getAttribute("name") ?? ""));
  for (const label of fresh) label.hidden = false;
  return fresh[0]?.control;
}

/** @param {string[]} columns */
const offerColumns = (columns) =>
  form.querySelector("[name=column]")?.replaceChildren(new Option("Choose…", ""), ...columns.map((name) => el("option", { value: name }, name)));

/** Withdraws the last dry run's verdict. */
function invalidate() {
  clearTimeout(typing);
  id = newId();
  store.disabled = true;
  fill(store, "Store");
}

/** @param {File | undefined} file */
async function open(file) {
  if (!file) return;
  invalidate();
  const opened = id;
  body = undefined;
  form.reset();
  offerColumns([]);
  for (const label of form.querySelectorAll("label")) label.hidden = true;
  byId("all-options").hidden = false;
  fill(byId("upload-name"), file.name);
  fill(byId("upload-stored"));
  fill(report);
  say(verdict, "", "Reading…");
  if (!dialog.open) dialog.showModal();
  if (file.size > maxBody) return say(verdict, "bad", "The file is over 32 MiB. Zip it, or send it in parts.");
  const bytes = await file.arrayBuffer().catch(() => undefined);
  if (id !== opened) return;
  if (!bytes) return say(verdict, "bad", "The browser cannot read it. If it is a folder, drop a file from inside it.");
  body = new Blob([bytes]);
  await dryRun();
}

async function dryRun() {
  if (!body) return;
  if (!form.checkValidity()) return say(verdict, "warn", "A year is from 1800 to 2200.");
  const [tried, file] = [id, body];
  const options = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
  try {
    const receipt = await ingest(tried, file, { ...options, dry_run: "true" });
    if (tried === id) showReceipt(receipt, () => write(tried, file, options));
  } catch (error) {
    if (tried === id) showRefusal(error);
  }
}

/**
 * @param {Receipt} receipt
 * @param {() => void} confirm
 */
function showReceipt(receipt, confirm) {
  const { accepted, superseded, read, preview = [] } = receipt;
  const yearless = preview.some((row) => row.year === null);
  if (yearless) ask("year");
  if (read && !read.source) ask("source");
  if (read && !read.as_of) ask("as_of");
  const cautions = [
    yearless && "It names no year: give one, or its figures are stored without.",
    superseded > 0 && `${count(superseded, "figure")} would lose to what the cluster holds, such as a later release.`,
  ].filter(Boolean);
  say(verdict, cautions.length > 0 ? "warn" : "good", [`${count(accepted, "figure")} found. Nothing is stored yet.`, ...cautions].join(" "));
  fill(report, reportReading(receipt), reportBadRows(receipt.errors));
  offer(`Store ${count(accepted, "figure")}`, confirm);
}

/** @param {unknown} error */
function showRefusal(error) {
  const { needs = [], columns, errors } = error instanceof Refusal ? error.problem : {};
  if (columns) offerColumns(columns);
  ask(...needs)?.focus();
  if (errors) ask("skip_invalid");
  say(verdict, needs.length > 0 ? "warn" : "bad", explain(error));
  fill(report, reportBadRows(errors));
  if (mayPass(error)) offer("Try again", dryRun);
}

/** @type {(label: string, action: () => void) => void} */
function offer(label, action) {
  fill(store, label);
  store.onclick = action;
  store.disabled = false;
}

/** @type {(checked: string, file: Blob, options: import("./api.js").Query) => Promise<void>} */
async function write(checked, file, options) {
  const name = byId("upload-name").firstChild?.textContent;
  say(verdict, "", "Storing…");
  try {
    const { accepted } = await ingest(checked, file, options);
    say(byId("upload-stored"), "good", `Stored ${count(accepted, "figure")} from ${name}.`);
    if (checked !== id) return;
    dialog.close();
    scrollTo({ top: 0 });
  } catch (error) {
    say(checked === id && dialog.open ? verdict : byId("upload-stored"), "bad", explain(error));
  }
}

form.addEventListener("input", (event) => {
  if (!body) return;
  invalidate();
  typing = setTimeout(dryRun, event instanceof InputEvent ? typingTime : 0);
});
form.addEventListener("submit", (event) => event.preventDefault());
byId("all-options").onclick = () => {
  ask("unit", "year", "as_of", "source")?.focus();
  byId("all-options").hidden = true;
};
byId("choose").onclick = () => picker.click();
picker.onchange = () => {
  open(picker.files?.[0]);
  picker.value = ""; // or choosing the same file again would be no change
};

/** @param {DragEvent} event */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type !== "drop") return;
  const { files } = event.dataTransfer;
  open(files[0]);
  if (files.length > 1) byId("upload-name").append(" ", el("small", {}, `The first of ${files.length} files: drop the others in turn.`));
}
document.ondragover = document.ondragleave = document.ondrop = onDrag;
