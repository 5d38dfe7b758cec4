// Keeps the page in step with the node: the ranking by its stream, the rest by the digest in its status.
// A hidden tab does neither, because a browser allows only six connections to a host.

import { read, request, writes } from "./api.js";
import { authorization } from "./token.js";

const silenceTime = 40_000; // the node sends a line every 15 s
const firstRetryTime = 250;
const longestRetryTime = 4000;
const statusEvery = 2000;
const leastStatusGap = 250;

/** @type {(milliseconds: number) => Promise<void>} */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Ends the wait for the next status. */
let hurry = () => {};
writes.addEventListener("write", () => hurry());
document.addEventListener("visibilitychange", () => hurry());

/**
 * Yields each event of one stream. It uses fetch, since EventSource cannot send the token.
 * @param {import("./api.js").Query} query
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Ranking>}
 */
async function* rankings(query, signal) {
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), silenceTime);
  let watchdog = watch();
  try {
    const { body } = await request("ranking/stream", query, { signal: AbortSignal.any([signal, silence.signal]) });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (;;) {
      const chunk = await reader?.read();
      if (!chunk || chunk.done) return;
      clearTimeout(watchdog);
      watchdog = watch();
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      const newest = lines.findLast((line) => line.startsWith("data:"));
      if (newest && !signal.aborted) yield JSON.parse(newest.slice("data:".length));
    }
  } finally {
    clearTimeout(watchdog);
  }
}

let following = new AbortController();

/**
 * Follows one view of the ranking in place of the last, and reconnects for as long as it takes.
 * @param {import("./api.js").Query} query
 * @param {(ranking: Ranking) => void} onRanking
 * @param {(error: unknown) => void} onLoss
 */
export async function followRanking(query, onRanking, onLoss) {
  following.abort();
  const { signal } = (following = new AbortController());
  for (let retryTime = firstRetryTime; !signal.aborted && !document.hidden; retryTime = Math.min(2 * retryTime, longestRetryTime)) {
    let failure;
    let events = 0;
    const token = authorization();
    try {
      for await (const ranking of rankings(query, signal)) {
        retryTime = firstRetryTime;
        onRanking(ranking);
        if (events++ > 0) hurry(); // the first event tells of no change
      }
    } catch (error) {
      failure = error;
    }
    if (!signal.aborted && token === authorization()) onLoss(failure); // the time taken to type a token is no loss
    await pause(retryTime);
  }
}

/**
 * Reports the node's status every few seconds, and sooner after a change.
 * @param {(status: Status) => void} onStatus
 * @param {() => Promise<unknown>} reload called when the node's records have changed, and again until it succeeds
 */
export async function followStatus(onStatus, reload) {
  for (let loaded = ""; ; ) {
    const hurried = new Promise((resolve) => (hurry = () => resolve(undefined)));
    if (!document.hidden) {
      try {
        /** @type {Status} */
        const status = await read("status", { ask: "true" });
        onStatus(status);
        if (status.digest !== loaded) await reload();
        loaded = status.digest;
      } catch (error) {
        console.debug("The status will be asked for again.", error); // the stream tells the reader of a lost connection
      }
    }
    await Promise.all([pause(leastStatusGap), Promise.race([hurried, pause(statusEvery)])]);
  }
}
