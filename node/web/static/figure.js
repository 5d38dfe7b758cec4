// The form that sends one figure.

import { explain, ingest, newId, read, Refusal } from "./api.js";
import { byId, say } from "./dom.js";
import { describe, sentence } from "./words.js";

const form = byId("figure", HTMLFormElement);
const outcome = byId("figure-outcome");

/** The id lasts as long as the form's content, so that a second click or a retry counts once. */
let id = newId();
form.oninput = form.onreset = () => (id = newId());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  const { year, ...figure } = Object.fromEntries(fields.filter(([, value]) => value));
  const sent = id;
  say(outcome, "", "Sending…");
  try {
    const { superseded } = await ingest(sent, JSON.stringify({ ...figure, year: year && Number(year) }));
    /** Says back what the node understood, which shows a forgotten "trillion". @type {Ingestion} */
    const { first } = await read(`ingestions/${sent}`);
    const stored = `Stored ${first ? describe(first) : "the figure"}`;
    if (superseded > 0) say(outcome, "warn", `${stored}, but it loses to a figure that the cluster already holds.`);
    else say(outcome, "good", `${stored}.`);
    if (id === sent) form.reset();
  } catch (error) {
    // The detail of a bad row speaks of lines and options, which a form does not have.
    const fault = error instanceof Refusal && error.problem.errors?.[0];
    say(outcome, "bad", fault ? sentence(fault.message) : explain(error));
  }
});
