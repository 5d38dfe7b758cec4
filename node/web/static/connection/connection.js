// Says whether what the page shows is live, and if not, why.

import { byId, fill } from "../page/dom.js";
import { describeRanking } from "../page/view.js";
import { moment } from "../page/words.js";

/** An answer that comes sooner than this needs no sign of waiting. */
export const graceTime = 500;

/** Why the stream is down, or "". */
let loss = "";
/** Whether the node has let a request for its status wait. */
let silent = false;
/** Since when the node is out of touch with its cluster, or "". */
let cutOff = "";
/** What the reader asked for and has not got, or "". */
let awaited = "";
/** Whether that has taken longer than the grace. */
let late = false;
let grace = 0;
/** What the chart shows, or "" before its first ranking. */
let shown = "";
/** Whether that is a view of the past, which no new figure changes. */
let past = false;

/** @typedef {import("../page/view.js").View} View */

function draw() {
  const waiting = !loss && (late || silent);
  const well = cutOff ? ["bad", "Out of touch"] : past ? ["warn", "Past"] : shown ? ["good", "Live"] : ["", "Connecting"];
  const [tone, state] = loss ? ["bad", "Offline"] : waiting ? ["warn", "Waiting"] : well;
  document.body.classList.toggle("stale", loss !== "" || waiting);
  byId("connection").className = `state ${tone}`;
  fill("connection", state);
  const behind = cutOff && `This node has been out of touch since ${moment(cutOff)}, and may lack later figures.`;
  fill("lost", loss ? `${loss} ${shown && "What you see may be out of date. "}Trying again…` : behind);
  const which = awaited && awaited !== shown ? `Waiting for “${awaited}”. The chart still shows “${shown}”.` : "Waiting for the node…";
  fill("waiting", shown && (waiting || (late && awaited !== shown)) && which);
}

/** Takes note that a ranking is asked for. @param {View} view */
export function awaitRanking(view) {
  awaited = describeRanking(view);
  grace ||= setTimeout(() => {
    late = true;
    draw();
  }, graceTime);
  draw();
}

/** Takes note that a ranking is drawn. @param {View} view */
export function gotRanking(view) {
  clearTimeout(grace);
  grace = 0;
  late = false;
  awaited = "";
  loss = "";
  shown = describeRanking(view);
  past = view.knownAt !== null;
  draw();
}

/** @param {string} why */
export function showLoss(why) {
  loss = why;
  draw();
}

/** @param {Status | undefined} status undefined while the node does not answer */
export function showStatus(status) {
  silent = !status;
  if (status) {
    cutOff = status.out_of_touch ?? "";
    document.body.classList.toggle("mirror", status.mirror !== undefined);
  }
  draw();
}
