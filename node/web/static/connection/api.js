// Requests to the node. Paths are relative, so that the page also works below a proxy's prefix.

import { reword } from "./advice.js";
import { askForToken, authorization } from "./token.js";

/** @typedef {Record<string, string | number | null>} Query null and "" leave an option out */

/** How long the node has to answer. A body adds the time that a slow link needs for it. */
const answerTime = 20_000;
const slowBytesPerMillisecond = 100;

/** The node's answer to a request that it did not carry out. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** The node's reason for an error, or undefined if it gave none. @param {unknown} error */
export const problemOf = (error) => (error instanceof Refusal ? error.problem : undefined);

/** @param {unknown} error */
export const explain = (error) => (error instanceof Refusal ? reword(error.message) : "The node did not answer.");

/** Whether a write may have been carried out in spite of this error. A full disk is a sure no. @param {unknown} error */
export const leavesDoubt = (error) => !(error instanceof Refusal) || (error.problem.status >= 500 && error.problem.status !== 507);

/** Whether the same request could succeed later. @param {unknown} error */
export const mayPass = (error) => !(error instanceof Refusal) || error.problem.status === 401 || error.problem.status >= 500;

/** @param {Query} query */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== "");
  return given.length > 0 ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

let clockOffset = 0;

/** The time by the node's clock, which stamps the writes. It is up to a second early, since a Date header has no fractions. */
export const nodeTime = () => new Date(Date.now() + clockOffset);

/**
 * Resolves to a successful reply, asking for the token if the node wants it.
 * @param {string} path
 * @param {Query} query
 * @param {{method?: string, body?: Blob, signal?: AbortSignal}} init a signal takes the place of the time limit
 */
export async function request(path, query = {}, { method, body, signal } = {}) {
  const writing = method !== undefined;
  const limit = answerTime + Math.ceil((body?.size ?? 0) / slowBytesPerMillisecond);
  for (;;) {
    const sent = authorization();
    const reply = await fetch(`v1/${path}${queryString(query)}`, {
      method,
      body,
      signal: signal ?? AbortSignal.timeout(limit), // anew for each try, so that typing a token does not count
      cache: "no-store",
      headers: sent ? { Authorization: sent } : {},
    });
    const dated = Date.parse(reply.headers.get("Date") ?? "");
    if (dated) clockOffset = dated - Date.now();
    if (reply.ok) return reply;
    const problem = await reply.json().catch(() => ({})); // a proxy's error page is not JSON
    const again = reply.status === 401 && (sent !== authorization() || (await askForToken(writing)) || !writing);
    if (!again) throw new Refusal({ status: reply.status, detail: `the reply was ${reply.status} ${reply.statusText}`, ...problem });
  }
}

/** @type {(path: string, query?: Query) => Promise<any>} */
export const read = async (path, query) => (await request(path, query)).json();

/** Resolves to undefined if the node lacks the id or does not answer. @type {(id: string) => Promise<Ingestion | undefined>} */
export const findIngestion = (id) => read(`ingestions/${encodeURIComponent(id)}`).catch(() => undefined);

/** Tells of each write that this page made, with a "write" event. */
export const writes = new EventTarget();

/** Says what storing a body would do. @type {(body: Blob, query: Query) => Promise<Receipt>} */
export const dryRun = async (body, query) => (await request("ingestions", { ...query, dry_run: "true" }, { method: "POST", body })).json();

/**
 * Stores a body. Sent again under the same id, it counts once.
 * @param {string} id
 * @param {Blob} body
 * @param {Query} query
 * @returns {Promise<{receipt: Receipt, repeated: boolean}>}
 */
export async function ingest(id, body, query) {
  const reply = await request(`ingestions/${id}`, query, { method: "PUT", body });
  writes.dispatchEvent(new Event("write"));
  return { receipt: await reply.json(), repeated: reply.status === 200 };
}

/** @type {(path: string) => Promise<Undone>} */
async function remove(path) {
  const reply = await request(path, {}, { method: "DELETE" });
  writes.dispatchEvent(new Event("write"));
  return reply.json();
}

/** @param {string} id */
export const retract = (id) => remove(`ingestions/${encodeURIComponent(id)}`);

/** @type {(id: string, country: string, year: number | null) => Promise<Undone>} */
export const withdraw = (id, country, year) => remove(`ingestions/${encodeURIComponent(id)}/figures/${country}/${year ?? "none"}`);
