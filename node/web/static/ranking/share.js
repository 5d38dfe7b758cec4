// Takes the ranking away: as a picture, as CSV, as a citation or as the code of a live picture.

import { explain, queryString, request } from "../connection/api.js";
import { boardOf, seriesOf } from "../page/boards.js";
import { byId, download, fill, say } from "../page/dom.js";
import { addressOf, rankingKeys, rankingQuery, view, watchView } from "../page/view.js";
import { joined, knownOn } from "../page/words.js";
import { chartOf } from "./chart.js";

const outcome = byId("share-outcome");
const citation = byId("citation");

/** A plain link could not send the token. @param {"csv" | "svg"} format */
async function save(format) {
  const { board, group, year, latest } = view;
  const name = joined([board ?? "gdp", "ranking", group, year ?? (latest ? "last-known" : "latest")], "-");
  const reply = await request("ranking", { ...rankingQuery(view), format });
  download(await reply.blob(), `${name}.${format}`);
}

/** @type {(text: string, remark: string) => Promise<void>} */
async function copy(text, remark) {
  fill(citation, text);
  try {
    await navigator.clipboard.writeText(text);
    say(outcome, "good", `Copied. ${remark}`);
  } catch {
    // A browser gives a page the clipboard only over HTTPS or on localhost.
    getSelection()?.selectAllChildren(citation);
    say(outcome, "", `Copy the selected text. ${remark}`);
  }
  citation.scrollIntoView({ block: "nearest" });
}

/** The stream does not say as of when its figures are known, so this asks for the two together. */
async function cite() {
  const asked = view;
  const reply = await request("ranking", rankingQuery(asked));
  const knownAt = reply.headers.get("Gdprank-Known-At");
  if (!knownAt) return say(outcome, "warn", "This cannot be cited yet: the node holds no record, or one that is dated in the future.");
  const { title, ranking, sources } = chartOf(await reply.json(), asked);
  const address = new URL(addressOf({ ...asked, knownAt }), location.href);
  const text = `“${title}”. ${seriesOf(ranking)}. Data source: ${sources}. gdprank, as known on ${knownOn(knownAt)}. ${address}`;
  const remark = reply.headers.has("Gdprank-Holds-Later")
    ? "Careful: its address may show other figures than these, since a clock that is ahead has stamped a write."
    : "Its address keeps these figures, whatever is revised later.";
  return copy(text, remark);
}

/** The description names no year, since the picture moves on. */
function embed() {
  const address = new URL(`v1/ranking${queryString({ ...rankingQuery(view), format: "svg" })}`, location.href);
  const escaped = (/** @type {string} */ text) => text.replace(/[&"<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const code = `<img src="${escaped(address.href)}" alt="${escaped(boardOf(view.board).title)}: a ranking of countries" style="max-width: 100%">`;
  return copy(code, "The picture follows this view. Its readers must be able to reach this address without a token, as --public-reads allows.");
}

function clear() {
  fill(outcome);
  fill(citation);
}

for (const [id, share] of Object.entries({ download: () => save("csv"), "download-picture": () => save("svg"), cite, embed })) {
  byId(id).onclick = () => {
    clear();
    share().catch((error) => say(outcome, "bad", explain(error)));
  };
}
watchView(rankingKeys, clear);
