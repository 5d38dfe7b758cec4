// The members of the cluster, and whether each agrees with this node.

import { el, fill, table } from "../page/dom.js";
import { count, list, sentence } from "../page/words.js";

const tones = { alive: "good", failed: "bad", left: "" };

/** @param {Member} member */
function agreement({ self, state, agrees, behind, ahead }) {
  if (self) return el("span", { class: "quiet" }, "This node");
  if (agrees === null) return el("span", { class: "quiet" }, state === "alive" ? "No answer" : "Unknown");
  if (agrees) return "Agrees";
  const gaps = [behind > 0 ? `${count(behind, "record")} behind` : "", ahead > 0 ? `${count(ahead, "record")} ahead` : ""];
  return el("span", { class: "warn" }, list(gaps.filter(Boolean)));
}

/** @param {Member} member */
function clock({ self, clock_offset_seconds: offset }) {
  if (self || offset === null) return "";
  const seconds = Math.round(Math.abs(offset));
  return seconds < 2 ? "In step" : el("span", { class: "warn" }, `${count(seconds, "second")} ${offset > 0 ? "ahead" : "behind"}`);
}

/** @param {Status} status */
function summary({ members, figures, mirror }) {
  const peers = members.filter((member) => !member.self && member.state !== "left");
  const agreeing = peers.filter((member) => member.agrees).length;
  const holding = `${count(figures, "figure stands", "figures stand")}, not counting those replaced or undone.`;
  const only = mirror?.boards ? ` It holds only ${list(mirror.boards)}.` : "";
  if (mirror) return `This node is a read-only mirror of ${list(mirror.upstreams)}.${only} ${holding}`;
  if (peers.length === 0) return `This node runs alone. ${holding}`;
  if (agreeing === peers.length) return `Every member agrees with this node. ${holding}`;
  return `This node agrees with ${agreeing} of its ${count(peers.length, "peer")}. ${holding}`;
}

/** @param {Status | undefined} status undefined while the node does not answer */
export function showCluster(status) {
  if (!status) {
    fill("agreement", "The node does not answer, so the state of the cluster is unknown.");
    fill("warnings");
    return fill("members");
  }
  fill("agreement", summary(status));
  fill("warnings", ...status.warnings.map((warning) => el("p", { class: "warn" }, sentence(warning))));
  fill("members", table("Members", status.members, [
    ["Member", ({ name }) => name, "text"],
    ["Address", ({ address }) => el("code", {}, address), "roomy"],
    ["State", ({ state }) => el("span", { class: `state ${tones[state]}` }, state)],
    ["Records", agreement],
    ["Clock", clock],
  ]));
  fill("version", `gdprank ${status.version} · node ${status.name} of the cluster ${status.cluster}`);
}
