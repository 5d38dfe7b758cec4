// The members of the cluster, and whether each agrees with this node.

import { el, fill, table } from "../page/dom.js";
import { count, list, sentence } from "../page/words.js";

/** @param {Member} member */
function agreement({ self, state, agrees, behind, ahead }) {
  if (self) return el("span.quiet", "This node");
  if (agrees === null) return el("span.quiet", state === "alive" ? "No answer" : "Unknown");
  if (agrees) return "Agrees";
  return el("span.warn", list([behind > 0 && `${count(behind, "record")} behind`, ahead > 0 && `${count(ahead, "record")} ahead`]));
}

/** @param {Member} member */
function clock({ self, clock_offset_seconds: offset }) {
  if (self || offset === null) return "";
  const seconds = Math.round(Math.abs(offset));
  return seconds < 2 ? "In step" : el("span.warn", `${count(seconds, "second")} ${offset > 0 ? "ahead" : "behind"}`);
}

/** @param {Status} status */
function summary({ members, mirror }) {
  const peers = members.filter((member) => !member.self && member.state !== "left");
  const agreeing = peers.filter((member) => member.agrees).length;
  const only = mirror?.boards ? ` It holds only ${list(mirror.boards)}.` : "";
  if (mirror) return `This node is a read-only mirror of ${list(mirror.upstreams)}.${only}`;
  if (peers.length === 0) return "This node runs alone.";
  if (agreeing === peers.length) return "Every member agrees with this node.";
  return `This node agrees with ${agreeing} of its ${count(peers.length, "peer")}.`;
}

/** @param {Status | undefined} status undefined while the node does not answer */
export function showCluster(status) {
  if (!status) {
    fill("agreement", "The node does not answer, so the state of the cluster is unknown.");
    fill("warnings");
    return fill("members");
  }
  fill("agreement", `${summary(status)} ${count(status.figures, "figure stands", "figures stand")}, not counting those replaced or undone.`);
  fill("warnings", ...status.warnings.map((warning) => el("p.warn", sentence(warning))));
  fill("members", table("Members", status.members, (member) => [
    ["Member", member.name, "text"],
    ["Address", el("code", member.address), "roomy"],
    ["State", el(`span.state.${member.state}`, member.state)],
    ["Records", agreement(member)],
    ["Clock", clock(member)],
  ]));
  fill("version", `gdprank ${status.version} · node ${status.name} of the cluster ${status.cluster}`);
}
