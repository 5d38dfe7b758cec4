// The ranking's card: its title, its table, its source line and its switches.

import { keptText } from "../connection/storage.js";
import { authorization } from "../connection/token.js";
import { addressOf, filterQuery } from "../page/address.js";
import { ArrowList } from "../page/arrows.js";
import { boards } from "../page/boards.js";
import { byId, el, fill, press, table } from "../page/dom.js";
import { changeView, countryLink, view, watchView } from "../page/view.js";
import { knownOn, percent, yearOf } from "../page/words.js";
import { showBars } from "./bars.js";
import { earlierRank, remarkOn } from "./chart.js";

/** @typedef {import("./chart.js").Chart} Chart */

fill("first-address", new URL("v1/ingestions", location.href).href);

const links = new ArrowList(byId("table"), "a");

/** @type {Chart | undefined} */
let shown;

/** @param {"ranking" | "empty" | "refused"} id */
function showCard(id) {
  for (const card of ["ranking", "empty", "refused"]) byId(card).hidden = card !== id;
}

/** @param {Chart} chart */
export function showRanking(chart) {
  shown = chart;
  chooseCard();
  const { knownAt } = chart.asked;
  byId("past").hidden = knownAt === null;
  fill("known-at", knownAt ? knownOn(knownAt) : "");
  fill("no-moves", chart.notice);
  fill("title", chart.title);
  fill("subtitle", chart.subtitle);
  fill("sources", chart.sources);
  fill("legend", ...chart.keys.map(([kind, meaning]) => el("span", { class: `key ${kind}` }, meaning)));
  fill("note", chart.note && el("b", {}, "Note: "), chart.note);
  const lastKnown = chart.asked.latest && chart.ranking.year === null;
  byId("old-figures").hidden = !lastKnown && !chart.ranking.stale;
  fill("old-figures", lastKnown ? "Leave out old figures" : "Rank each country by its last known figure");
  showBars(chart);
  showTable();
}

/** Only a node with no figure on any board gets the welcome. Any other empty view keeps its menus, to lead out of it. */
function chooseCard() {
  if (!shown) return;
  const { ranking, asked } = shown;
  const narrowed = ranking.year !== null || Object.values(filterQuery(asked)).some(Boolean);
  const elsewhere = boards.some(({ id, countries }) => id !== ranking.board && countries > 0);
  showCard(ranking.countries > 0 || narrowed || elsewhere ? "ranking" : "empty");
  byId("first-token").hidden = !authorization();
}

/** Takes the chart's place when the address asks for what the node does not have. @param {string} why */
export function showRefusedView(why) {
  shown = undefined;
  fill("refused-why", why);
  showCard("refused");
}

/** @type {(chart: Chart) => import("../page/dom.js").Column<import("./chart.js").Mark>[]} */
function columnsOf({ ranking: { title, since, total }, unit }) {
  /** @type {ReturnType<typeof columnsOf>} */
  const columns = [
    ["Rank", ({ row }) => String(row.rank), "number slim"],
    ["Country", ({ row }) => el("span", {}, view.table ? countryLink(row.country, row.name) : row.name, el("small", {}, remarkOn(row)))],
    [title, ({ row }) => unit.exact(row.value), "amount"],
    ["Year", ({ row }) => yearOf(row)],
  ];
  if (total) columns.push(["Share of the countries ranked", ({ row }) => percent(row.share), "amount roomy"]);
  if (since) {
    columns.push(
      [`Rank in ${since}`, ({ row: { previous } }) => (previous ? earlierRank(previous) : "none"), "amount"],
      ["Move", ({ move }) => move, "number"],
      ["Change", ({ row: { previous, value } }) => (previous?.change === undefined ? "" : unit.change(previous.value, value) + (previous.spliced ? "†" : "")), "number"],
    );
  }
  return [...columns, ["Source", ({ row }) => row.source ?? "", "text roomy"]];
}

/** Behind the chart the table is there for screen readers, and has no links for the focus to get lost in. */
function showTable() {
  if (!shown) return;
  const drawn = table(shown.title, shown.marks, columnsOf(shown));
  links.redraw(() => fill("table", drawn));
}

/** Gives the focus to the chart or the table, whichever is in view. */
export function focusRanking() {
  const stop = byId(view.table ? "table" : "bars").querySelector("[tabindex='0']");
  if (stop instanceof HTMLElement) stop.focus({ preventScroll: true });
}

// After a reload the browser scrolls to where it was before the chart is drawn, so a blank of the chart's height holds its place.
const lastHeight = keptText("gdprank-height");
document.body.style.setProperty("--held", lastHeight.get());
addEventListener("pagehide", () => shown && lastHeight.set(`${byId("ranking").offsetHeight}px`));

addEventListener("boards", chooseCard);

/** What each button above the chart chooses. @type {Record<string, Partial<typeof view>>} */
const switches = {
  "show-chart": { table: false },
  "show-table": { table: true },
  "show-top": { all: false, reverse: false },
  "show-bottom": { all: false, reverse: true },
  "show-all": { all: true, reverse: false },
};
for (const [id, change] of Object.entries(switches)) byId(id).onclick = () => changeView(change);
watchView(["all", "reverse", "table"], () => {
  for (const [id, change] of Object.entries(switches)) press(id, addressOf({ ...view, ...change }) === addressOf(view));
  byId("bars").hidden = view.table;
  byId("table").className = view.table ? "" : "unseen";
  showTable();
});

byId("old-figures").onclick = () => changeView({ latest: !view.latest });
byId("show-present").onclick = () => {
  changeView({ knownAt: null });
  focusRanking();
};
