// Takes the ranking away: as a picture, as CSV or as a citation.

import { explain, nodeTime, request } from "../connection/api.js";
import { addressOf, rankingKeys, rankingQuery } from "../page/address.js";
import { seriesOf } from "../page/boards.js";
import { byId, download, fill, say } from "../page/dom.js";
import { view, watchView } from "../page/view.js";
import { knownOn } from "../page/words.js";
import { chartOf } from "./chart.js";
import { pictureOf } from "./picture.js";

/** @typedef {import("../page/address.js").View} View */

const outcome = byId("share-outcome");
const citation = byId("citation");

/** The stream does not say as of when its figures are known, so this asks for the two together. @param {View} asked */
async function readChart(asked) {
  const reply = await request("ranking", rankingQuery(asked));
  return { chart: chartOf(await reply.json(), asked), knownAt: reply.headers.get("Gdprank-Known-At") };
}

/** @type {(file: Blob, asked: View, extension: string) => void} */
function save(file, { board, group, year, latest }, extension) {
  const name = [board ?? "gdp", "ranking", group, year ?? (latest ? "last-known" : "latest")].filter(Boolean).join("-");
  download(file, `${name}.${extension}`);
}

/** A plain link could not send the token. @param {View} asked */
async function downloadTable(asked) {
  const reply = await request("ranking", { ...rankingQuery(asked), format: "csv" });
  save(await reply.blob(), asked, "csv");
}

/** @param {View} asked */
async function downloadPicture(asked) {
  const { chart, knownAt } = await readChart(asked);
  save(pictureOf(chart, knownAt ?? nodeTime().toISOString()), asked, "svg");
}

/** @param {View} asked */
async function cite(asked) {
  const { chart, knownAt } = await readChart(asked);
  if (!knownAt) return say(outcome, "warn", "This cannot be cited yet: the node holds no record, or one that is dated in the future.");
  const address = new URL(addressOf({ ...asked, knownAt }), location.href);
  const text = `“${chart.title}”. ${seriesOf(chart.ranking)}. Data source: ${chart.sources}. gdprank, as known on ${knownOn(knownAt)}. ${address}`;
  fill(citation, text);
  try {
    await navigator.clipboard.writeText(text);
    say(outcome, "good", "Copied. Its address keeps these figures, whatever is revised later.");
  } catch {
    // A browser gives a page the clipboard only over HTTPS or on localhost.
    getSelection()?.selectAllChildren(citation);
    say(outcome, "", "Copy the selected text. Its address keeps these figures, whatever is revised later.");
  }
  citation.scrollIntoView({ block: "nearest" });
}

function clear() {
  fill(outcome);
  fill(citation);
}

for (const [id, share] of Object.entries({ download: downloadTable, "download-picture": downloadPicture, cite })) {
  byId(id).onclick = () => {
    clear();
    share(view).catch((error) => say(outcome, "bad", explain(error)));
  };
}
watchView(rankingKeys, clear);
