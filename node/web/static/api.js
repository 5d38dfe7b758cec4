// Requests to the node. Paths are relative, so that the page also works below a proxy's prefix.

import { askForToken, authorization } from "./token.js";
import { sentence } from "./words.js";

/** @typedef {Record<string, string | number | null>} Query null and "" leave an option out */

/** The node's answer to a request that it did not carry out. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** @param {unknown} error */
export const explain = (error) => (error instanceof Refusal ? sentence(error.message) : "The node did not answer. It is safe to try again.");

/** Whether the same request could succeed later. @param {unknown} error */
export const mayPass = (error) => !(error instanceof Refusal) || error.problem.status === 401 || error.problem.status >= 500;

/** @param {Query} query */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== "");
  return given.length > 0 ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/**
 * Resolves to a successful reply, asking for the token if the node wants it.
 * @param {string} path
 * @param {Query} query
 * @param {RequestInit} init
 */
export async function request(path, query = {}, init = {}) {
  const writing = init.method !== undefined;
  for (;;) {
    const sent = authorization();
    const reply = await fetch(`v1/${path}${queryString(query)}`, { ...init, cache: "no-store", headers: sent ? { Authorization: sent } : {} });
    if (reply.ok) return reply;
    const problem = await reply.json().catch(() => ({})); // a proxy's error page is not JSON
    const again = reply.status === 401 && (sent !== authorization() || (await askForToken(writing)) || !writing);
    if (!again) throw new Refusal({ status: reply.status, detail: `the reply was ${reply.status} ${reply.statusText}`, ...problem });
  }
}

const readTime = 20_000;

/** @type {(path: string, query?: Query) => Promise<any>} */
export const read = async (path, query) => (await request(path, query, { signal: AbortSignal.timeout(readTime) })).json();

/** Tells of each write that this page made, with a "write" event. */
export const writes = new EventTarget();

/** An id for an ingestion. crypto.randomUUID is missing on plain HTTP. */
export const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Stores a body, or with dry_run only tries it. Sent again under the same id, it counts once.
 * @param {string} id
 * @param {BodyInit} body
 * @param {Query} query
 * @returns {Promise<Receipt>}
 */
export async function ingest(id, body, query = {}) {
  const reply = await request(`ingestions/${id}`, query, { method: "PUT", body });
  if (!query.dry_run) writes.dispatchEvent(new Event("write"));
  return reply.json();
}

/** @param {string} id */
export async function retract(id) {
  await request(`ingestions/${encodeURIComponent(id)}`, {}, { method: "DELETE" });
  writes.dispatchEvent(new Event("write"));
}
