// Requests to the node. Paths are relative, so that the page also works below a proxy's prefix.

import { reword } from "./advice.js";
import { askForToken, authorization } from "./token.js";

/** @typedef {Record<string, string | number | boolean | null>} Query null, false, 0 and "" leave an option out */

/** How long the node has to answer. A body adds the time that a slow link needs for it. */
const answerTime = 20_000;
const slowBytesPerMillisecond = 100;
/** A read that finds the node busy is tried again, after a longer pause each time. */
const busyTries = 4;
const busyTime = 500;

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The node's answer to a request that it did not carry out. */
class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** The node's reason for an error, or undefined if it gave none. @param {unknown} error */
export const problemOf = (error) => (error instanceof Refusal ? error.problem : undefined);

/** No answer at all counts as a proxy would report it. @param {unknown} error */
export const statusOf = (error) => problemOf(error)?.status ?? 502;

/** @param {unknown} error */
export const explain = (error, ifUnanswered = "The node did not answer.") => (error instanceof Refusal ? reword(error.message) : ifUnanswered);

/** Whether a write may have been carried out in spite of this error. A full disk is a sure no. @param {unknown} error */
export const leavesDoubt = (error) => statusOf(error) >= 500 && statusOf(error) !== 507;

/** Whether the same request could succeed later. @param {unknown} error */
export const mayPass = (error) => statusOf(error) >= 500 || statusOf(error) === 401;

/** @param {Query} query */
export function queryString(query) {
  const given = new URLSearchParams(/** @type {string[][]} */ (Object.entries(query).filter(([, value]) => value)));
  return given.size > 0 ? `?${given}` : "";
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
  for (let tries = 1; ; tries++) {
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
    const { status, statusText } = reply;
    const readsOnly = status === 403 && writing && sent !== "";
    if (status === 401 || readsOnly) {
      const again = sent !== authorization() || (await askForToken(writing, readsOnly)) || !writing;
      if (!again) throw new Refusal({ status: 401, detail: "nothing was changed, since that needs a token that may write" });
    } else if (status === 503 && !writing && tries < busyTries) {
      await pause(busyTime * tries);
    } else {
      const problem = await reply.json().catch(() => ({})); // a proxy's error page is not JSON
      throw new Refusal({ status, detail: `the reply was ${status} ${statusText}`, ...problem });
    }
  }
}

/** @type {(path: string, query?: Query) => Promise<any>} */
export const read = async (path, query) => (await request(path, query)).json();

/** Resolves to undefined if the node lacks the id or does not answer. @type {(id: string) => Promise<Ingestion | undefined>} */
export const findIngestion = (id) => read(`ingestions/${encodeURIComponent(id)}`).catch(() => undefined);

/** Says what storing a body would do. @type {(body: Blob, query: Query) => Promise<Receipt>} */
export const dryRun = async (body, query) => (await request("ingestions", { ...query, dry_run: "true" }, { method: "POST", body })).json();

/** Stores or undoes what is at a path below ingestions, and tells of it with a "write" event on the window. @type {(method: "PUT" | "DELETE", path: string, query?: Query, body?: Blob) => Promise<any>} */
export async function change(method, path, query, body) {
  const reply = await request(`ingestions/${path}`, query, { method, body });
  dispatchEvent(new Event("write"));
  return reply.json();
}
