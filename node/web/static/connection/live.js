// Keeps the page in step with the node: the ranking by its stream, the rest by the digest in its status.
// A hidden tab does neither, because a browser allows only six connections to a host.

import { pause, read, request } from "./api.js";
import { authorization } from "./token.js";

const silenceTime = 40_000; // the node sends a line every 15 s
const firstRetryTime = 250;
const longestRetryTime = 4000;
const statusEvery = 2000;
const leastStatusGap = 250;
const statusTime = 5000; // a status that takes longer leaves the last one in doubt

/** Ends the wait for the next status. @type {(nothing?: undefined) => void} */
let hurry = () => {};
addEventListener("write", () => hurry());
document.addEventListener("visibilitychange", () => hurry());

/**
 * Reads one stream to its end. It uses fetch, since EventSource cannot send the token.
 * @param {import("./api.js").Query} query
 * @param {AbortSignal} signal
 * @param {(ranking: Ranking) => void} onRanking
 */
async function readStream(query, signal, onRanking) {
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), silenceTime);
  let watchdog = watch();
  let rest = "";

  /** @param {string} text */
  function write(text) {
    clearTimeout(watchdog);
    watchdog = watch();
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    const newest = lines.findLast((line) => line.startsWith("data:"));
    if (newest && !signal.aborted) onRanking(JSON.parse(newest.slice("data:".length)));
  }

  const { body } = await request("ranking/stream", query, { signal: AbortSignal.any([signal, silence.signal]) });
  await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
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
    let events = 0;
    const token = authorization();
    const failure = await readStream(query, signal, (ranking) => {
      retryTime = firstRetryTime;
      onRanking(ranking);
      if (events++ > 0) hurry(); // the first event tells of no change
    }).catch((error) => error);
    const typedToken = token !== authorization(); // the time that this takes is no loss
    if (!signal.aborted && !typedToken) {
      onLoss(failure);
      hurry();
    }
    await pause(retryTime);
  }
}

/**
 * Reports the node's status every few seconds, and sooner after a change.
 * @param {(status?: Status) => void} onStatus gets nothing while the node does not answer
 * @param {() => Promise<unknown>} reload called when the node's records have changed, and again until it succeeds
 * @returns {() => void} asks for a reload though they have not
 */
export function followStatus(onStatus, reload) {
  let digest = "";
  let outdated = false;
  let reloads = Promise.resolve();

  /** Reloads run beside the status, which a slow one must not hold up, and one at a time, so that replies come in order. */
  function catchUp() {
    reloads = reloads.then(async () => {
      if (!outdated) return;
      outdated = false;
      await reload().catch(() => (outdated = true)); // the stream tells the reader of a lost connection
    });
  }

  async function poll() {
    for (;;) {
      const hurried = new Promise((resolve) => (hurry = resolve));
      if (!document.hidden) {
        const late = setTimeout(onStatus, statusTime);
        /** @type {Status | undefined} */
        const status = await read("status", { ask: true }).catch(() => undefined);
        clearTimeout(late);
        onStatus(status);
        if (status) {
          outdated ||= status.digest !== digest;
          digest = status.digest;
          catchUp();
        }
      }
      await Promise.all([pause(leastStatusGap), Promise.race([hurried, pause(statusEvery)])]);
    }
  }

  poll();
  return () => {
    outdated = true;
    if (digest) catchUp(); // the first status brings a reload anyway
  };
}
